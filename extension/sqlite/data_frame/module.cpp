// The virtual table module `dataframe`.
#include "sqlite/call_context.hpp"
#include "sqlite/data_frame/catalog.hpp"
#include "sqlite/data_frame/module_arguments.hpp"
#include "sqlite/data_frame/row_cursor.hpp"
#include "sqlite/functions.hpp"
#include "table_functions/dataframe.hpp"

namespace covary {
namespace {

constexpr const char* module_name = "dataframe";

struct DataFrameTable : sqlite3_vtab, HostAllocated {
  DataFrameTable(sqlite3* connection, void* user_data, std::string_view table_name)
      : sqlite3_vtab{},
        db(connection),
        catalog(*static_cast<SnapshotCatalog*>(user_data)),
        name(table_name) {}

  const std::shared_ptr<Snapshot>& get_snapshot() const {
    if (entry && entry->snapshot) return entry->snapshot;
    throw InputError(
        "the snapshot of ", quote(name),
        " is gone, as after a DROP that was rolled back; drop the table and create it again");
  }

  sqlite3* db;
  SnapshotCatalog& catalog;
  String name;
  std::shared_ptr<SnapshotCatalog::Entry> entry;
};

struct DataFrameCursor : sqlite3_vtab_cursor, HostAllocated {
  explicit DataFrameCursor(const DataFrameTable& table)
      : sqlite3_vtab_cursor{}, rows(table.db, table.get_snapshot()) {}

  RowCursor rows;
};

RowCursor& get_rows(sqlite3_vtab_cursor* cursor) {
  return static_cast<DataFrameCursor*>(cursor)->rows;
}

// Runs a method's body, and turns an exception into the table's error.
template <class Body>
int run_method(sqlite3_vtab* table, Body body) noexcept {
  try {
    body(*static_cast<DataFrameTable*>(table));
    return SQLITE_OK;
  } catch (...) {
    const Failure failure = current_failure(module_name);
    sqlite3_free(std::exchange(table->zErrMsg, failure.message));
    return failure.code;
  }
}

void take_snapshot(DataFrameTable& table, std::span<const char* const> arguments) {
  const Vector<OwnedCell> values = parse_module_arguments(table.db, table.name, arguments);
  Vector<Cell> cells;
  for (const OwnedCell& value : values) cells.push_back(value.view());
  CallContext context(table.db, cells);
  table.entry = table.catalog.add_entry(table.name, create_data_frame(context));
}

// xCreate, or else xConnect. A table without a snapshot still connects, so that it can be dropped.
template <bool Creates>
int construct_table(sqlite3* db, void* user_data, int argc, const char* const* argv,
                    sqlite3_vtab** out, char** error) noexcept {
  std::unique_ptr<DataFrameTable> table;
  try {
    table = std::make_unique<DataFrameTable>(db, user_data, argv[2]);
    const bool is_temporary = equal_ignoring_case(argv[1], "temp");
    if (Creates && !is_temporary)
      throw InputError("a data frame exists only in the schema temp, not in ", quote(argv[1]),
                       "; write CREATE VIRTUAL TABLE temp.", quote_identifier(argv[2]));
    if (Creates) take_snapshot(*table, std::span(argv, argv + argc).subspan(3));
    if (!Creates && is_temporary) table->entry = table->catalog.find_entry(table->name);
    const int code = sqlite3_declare_vtab(
        db, table->entry ? table->entry->declaration.c_str() : "CREATE TABLE x(value)");
    if (code != SQLITE_OK) throw SqliteError(code, sqlite3_errmsg(db));
    *out = table.release();
    return SQLITE_OK;
  } catch (...) {
    if (Creates && table && table->entry) table->catalog.remove_entry(*table->entry);
    const Failure failure = current_failure(module_name);
    *error = failure.message != nullptr ? failure.message
                                        : sqlite3_mprintf("%s", sqlite3_errstr(failure.code));
    return failure.code;
  }
}

int disconnect_table(sqlite3_vtab* table) noexcept {
  delete static_cast<DataFrameTable*>(table);
  return SQLITE_OK;
}

int destroy_table(sqlite3_vtab* base) noexcept {
  const DataFrameTable& table = *static_cast<DataFrameTable*>(base);
  if (table.entry) table.entry->snapshot.reset();
  if (table.entry && sqlite3_get_autocommit(table.db) != 0)
    table.catalog.remove_entry(*table.entry);
  return disconnect_table(base);
}

int get_column_value(sqlite3_vtab_cursor* cursor, sqlite3_context* context, int column) noexcept {
  const RowCursor& rows = get_rows(cursor);
  Snapshot& snapshot = rows.get_snapshot();
  ++snapshot.read_count;
  const ColumnValues& values = snapshot.frame.values[static_cast<std::size_t>(column)];

  const Cell cell = rows.get_cell(static_cast<std::size_t>(column));
  if (cell.type == Cell::Type::number) {
    set_result(context, cell.number);
  } else if (cell.type == Cell::Type::text && !values.dictionary.has_zero_bytes()) {
    // The cursor owns the snapshot. Told that a zero ends the text, SQLite does not copy it.
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): the dictionary terminates it
    sqlite3_result_text(context, cell.bytes.data(), -1, SQLITE_STATIC);
  } else {
    set_result(context, cell);
  }
  return SQLITE_OK;
}

constexpr sqlite3_module create_module() {
  sqlite3_module module{};
  module.xCreate = construct_table<true>;
  module.xConnect = construct_table<false>;
  module.xDisconnect = disconnect_table;
  module.xDestroy = destroy_table;
  module.xBestIndex = [](sqlite3_vtab* base, sqlite3_index_info* info) {
    return run_method(base, [&](DataFrameTable& table) {
      choose_query_plan(*table.get_snapshot(), *info);
      table.catalog.last_planned = table.entry.get();
    });
  };
  module.xOpen = [](sqlite3_vtab* base, sqlite3_vtab_cursor** out) {
    return run_method(base,
                      [&](const DataFrameTable& table) { *out = new DataFrameCursor(table); });
  };
  module.xClose = [](sqlite3_vtab_cursor* cursor) {
    delete static_cast<DataFrameCursor*>(cursor);
    return SQLITE_OK;
  };
  module.xFilter = [](sqlite3_vtab_cursor* cursor, int /*number*/, const char* plan, int /*argc*/,
                      sqlite3_value** argv) {
    return run_method(cursor->pVtab, [&](const DataFrameTable& /*table*/) {
      get_rows(cursor).start(parse_query_plan(plan).span(), argv);
    });
  };
  module.xNext = [](sqlite3_vtab_cursor* cursor) {
    return run_method(cursor->pVtab,
                      [&](const DataFrameTable& /*table*/) { get_rows(cursor).advance(); });
  };
  module.xEof = [](sqlite3_vtab_cursor* cursor) {
    return static_cast<int>(get_rows(cursor).is_at_end());
  };
  module.xColumn = get_column_value;
  module.xRowid = [](sqlite3_vtab_cursor* cursor, sqlite3_int64* rowid) {
    const DataFrame& frame = get_rows(cursor).get_snapshot().frame;
    const Id row = get_rows(cursor).get_row();
    *rowid = frame.has_rowids() ? frame.values.back().get_cell(row).number.as_integer() : row + 1;
    return SQLITE_OK;
  };
  // There are no writes, so SQLite calls these only for the transaction that created the table.
  module.xSync = [](sqlite3_vtab* base) {
    return run_method(base, [](DataFrameTable& table) { table.catalog.remove_undone_entries(); });
  };
  module.xCommit = [](sqlite3_vtab* base) {
    return run_method(base,
                      [](DataFrameTable& table) { table.catalog.commit_entry(*table.entry); });
  };
  module.xRollback = [](sqlite3_vtab* base) {
    return run_method(base, [](DataFrameTable& table) {
      table.entry->snapshot.reset();
      table.catalog.remove_entry(*table.entry);
    });
  };
  return module;
}

constexpr sqlite3_module data_frame_module = create_module();

}  // namespace

void register_data_frames(Registry& registry) {
  if (registry.mode == Registry::Mode::trial) return;
  registry.change(
      [&] {
        // SQLite releases the reference even if the call fails.
        return sqlite3_create_module_v2(registry.db, module_name, &data_frame_module,
                                        &SnapshotCatalog::acquire(registry.db),
                                        SnapshotCatalog::release_reference);
      },
      [&] { return sqlite3_create_module(registry.db, module_name, nullptr, nullptr); });
}

}  // namespace covary
