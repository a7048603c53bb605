// A scan is one query that passes the columns to an aggregate, because that reads a cell in about
// half the time of sqlite3_column_*(). Functions take only so many arguments, so a wide table
// takes several calls, which SQLite makes in order. One bound pointer leads all of them to the
// scan.
//
// Every scan begins so. Once it has proved long, the direct reader is tried from inside the
// aggregate, under the query's own transaction and locks. If that reader gives up, the query goes
// on, and skips the rows that have been consumed.
#include "sqlite/scan/table_source.hpp"

#include <exception>

#include "base/utf8.hpp"
#include "columns/names.hpp"
#include "execution/snapshot.hpp"
#include "sqlite/data_frame/catalog.hpp"
#include "sqlite/scan/direct_scan.hpp"
#include "sqlite/statement.hpp"

namespace covary {
namespace {

constexpr const char* reader_name = "covary_scan";

struct Scan {
  // Returns false once the query need not go on.
  bool end_batch() {
    morsel->row_count += batch->rows();
    morsel_bytes += batch->bytes();
    batch = nullptr;
    if (morsel->row_count < morsel->max_row_count && morsel_bytes < Morsel::max_bytes) return true;
    const Morsel& last = *std::exchange(morsel, nullptr);
    morsel_bytes = 0;
    if (!scheduler.submit()) return false;
    // A shorter scan would not repay the direct reader's checks.
    const std::size_t end_row = last.first_row + last.row_count;
    if (end_row < MorselScheduler::prefix_row_count || !read_directly) return true;
    is_direct = std::exchange(read_directly, nullptr)(last);
    if (is_direct) return false;
    rows_to_skip = scheduler.drain() - end_row;
    return !scheduler.is_stopped();
  }

  [[gnu::noinline]] void start_batch() {
    if (morsel == nullptr) morsel = &scheduler.acquire();
    batch = &morsel->add_batch();
    // An earlier batch may have ended early, being large.
    batch_row_limit = std::min(RecordBatch::max_rows, morsel->max_row_count - morsel->row_count);
  }

  // Submits the whole rows that are left.
  void flush() {
    if (morsel == nullptr) return;
    if (batch != nullptr) morsel->row_count += batch->rows();
    if (batch != nullptr && batch->rows() == 0) --morsel->batch_count;
    if (morsel->row_count > 0) scheduler.submit();
  }

  MorselScheduler& scheduler;
  std::size_t column_count;
  std::function<bool(const Morsel&)> read_directly = nullptr;  // null once tried
  Morsel* morsel = nullptr;
  RecordBatch* batch = nullptr;
  std::size_t batch_row_limit = 0;
  std::size_t morsel_bytes = 0;
  std::size_t next_column = 0;  // of the row that is being read
  std::size_t rows_to_skip = 0;
  bool is_direct = false;
  bool is_stopped = false;
  std::exception_ptr failure = nullptr;
};

void read_part(sqlite3_context* context, int argc, sqlite3_value** argv) noexcept {
  // Asking for the pointer compares its type's name, so it is asked for only once.
  auto* kept = static_cast<void**>(sqlite3_aggregate_context(context, sizeof(void*)));
  if (kept == nullptr) return sqlite3_result_error_nomem(context);
  if (*kept == nullptr && argc > 0) *kept = sqlite3_value_pointer(argv[0], reader_name);
  if (*kept == nullptr) {
    return sqlite3_result_error(context, "covary_scan(): only for covary's own use", -1);
  }
  Scan& scan = *static_cast<Scan*>(*kept);
  std::size_t column = scan.next_column;
  const std::size_t end = column + static_cast<std::size_t>(argc - 1);
  const bool ends_row = end == scan.column_count;
  scan.next_column = ends_row ? 0 : end;
  if (scan.rows_to_skip > 0) [[unlikely]] {
    if (ends_row) --scan.rows_to_skip;
    return;
  }
  try {
    if (scan.batch == nullptr) scan.start_batch();
    RecordBatch& batch = *scan.batch;
    for (int i = 1; i < argc; ++i) batch.set(column++, to_cell(argv[i]));
    if (!ends_row || (!batch.end_row() && batch.rows() < scan.batch_row_limit)) return;
    scan.is_stopped = !scan.end_batch();
    if (!scan.is_stopped) return;
  } catch (...) {
    scan.failure = std::current_exception();
  }
  sqlite3_result_error_code(context, SQLITE_ERROR);
}

Statement list_columns(sqlite3* db, const String& schema_prefix, std::string_view table) {
  auto list =
      prepare_pragma(db, concat(schema_prefix, "table_xinfo(", quote_identifier(table), ")"));
  if (list) return std::move(*list);
  throw SqliteError(SQLITE_AUTH,
                    "the authorizer denies PRAGMA table_xinfo, which lists the source's columns");
}

Vector<String> table_names(sqlite3* db) {
  Vector<String> names;
  for (auto list = prepare_pragma(db, "table_list"); list && list->step();) {
    const std::string_view schema = list->column(0).bytes;
    const std::string_view name = list->column(1).bytes;
    if (name.starts_with("sqlite_")) continue;
    names.push_back(schema == "main" || schema == "temp" ? String(name)
                                                         : concat(schema, ".", name));
  }
  return names;
}

}  // namespace

TableSource::TableSource(sqlite3* db, std::string_view name) : db_(db), name_(name) {
  if (try_name(name)) return;
  const Vector<String> tables = table_names(db);
  for (const String& table : tables) {
    if (equal_ignoring_case(valid_utf8(table), name) && try_name(table)) return;
  }
  throw InputError(
      "there is no table or view ", quote(name), list_nearest(name, tables),
      ". A CTE is not visible to a table function; to read a query, write rows_of('SELECT …')");
}

TableSource::TableSource(sqlite3* db, Query query)
    : db_(db),
      name_(query.description()),
      query_(std::move(query)),
      quoted_name_("covary_rows"),
      foreign_keys_(ColumnList()) {
  // As a subquery, its columns get the distinct names that a view's would.
  Statement all(db, concat("SELECT * FROM (", query_->sql, "\n)"));
  for (int i = 0; i < sqlite3_column_count(all.handle()); ++i) {
    const char* name = sqlite3_column_name(all.handle(), i);
    if (name == nullptr) throw std::bad_alloc();
    columns_.push_back(valid_utf8(name));
    quoted_columns_.push_back(concat("c", i));
  }
}

bool TableSource::try_name(std::string_view name) {
  if (name.find('\0') != std::string_view::npos) return false;
  // A name may itself hold dots, so it is tried whole first.
  if (try_table(nullptr, name)) return true;
  for (std::size_t dot = name.find('.'); dot != std::string_view::npos;
       dot = name.find('.', dot + 1)) {
    const String schema(name.substr(0, dot));
    const bool is_attached = sqlite3_txn_state(db_, schema.c_str()) >= 0;
    if (is_attached && try_table(&schema, name.substr(dot + 1))) return true;
  }
  return false;
}

bool TableSource::try_table(const String* schema, std::string_view table) {
  const String schema_prefix = schema != nullptr ? quote_identifier(*schema) + "." : "";
  constexpr int name_column = 1;
  constexpr int key_column = 5;
  constexpr int hidden_column = 6;  // 1 in a virtual table's hidden columns; 2 or 3 if generated
  Statement info = list_columns(db_, schema_prefix, table);
  while (info.step()) {
    if (info.column(hidden_column).number.as_integer() != 1) {
      const std::string_view name = info.column(name_column).bytes;
      if (info.column(key_column).number.as_integer() > 0) primary_key_.push_back(columns_.size());
      columns_.push_back(valid_utf8(name));
      quoted_columns_.push_back(quote_identifier(name));
      declared_columns_.emplace_back(name);
    }
  }
  schema_ = schema != nullptr ? std::optional(*schema) : std::nullopt;
  table_ = table;
  quoted_name_ = schema_prefix + quote_identifier(table);
  if (columns_.empty()) return false;
  snapshot_ = SnapshotCatalog::find_snapshot(db_, table_, quoted_name_);
  return true;
}

Key TableSource::key_of(std::size_t column) {
  if (snapshot_) return snapshot_->frame.keys[column];
  if (primary_key_.size() == 1 && primary_key_[0] == column) return Key::primary;
  if (!foreign_keys_) {
    constexpr int from_column = 3;
    ColumnList places;
    const String text = concat(schema_ ? quote_identifier(*schema_) + "." : "", "foreign_key_list(",
                               quote_identifier(table_), ")");
    for (auto list = prepare_pragma(db_, text); list && list->step();) {
      if (const auto place = place_of_name(valid_utf8(list->column(from_column).bytes), columns_))
        places.push_back(*place);
    }
    foreign_keys_ = std::move(places);
  }
  return contains(*foreign_keys_, column) ? Key::foreign : Key::none;
}

String TableSource::rowid_expression() const {
  if (query_) return "NULL";
  for (const std::string_view alias : {"rowid", "_rowid_", "oid"}) {
    if (place_of_name(alias, columns_)) continue;
    try {
      const Statement trial(db_, concat("SELECT t.", alias, " FROM ", quoted_name_, " AS t"));
      return concat("t.", alias);
    } catch (const SqliteError& error) {
      if (error.code() != SQLITE_ERROR) throw;
    }
  }
  return "NULL";
}

bool TableSource::is_view() const {
  const int code =
      sqlite3_table_column_metadata(db_, schema_ ? schema_->c_str() : nullptr, table_.c_str(),
                                    nullptr, nullptr, nullptr, nullptr, nullptr, nullptr);
  if (code == SQLITE_NOMEM) throw std::bad_alloc();
  return code != SQLITE_OK;
}

String TableSource::get_definition() const {
  if (!query_) return {};
  String names;
  for (const String& name : quoted_columns_) names += concat(names.empty() ? "" : ", ", name);
  return concat("WITH ", quoted_name_, "(", names, ") AS (", query_->sql, "\n) ");
}

Collation TableSource::get_collation(std::size_t column) {
  if (snapshot_) return snapshot_->frame.collations[column];
  const char* name = nullptr;
  const int code =
      query_ ? SQLITE_ERROR
             : sqlite3_table_column_metadata(db_, schema_ ? schema_->c_str() : nullptr,
                                             table_.c_str(), declared_columns_[column].c_str(),
                                             nullptr, &name, nullptr, nullptr, nullptr);
  if (code == SQLITE_NOMEM) throw std::bad_alloc();
  if (code == SQLITE_OK && equal_ignoring_case(name, "BINARY")) return Collation::binary;
  // A compound query compares with the collation of its first operand, of which no row is read.
  Statement probe(db_, concat(get_definition(), "SELECT count(*) FROM (SELECT * FROM (SELECT t.",
                              quoted_columns_[column], " FROM ", quoted_name_,
                              " AS t LIMIT 0) UNION SELECT 'a' UNION SELECT 'A' UNION SELECT 'b' "
                              "UNION SELECT 'b ' UNION SELECT 'b  ')"));
  if (query_) query_->bind_values(probe);
  probe.step();
  const Count distinct_count = probe.column(0).number.as_integer();
  return distinct_count == 5   ? Collation::binary
         : distinct_count == 3 ? Collation::rtrim
                               : Collation::nocase;
}

String TableSource::get_select_list(std::span<const std::size_t> columns) const {
  const auto part_size = static_cast<std::size_t>(
      std::clamp(sqlite3_limit(db_, SQLITE_LIMIT_FUNCTION_ARG, -1) - 1, 1, 126));
  String sql = get_definition() + "SELECT ";
  for (std::size_t first = 0; first < columns.size(); first += part_size) {
    String arguments = concat("?", get_pointer_index());
    for (const std::size_t column :
         columns.subspan(first, std::min(part_size, columns.size() - first)))
      arguments += ", " + (column != rowid_column() ? "t." + quoted_columns_[column]
                           : has_rowid()            ? rowid_expression()
                                                    : "NULL");
    sql += concat(first == 0 ? "" : ", ", reader_name, "(", arguments, ")");
    // SQLite makes equal calls only once, and a view's columns may be equal under any names. A
    // filter that is always true tells the calls apart, and compiles to nothing.
    if (first > 0) sql += concat(" FILTER (WHERE ", first, ")");
  }
  return sql;
}

// SQLite replaces an ignored column with NULL, and then requests no value of it.
bool TableSource::authorize_in_place_scan(std::span<const std::size_t> columns) {
  Vector<bool> is_listed(columns_.size());
  String list;
  for (const std::size_t column : columns) {
    if (column == rowid_column() || is_listed[column]) continue;
    is_listed[column] = true;
    list += concat(list.empty() ? "t." : ", t.", quoted_columns_[column]);
  }
  Statement first_row(
      db_, concat("SELECT ", list.empty() ? "1" : list, " FROM ", quoted_name_, " AS t LIMIT 1"));
  const std::size_t previous_count = snapshot_->read_count;
  if (!first_row.step()) return true;
  if (std::cmp_not_equal(snapshot_->read_count - previous_count,
                         std::ranges::count(is_listed, true)))
    return false;
  if (!contains(columns, rowid_column())) return true;
  Statement rowid(db_,
                  concat("SELECT ", rowid_expression(), " FROM ", quoted_name_, " AS t LIMIT 1"));
  return rowid.step() && rowid.column(0).type != Cell::Type::null;
}

void TableSource::scan(std::span<const std::size_t> columns, MorselScheduler& scheduler) {
  if (snapshot_ && authorize_in_place_scan(columns)) {
    was_direct_ = true;
    return scan_data_frame(snapshot_->frame, columns, scheduler);
  }
  // The plan, and so the order, depends on the columns that are used.
  const bool is_as_select_all = contains(columns, rowid_column()) && !has_rowid();
  ColumnList used(columns.begin(), columns.end());
  String sql = get_select_list(columns);
  for (std::size_t column = 0; is_as_select_all && column < columns_.size(); ++column) {
    if (contains(columns, column)) continue;
    used.push_back(column);
    sql += concat(", count(t.", quoted_columns_[column], ")");
  }
  // A covering index would give the rows in another order than the table's pages do.
  const String from =
      concat(" FROM ", quoted_name_, query_ || is_as_select_all ? " AS t" : " AS t NOT INDEXED");
  // A view or a query is read directly if it compiles to the plain loop over a table.
  const auto read_directly = [&](const Morsel& last) {
    return scan_directly(db_, get_select_list(used) + from, last, scheduler);
  };
  Scan scan{scheduler, columns.size(), std::cref(read_directly)};

  Statement statement(db_, sql + from);
  if (query_) query_->bind_values(statement);
  check(sqlite3_bind_pointer(statement.handle(), get_pointer_index(), &scan, reader_name, nullptr));
  try {
    statement.step();
  } catch (const SqliteError& error) {
    if (scan.failure) std::rethrow_exception(scan.failure);
    // An error in the rows before SQLite's own comes first.
    if (!scan.is_stopped && error.code() != SQLITE_INTERRUPT && error.code() != SQLITE_NOMEM)
      scan.flush();
    if (!scan.is_stopped) throw;
  }
  was_direct_ = scan.is_direct;
  scan.flush();
}

void TableSource::register_reader(Registry& registry) {
  registry.add(reader_name, -1, SQLITE_UTF8 | SQLITE_DIRECTONLY, nullptr, nullptr, read_part,
               [](sqlite3_context* /*context*/) {});
}

}  // namespace covary
