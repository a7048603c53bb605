#include "sqlite/table_call.hpp"

#include "sqlite/query.hpp"
#include "sqlite/values.hpp"

namespace covary {

// Numbers that compare equal, such as 1 and 1.0, hash alike.
std::uint64_t hash_arguments(std::span<const Cell> arguments) {
  std::uint64_t hash = 0;
  for (const Cell& argument : arguments) {
    const Label label = argument.type == Cell::Type::number
                            ? Label::number(argument.number)
                            : Label::bytes(Label::Type::blob, argument.bytes);
    hash = mix(hash, label.hash() + static_cast<std::uint64_t>(argument.type));
  }
  return hash;
}

TableCall::TableCall(sqlite3* db, const Signature& signature, std::span<const Cell> arguments)
    : signature_(signature),
      context_(db, arguments),
      first_rowid_(static_cast<std::int64_t>(hash_arguments(arguments) / 4)) {
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (is_query(arguments[i]) && !signature.arguments[i].is_table())
      throw InputError(signature.arguments[i].name, " is a query, which only a table can be");
    if (arguments[i].type == Cell::Type::null &&
        signature.arguments[i].need == Parameter::Need::required)
      throw InputError(signature.arguments[i].name, " is missing from ", signature.usage());
  }
  result_ = signature.function.compute(context_);
  context_.release_resources();
}

void TableCall::send_argument(sqlite3_context* context, std::size_t index) const {
  // SQLite may compare the column with the value that it handed over, so that one comes first.
  const Cell argument = context_.argument(index);
  if (is_query(argument)) return;
  if (argument.type != Cell::Type::null) return set_result(context, argument);
  const std::string_view name = signature_.arguments[index].name;
  if (name != reported_argument) refuse_unknown_argument(name);
  set_result(context, result_->event);
}

bool TableCall::look_up(std::span<const Lookup> lookups, Vector<std::size_t>& rows) {
  // An index would not repay a single lookup.
  if (lookups.empty() || !std::exchange(has_looked_up_, true)) return false;
  indexes_.resize(signature_.columns.size());
  ValueIndex::Candidates fewest;
  for (const Lookup& lookup : lookups) {
    auto& index = indexes_[lookup.column];
    Cancellation& cancellation = context_.context().cancellation;
    const auto visit_value = [&](std::size_t row, const ValueIndex::Visitor& visit) {
      with_cell(result_->figure(row, lookup.column), cancellation,
                [&](const Cell& cell) { visit(cell); });
    };
    if (!index) index.emplace(result_->size(), std::cref(visit_value), cancellation);
    const ValueIndex::Candidates candidates =
        lookup.can_match ? index->find_candidates(lookup.value, lookup.is_binary)
                         : ValueIndex::Candidates();
    if (&lookup == lookups.data() || candidates.size() < fewest.size()) fewest = candidates;
  }
  rows.clear();
  for (const std::span<const SingleRow> range : fewest.ranges) {
    for (const SingleRow& row : range) rows.push_back(to_index(row.other));
  }
  std::ranges::sort(rows);
  rows.erase(std::ranges::unique(rows).begin(), rows.end());
  return true;
}

}  // namespace covary
