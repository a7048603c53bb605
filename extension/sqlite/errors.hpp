// The border between exceptions and result codes. No exception may cross into SQLite.
#pragma once

#include <exception>
#include <string_view>

#include "base/memory.hpp"
#include "sqlite/api.hpp"

namespace covary {

// A call into SQLite failed.
class SqliteError : public std::exception {
 public:
  SqliteError(int code, const char* message) : code_(code), message_(message) {}
  int code() const { return code_; }
  const char* what() const noexcept override { return message_.c_str(); }

 private:
  int code_;
  String message_;
};

inline void check(int code) {
  if (code != SQLITE_OK) throw SqliteError(code, sqlite3_errstr(code));
}

struct Failure {
  int code;
  char* message;  // "name(): cause", from sqlite3_malloc; null where the code says it all
};

// Both are for use inside a catch block.
Failure current_failure(std::string_view function_name) noexcept;
void fail(sqlite3_context* context, std::string_view function_name) noexcept;

}  // namespace covary
