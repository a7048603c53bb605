#include "sqlite/query.hpp"

#include <cstring>
#include <memory>

#include "base/utf8.hpp"
#include "sqlite/functions.hpp"

namespace covary {
namespace {

constexpr const char* pointer_type = "covary_rows_of";

struct PackedQuery : HostAllocated {
  String bytes;
};

// Each cell is three words, and then its bytes.
struct PackedCell {
  std::uint64_t type;  // twice the cell's, plus 1 for an integer
  std::uint64_t number;
  std::uint64_t size;
};

void append_packed(String& packed, const Cell& value) {
  const auto [type, number, bytes] = value;
  const PackedCell cell{2 * static_cast<std::uint64_t>(type) + (number.is_integer() ? 1 : 0),
                        number.is_integer() ? static_cast<std::uint64_t>(number.as_integer())
                                            : std::bit_cast<std::uint64_t>(number.as_double()),
                        bytes.size()};
  packed.append(reinterpret_cast<const char*>(&cell), sizeof cell).append(bytes);
}

void rows_of(sqlite3_context* context, int argc, sqlite3_value** argv) noexcept {
  try {
    if (argc == 0 || sqlite3_value_type(argv[0]) != SQLITE_TEXT)
      throw InputError(
          "it takes the text of a SELECT, and then a value for each of its parameters");
    auto query = std::make_unique<PackedQuery>();
    for (int i = 0; i < argc; ++i) {
      const Cell value = argument_cell(argv[i]);
      if (is_query(value)) throw InputError("argument ", i + 1, " is a query, not a value");
      append_packed(query->bytes, value);
    }
    sqlite3_result_pointer(context, query.release(), pointer_type,
                           [](void* data) { delete static_cast<PackedQuery*>(data); });
  } catch (...) {
    fail(context, "rows_of");
  }
}

// As SQLite's tokenizer passes over them.
std::string_view after_spaces_and_comments(std::string_view sql) {
  for (;;) {
    while (!sql.empty() && is_space(sql.front())) sql.remove_prefix(1);
    if (!sql.starts_with("--") && !sql.starts_with("/*")) return sql;
    const std::string_view end = sql.front() == '-' ? "\n" : "*/";
    sql.remove_prefix(std::min(sql.find(end, 2), sql.size() - end.size()) + end.size());
  }
}

}  // namespace

Cell argument_cell(sqlite3_value* value) {
  const auto* query = static_cast<const PackedQuery*>(sqlite3_value_pointer(value, pointer_type));
  return query != nullptr ? Cell{Cell::Type::blob, Number::integer(1), query->bytes}
                          : to_cell(value);
}

OwnedCell pack_query(std::string_view sql) {
  String packed;
  append_packed(packed, {Cell::Type::text, {}, sql});
  return OwnedCell({Cell::Type::blob, Number::integer(1), packed});
}

Query::Query(sqlite3* db, const Cell& packed) {
  for (std::string_view rest = packed.bytes; !rest.empty();) {
    PackedCell cell{};
    std::memcpy(&cell, rest.data(), sizeof cell);
    values.emplace_back(Cell{static_cast<Cell::Type>(cell.type / 2),
                             cell.type % 2 == 1
                                 ? Number::integer(static_cast<std::int64_t>(cell.number))
                                 : Number::real(std::bit_cast<double>(cell.number)),
                             rest.substr(sizeof cell, to_index(cell.size))});
    rest.remove_prefix(sizeof cell + to_index(cell.size));
  }
  sql = after_spaces_and_comments(values[0].view().bytes);
  values.erase(values.begin());
  // A PRAGMA would act as soon as it was prepared, so the first word is looked at before that.
  const auto starts_with = [&](std::string_view word) {
    return equal_ignoring_case(std::string_view(sql).substr(0, word.size()), word);
  };
  const bool may_select = starts_with("SELECT") || starts_with("VALUES") || starts_with("WITH");
  std::optional<Statement> statement;
  if (!may_select || sqlite3_stmt_readonly(statement.emplace(db, sql).handle()) == 0)
    throw InputError("rows_of takes a read-only SELECT, VALUES or WITH, not ", quote(sql));
  std::string_view rest =
      after_spaces_and_comments(std::string_view(sql).substr(statement->length()));
  while (rest.starts_with(';')) rest = after_spaces_and_comments(rest.substr(1));
  if (!rest.empty())
    throw InputError("rows_of takes one statement, but ", quote(rest), " follows it");
  sql.resize(statement->length() - (sql[statement->length() - 1] == ';' ? 1 : 0));
  const int parameters = sqlite3_bind_parameter_count(statement->handle());
  if (parameters != std::ssize(values))
    throw InputError("rows_of has ", values.size(), values.size() == 1 ? " value" : " values",
                     ", but its query takes ", parameters);
}

void Query::bind_values(Statement& statement) const {
  for (int index = 1; const OwnedCell& value : values) statement.bind(index++, value.view());
}

String Query::description() const {
  String text = valid_utf8(trim(sql));
  for (const OwnedCell& value : values)
    text += concat(&value == values.data() ? " with " : ", ", describe(value.view()));
  return text;
}

void register_rows_of(Registry& registry) {
  registry.add("rows_of", -1, SQLITE_UTF8 | SQLITE_DIRECTONLY, nullptr, rows_of);
}

}  // namespace covary
