// A prepared statement on the caller's connection. Failures throw SqliteError.
#pragma once

#include <memory>

#include "sqlite/errors.hpp"
#include "sqlite/values.hpp"

namespace covary {

class Statement {
 public:
  Statement(sqlite3* db, const String& sql) : db_(db) {
    sqlite3_stmt* prepared = nullptr;
    const char* tail = sql.c_str();
    const int code = sqlite3_prepare_v2(db, sql.c_str(), -1, &prepared, &tail);
    length_ = static_cast<std::size_t>(tail - sql.c_str());
    statement_.reset(prepared);
    if (code != SQLITE_OK) throw SqliteError(code, sqlite3_errmsg(db));
  }

  sqlite3_stmt* handle() { return statement_.get(); }

  // Of the text that it was prepared from.
  std::size_t length() const { return length_; }

  // The bytes must outlive the statement.
  void bind(int index, const Cell& cell) {
    const char* const bytes = cell.bytes.empty() ? "" : cell.bytes.data();
    if (cell.type == Cell::Type::text)
      check(sqlite3_bind_text64(handle(), index, bytes, cell.bytes.size(), SQLITE_STATIC,
                                SQLITE_UTF8));
    if (cell.type == Cell::Type::blob)
      check(sqlite3_bind_blob64(handle(), index, bytes, cell.bytes.size(), SQLITE_STATIC));
    if (cell.type != Cell::Type::number) return;
    check(cell.number.is_integer() ? sqlite3_bind_int64(handle(), index, cell.number.as_integer())
                                   : sqlite3_bind_double(handle(), index, cell.number.as_double()));
  }
  void bind(int index, std::string_view text) { bind(index, Cell{Cell::Type::text, {}, text}); }

  // Whether there is a row.
  bool step() {
    const int code = sqlite3_step(handle());
    if (code != SQLITE_ROW && code != SQLITE_DONE) throw SqliteError(code, sqlite3_errmsg(db_));
    return code == SQLITE_ROW;
  }

  // Valid until the next step. The caller's statement holds the connection's mutex.
  Cell column(int index) { return to_cell(sqlite3_column_value(handle(), index)); }

 private:
  struct Finalize {
    void operator()(sqlite3_stmt* statement) const { sqlite3_finalize(statement); }
  };

  sqlite3* db_;
  std::size_t length_ = 0;
  std::unique_ptr<sqlite3_stmt, Finalize> statement_;
};

// None if an authorizer denies or ignores it.
inline std::optional<Statement> prepare_pragma(sqlite3* db, std::string_view text) {
  try {
    Statement statement(db, concat("PRAGMA ", text));
    if (sqlite3_column_count(statement.handle()) > 0) return statement;
  } catch (const SqliteError& error) {
    if (error.code() != SQLITE_AUTH) throw;
  }
  return std::nullopt;
}

}  // namespace covary
