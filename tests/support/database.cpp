#include "support/database.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <iomanip>
#include <limits>
#include <memory>
#include <random>
#include <sstream>

#ifdef __EMSCRIPTEN__
#include "covary.h"
#define COVARY_LIBRARY ""
#endif

namespace testing {
namespace {

void bind(sqlite3_stmt* statement, int index, const Value& value) {
  if (const auto* integer = std::get_if<std::int64_t>(&value)) {
    sqlite3_bind_int64(statement, index, *integer);
  } else if (const auto* real = std::get_if<double>(&value)) {
    sqlite3_bind_double(statement, index, *real);
  } else if (const auto* text = std::get_if<std::string>(&value)) {
    sqlite3_bind_text64(statement, index, text->data(), text->size(), SQLITE_STATIC, SQLITE_UTF8);
  } else if (const auto* blob = std::get_if<Blob>(&value)) {
    const void* bytes = blob->empty() ? static_cast<const void*>("") : blob->data();
    sqlite3_bind_blob64(statement, index, bytes, blob->size(), SQLITE_STATIC);
  }
}

Value read(sqlite3_stmt* statement, int index) {
  const int type = sqlite3_column_type(statement, index);
  if (type == SQLITE_NULL) return {};
  if (type == SQLITE_INTEGER) {
    return static_cast<std::int64_t>(sqlite3_column_int64(statement, index));
  }
  if (type == SQLITE_FLOAT) return sqlite3_column_double(statement, index);
  const auto* bytes =
      type == SQLITE_TEXT
          ? sqlite3_column_text(statement, index)
          : static_cast<const unsigned char*>(sqlite3_column_blob(statement, index));
  if (type == SQLITE_TEXT && bytes == nullptr) throw SqlError(SQLITE_NOMEM, "out of memory");
  const auto* end = bytes + sqlite3_column_bytes(statement, index);
  if (type == SQLITE_TEXT) return std::string(bytes, end);
  return Blob(bytes, end);
}

template <class List>
std::ostream& print_list(std::ostream& out, const List& list) {
  out << '(';
  for (const auto& item : list) out << (&item == list.data() ? "" : ", ") << item;
  return out << ')';
}

}  // namespace

double Value::number() const {
  if (const auto* integer = std::get_if<std::int64_t>(this)) return static_cast<double>(*integer);
  if (const auto* real = std::get_if<double>(this)) return *real;
  throw std::runtime_error("the value is not a number");
}

std::ostream& operator<<(std::ostream& out, const Value& value) {
  if (value.is_null()) return out << "NULL";
  if (const auto* integer = std::get_if<std::int64_t>(&value)) return out << *integer;
  if (const auto* text = std::get_if<std::string>(&value)) return out << '\'' << *text << '\'';
  if (const auto* blob = std::get_if<Blob>(&value)) return out << "BLOB of " << blob->size();
  return out << std::showpoint << std::setprecision(17) << value.number();
}
std::ostream& operator<<(std::ostream& out, const Row& row) { return print_list(out, row); }
std::ostream& operator<<(std::ostream& out, const Rows& rows) { return print_list(out, rows); }

Database::Database(const std::string& path, int flags) {
  sqlite3_open_v2(path.c_str(), &db_, flags, nullptr);
  load_library();
}

void Database::load_library() {
  char* message = nullptr;
#ifdef __EMSCRIPTEN__
  const int code = sqlite3_covary_init(db_, &message, nullptr);
#else
  sqlite3_enable_load_extension(db_, 1);
  const int code = sqlite3_load_extension(db_, COVARY_LIBRARY, nullptr, &message);
#endif
  if (code != SQLITE_OK) {
    throw std::runtime_error(message != nullptr ? message : "cannot load the library");
  }
}

void Database::execute(const std::string& script) {
  const int code = sqlite3_exec(db_, script.c_str(), nullptr, nullptr, nullptr);
  if (code != SQLITE_OK) throw SqlError(code, sqlite3_errmsg(db_));
}

Rows Database::rows(const std::string& sql, const Row& parameters) {
  sqlite3_stmt* statement = nullptr;
  int code = sqlite3_prepare_v2(db_, sql.c_str(), -1, &statement, nullptr);
  if (code != SQLITE_OK) throw SqlError(code, sqlite3_errmsg(db_));
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> owner(statement, sqlite3_finalize);
  int index = 0;
  for (const Value& parameter : parameters) bind(statement, ++index, parameter);
  Rows result;
  while ((code = sqlite3_step(statement)) == SQLITE_ROW) {
    Row& added = result.emplace_back();
    for (int i = 0; i < sqlite3_column_count(statement); ++i) added.push_back(read(statement, i));
  }
  if (code != SQLITE_DONE) throw SqlError(code, sqlite3_errmsg(db_));
  return result;
}

Row Database::row(const std::string& sql, const Row& parameters) {
  const Rows all = rows(sql, parameters);
  if (all.size() != 1) throw std::runtime_error(std::to_string(all.size()) + " rows from " + sql);
  return all[0];
}

Row Database::column(const std::string& sql, const Row& parameters) {
  Row result;
  for (const Row& each : rows(sql, parameters)) result.push_back(each.at(0));
  return result;
}

std::string Database::error(const std::string& sql, const Row& parameters) {
  try {
    rows(sql, parameters);
  } catch (const SqlError& failure) {
    return failure.what();
  }
  return "no error";
}

void Database::create(const std::string& table, const std::string& columns, const Rows& contents) {
  execute(fill("DROP TABLE IF EXISTS $; CREATE TABLE $($)", {table, table, columns}));
  for (const Row& each : contents) {
    std::string marks = "?";
    for (std::size_t i = 1; i < each.size(); ++i) marks += ",?";
    rows(fill("INSERT INTO $ VALUES ($)", {table, marks}), each);
  }
}

void Database::create_xy(const Row& x, const Row& y) {
  Rows contents;
  for (std::size_t i = 0; i < std::max(x.size(), y.size()); ++i) {
    contents.push_back({x.at(i), y.at(i)});
  }
  create("t", "x, y", contents);
}

void Database::generate(const std::string& table, int rows, const std::string& columns) {
  execute(
      fill("DROP TABLE IF EXISTS $; CREATE TABLE $ AS WITH RECURSIVE s(i) AS "
           "(SELECT 1 UNION ALL SELECT i + 1 FROM s WHERE i < $) SELECT $ FROM s",
           {table, table, std::to_string(rows), columns}));
}

void Database::import_csv(const std::filesystem::path& file, const std::string& table) {
  const TemporaryFile imported;
  if (!run_shell(imported.path(), fill(".import --csv '$' t", {file.string()})))
    throw std::runtime_error("the shell cannot import " + file.string());
  rows("ATTACH ? AS imported", {imported.path()});
  execute(
      fill("DROP TABLE IF EXISTS main.$; CREATE TABLE main.$ AS SELECT * FROM imported.t; DETACH "
           "imported",
           {table, table}));
}

// SQLite's own reading of decimals can be off in the last bit, so numbers are read here.
Value Database::field(const std::string& sql, const std::string& key) {
  const Row found = row("SELECT json_type(?1, ?2), ?1 ->> ?2, ?1 -> ?2", {value(sql), "$." + key});
  if (found[0].is_null()) throw std::runtime_error("the report has no key " + key);
  if (found[0].text() == "real") return std::strtod(found[2].text().c_str(), nullptr);
  return found[1];
}

TemporaryFile::TemporaryFile() {
  std::random_device random;
  const std::string name = "covary-" + std::to_string(random()) + "-" + std::to_string(random());
  path_ = (std::filesystem::temp_directory_path() / name).string();
}

TemporaryFile::~TemporaryFile() {
  std::error_code ignored;
  for (const char* suffix : {"", "-journal", "-wal", "-shm"})
    std::filesystem::remove(path_ + suffix, ignored);
}

std::string library_path() { return COVARY_LIBRARY; }

bool run_shell(const std::string& database, const std::string& script) {
  const TemporaryFile output;
  std::string command =
      fill(R"("$" "$" "$" >"$" 2>&1)", {SQLITE_SHELL, database, script, output.path()});
#ifdef _WIN32
  command = '"' + command + '"';  // cmd strips the outer quotes
#else
  command.insert(0, "LD_PRELOAD= ");  // the shell refuses any SQLite but its own
#endif
  // NOLINTNEXTLINE(bugprone-command-processor): the tests' own command, for a second process
  return std::system(command.c_str()) == 0;
}

std::string read_file(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

std::filesystem::path data_folder() {
  const char* folder = std::getenv("COVARY_DATA");
  return folder == nullptr ? "" : folder;
}

Near digits(const std::string& expected) {
  const std::size_t exponent = std::min(expected.find('e'), expected.size());
  const std::size_t point = std::min(expected.find('.'), exponent - 1);
  const double unit = std::pow(10.0, -static_cast<double>(exponent - point - 1));
  return {std::stod(expected), unit / std::abs(std::stod(expected.substr(0, exponent)))};
}

bool operator==(const Value& actual, const Near& near) {
  if (!std::holds_alternative<double>(actual) && !std::holds_alternative<std::int64_t>(actual)) {
    return false;
  }
  if (actual.number() == near.expected) return true;
  // Subnormal doubles have fewer digits than the tolerance asks for.
  const double allowed =
      near.tolerance * std::abs(near.expected) + std::numeric_limits<double>::denorm_min();
  return std::isfinite(near.expected) && std::abs(actual.number() - near.expected) <= allowed;
}

std::ostream& operator<<(std::ostream& out, const Near& near) {
  return out << Value(near.expected) << " within " << std::setprecision(2) << near.tolerance;
}

bool operator==(const Value& actual, const Containing& containing) {
  return std::holds_alternative<std::string>(actual) &&
         actual.text().find(containing.part) != std::string::npos;
}

std::ostream& operator<<(std::ostream& out, const Containing& containing) {
  return out << "text containing '" << containing.part << '\'';
}

std::string fill(std::string pattern, const std::vector<std::string>& arguments) {
  std::size_t at = 0;
  for (const std::string& argument : arguments) {
    at = pattern.find('$', at);
    pattern.replace(at, 1, argument);
    at += argument.size();
  }
  return pattern;
}

}  // namespace testing
