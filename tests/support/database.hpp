// A real SQLite connection with the built library loaded, and checks on what it returns.
#pragma once

#include <doctest/doctest.h>
#include <sqlite3.h>

#include <cstdint>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

namespace testing {

// A WebAssembly build has no threads, loads no library, and shares no file locks with a process.
#ifdef __EMSCRIPTEN__
inline constexpr bool is_webassembly = true;
#else
inline constexpr bool is_webassembly = false;
#endif

using Blob = std::vector<unsigned char>;
using Null = std::monostate;

// Equal values have the same type and the same bits.
struct Value : std::variant<Null, std::int64_t, double, std::string, Blob> {
  using variant::variant;
  Value(int value) : variant(std::int64_t{value}) {}

  bool is_null() const { return index() == 0; }
  double number() const;  // throws unless it is one
  const std::string& text() const { return std::get<std::string>(*this); }
};
using Row = std::vector<Value>;
using Rows = std::vector<Row>;

std::ostream& operator<<(std::ostream& out, const Value& value);
std::ostream& operator<<(std::ostream& out, const Row& row);
std::ostream& operator<<(std::ostream& out, const Rows& rows);

struct SqlError : std::runtime_error {
  SqlError(int result_code, const std::string& message)
      : runtime_error(message), code(result_code) {}
  int code;
};

class Database {
 public:
  explicit Database(const std::string& path = ":memory:",
                    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  ~Database() { sqlite3_close(db_); }

  sqlite3* handle() { return db_; }

  // The constructor has loaded it once.
  void load_library();

  // These throw SqlError.
  void execute(const std::string& script);
  Rows rows(const std::string& sql, const Row& parameters = {});
  Row row(const std::string& sql, const Row& parameters = {});  // there must be exactly one
  Row column(const std::string& sql, const Row& parameters = {});
  Value value(const std::string& sql, const Row& parameters = {}) {
    return row(sql, parameters).at(0);
  }
  double number(const std::string& sql, const Row& parameters = {}) {
    return value(sql, parameters).number();
  }

  // The message with which the query fails, or "no error".
  std::string error(const std::string& sql, const Row& parameters = {});

  // Replaces the table. Values are bound, so doubles keep their bits.
  void create(const std::string& table, const std::string& columns, const Rows& contents);
  // Replaces the table t(x, y).
  void create_xy(const Row& x, const Row& y);
  // Replaces the table with the columns computed from i = 1..rows.
  void generate(const std::string& table, int rows, const std::string& columns);
  // Imports with the sqlite3 shell's .import.
  void import_csv(const std::filesystem::path& file, const std::string& table);

  // One key of the JSON report that the query returns. The key must be present.
  Value field(const std::string& sql, const std::string& key);

 private:
  sqlite3* db_ = nullptr;
};

// A path in the temporary folder, removed with this object.
class TemporaryFile {
 public:
  TemporaryFile();
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;
  ~TemporaryFile();
  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

std::string library_path();
// In another process. Returns whether it succeeded.
bool run_shell(const std::string& database, const std::string& script);
std::string read_file(const std::filesystem::path& path);

// The folder named by COVARY_DATA, or an empty path.
std::filesystem::path data_folder();

// CHECK(value == near(expected)): within a relative tolerance. NULL is near nothing.
struct Near {
  double expected;
  double tolerance;
};
inline Near near(double expected, double tolerance = 4e-15) { return {expected, tolerance}; }
// For a figure that is known to the digits given: within one unit of the last of them.
Near digits(const std::string& expected);
bool operator==(const Value& actual, const Near& near);
std::ostream& operator<<(std::ostream& out, const Near& near);

// CHECK(message == containing("part"))
struct Containing {
  std::string part;
};
inline Containing containing(std::string part) {
  if (part.empty()) throw std::invalid_argument("all text contains the empty string");
  return {std::move(part)};
}
bool operator==(const Value& actual, const Containing& containing);
std::ostream& operator<<(std::ostream& out, const Containing& containing);

// Replaces each $ in the pattern with the next argument.
std::string fill(std::string pattern, const std::vector<std::string>& arguments);

}  // namespace testing
