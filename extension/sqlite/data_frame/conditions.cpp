#include "sqlite/data_frame/conditions.hpp"

#include "sqlite/errors.hpp"
#include "sqlite/values.hpp"

namespace covary {
namespace {

using Operation = PlanStep::Operation;

struct FilterBuilder {
  Cell read_operand(sqlite3_value* operand) const {
    // It converts in place, as SQLite's own comparison with such a column does.
    if (values.has_numeric_affinity()) sqlite3_value_numeric_type(operand);
    return to_cell(operand);
  }

  // Whether an affinity may convert the operand, so that its type in the comparison is unknown.
  bool is_convertible(const Cell& operand) const {
    return !values.has_numeric_affinity() &&
           (operand.type == Cell::Type::number ||
            (operand.type == Cell::Type::text && is_numeric_text(operand.bytes)));
  }

  void accept_equal(const Cell& operand) {
    if (operand.type == Cell::Type::null && step.operation != Operation::same) return;
    if (values.has_numeric_affinity() || (step.is_binary && !is_convertible(operand)))
      return filter.accept(find_positions(values, operand));
    const auto candidates =
        snapshot.get_code_index(step.column, cancellation).find_candidates(operand, step.is_binary);
    for (const std::span<const SingleRow> codes : candidates.ranges) {
      cancellation.advance(codes.size());
      for (const SingleRow& code : codes) filter.accept({{code.other, 0}, {code.other + 1, 0}});
    }
  }

  void accept_list(sqlite3_value* list) {
    sqlite3_value* element = nullptr;
    for (int code = sqlite3_vtab_in_first(list, &element); code != SQLITE_DONE;
         code = sqlite3_vtab_in_next(list, &element)) {
      check(code);
      cancellation.advance(64);
      accept_equal(read_operand(element));
    }
  }

  void accept_unequal(const Cell& operand) {
    if (operand.type == Cell::Type::null) return;
    const PositionRange all = get_value_positions(values);
    const Operation operation = step.operation;
    if (is_convertible(operand)) return filter.accept(all);
    const PositionRange equal = find_positions(values, operand);
    const bool may_convert_values =
        !values.has_numeric_affinity() && values.dictionary.has_numeric_values();
    if (operation == Operation::not_equal || operation == Operation::less)
      filter.accept({all.begin, equal.begin});
    if (operation == Operation::not_equal || operation == Operation::greater)
      filter.accept({equal.end, all.end});
    if (operation == Operation::less_or_equal) filter.accept({all.begin, equal.end});
    if (operation == Operation::greater_or_equal) filter.accept({equal.begin, all.end});
    // Numeric text, which sorts before ':', is less than all text once it is converted.
    if (may_convert_values &&
        (operation == Operation::less || operation == Operation::less_or_equal))
      filter.accept({all.begin, find_positions(values, {Cell::Type::text, {}, ":"}).begin});
  }

  Snapshot& snapshot;
  const PlanStep& step;
  Cancellation& cancellation;
  const ColumnValues& values = snapshot.get_values(step.column);
  RowFilter filter{values};
};

}  // namespace

RowFilter create_filter(Snapshot& snapshot, const PlanStep& step, sqlite3_value* operand,
                        Cancellation& cancellation) {
  FilterBuilder builder{snapshot, step, cancellation};
  if (step.operation == Operation::is_null) {
    builder.filter.accept(find_positions(builder.values, {}));
  } else if (step.operation == Operation::is_not_null) {
    builder.filter.accept(get_value_positions(builder.values));
  } else if (step.operation == Operation::in_list) {
    builder.accept_list(operand);
  } else if (step.is_equality()) {
    builder.accept_equal(builder.read_operand(operand));
  } else {
    builder.accept_unequal(builder.read_operand(operand));
  }
  return std::move(builder.filter);
}

}  // namespace covary
