// rows_of(): a query where a table's name is taken.
//
// It returns a pointer, which no text can forge, so a name that an application binds never runs as
// SQL. The query and its values travel packed into the bytes of one cell, so that calls compare.
#pragma once

#include "sqlite/statement.hpp"

namespace covary {

// As to_cell(), but the result of rows_of() gives a cell that is_query().
Cell argument_cell(sqlite3_value* value);
inline bool is_query(const Cell& cell) {
  return cell.type == Cell::Type::blob && cell.number.as_integer() == 1;
}

// The cell of rows_of(sql).
OwnedCell pack_query(std::string_view sql);

struct Query {
  // Anything but one read-only SELECT with so many parameters is an error. None of it is run.
  Query(sqlite3* db, const Cell& packed);

  void bind_values(Statement& statement) const;
  // The text and the values, as a message shows them.
  String description() const;

  String sql;  // without what follows the statement
  Vector<OwnedCell> values;
};

}  // namespace covary
