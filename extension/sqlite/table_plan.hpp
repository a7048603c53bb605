// How a table function's arguments get from a query to the call.
//
// To SQLite an argument is a condition on a hidden column. It hands over those that it can, and
// tests the others on the rows that come back. Such a test must never meet a default, which would
// lose the rows of the call that was meant, so that is an error.
#pragma once

#include <span>

#include "sqlite/api.hpp"
#include "table_functions/table_function.hpp"

namespace covary {

// SQLite says which of the first 63 columns a query uses.
inline constexpr std::size_t most_columns_and_arguments = 63;

// The one argument that a query may read without giving it.
inline constexpr std::string_view reported_argument = "event";

struct Signature {
  explicit Signature(const TableFunction& row);
  // For CREATE TABLE, and for an error.
  String declaration() const;
  String usage() const;

  const TableFunction& function;
  Vector<ColumnDeclaration> columns;
  Vector<Parameter> arguments;  // the hidden columns, which follow the others
  // A result column that has an argument's name, and that argument. Giving the column a value gives
  // the argument one, whose own hidden column is named NAME_given.
  int shared_column = -2;  // -1 is the rowid
  std::size_t shared_argument = 0;
};

// A join's condition that a result column has some value.
struct Lookup {
  std::size_t column;
  Cell value;
  bool can_match;  // = NULL cannot
  bool is_binary;  // whether that is the collation
};

// For xBestIndex.
void choose_plan(const Signature& signature, sqlite3_index_info& info);

// For xFilter: the arguments of each call to make. There is none if two values of an argument
// differ, and one for each table in an IN list.
Vector<Vector<OwnedCell>> read_arguments(const Signature& signature, std::string_view plan,
                                         sqlite3_value** values, Buffer<Lookup, 4>& lookups);

// For a hidden column that has no value to return.
[[noreturn]] void refuse_unknown_argument(std::string_view name);

}  // namespace covary
