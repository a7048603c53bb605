#include "sqlite/scan/direct_scan.hpp"

#include "sqlite/host.hpp"
#include "sqlite/scan/scan_program.hpp"
#include "sqlite/statement.hpp"

namespace covary {
namespace {

std::optional<String> schema_name(sqlite3* db, std::int64_t database) {
  if (database == 0) return "main";
  for (Statement list(db, "PRAGMA database_list"); list.step();) {
    if (list.column(0).number.as_integer() == database) return String(list.column(1).bytes);
  }
  return std::nullopt;
}

template <class Object>
Object* object_of(sqlite3* db, const String& schema, int request) {
  Object* object = nullptr;
  const int code = sqlite3_file_control(db, schema.c_str(), request, static_cast<void*>(&object));
  return code == SQLITE_OK ? object : nullptr;
}

// Temporary databases have no name, and keep even committed pages in memory. Another VFS may
// encrypt or compress, or lock in some other way.
bool is_plain_file(sqlite3* db, const String& schema) {
  const char* path = sqlite3_db_filename(db, schema.c_str());
  const auto* vfs = object_of<sqlite3_vfs>(db, schema, SQLITE_FCNTL_VFS_POINTER);
  if (path == nullptr || *path == '\0' || vfs == nullptr) return false;
  const std::string_view name = vfs->zName;
  return name == "unix" || name == "unix-excl" || name == "win32" || name == "win32-longpath";
}

std::optional<std::uint64_t> size_of(sqlite3_file* file) {
  sqlite3_int64 size = 0;
  if (file == nullptr) return std::nullopt;
  const bool is_open = file->pMethods != nullptr;
  if (is_open && file->pMethods->xFileSize(file, &size) != SQLITE_OK) return std::nullopt;
  return static_cast<std::uint64_t>(size);
}

// Whether no uncommitted page can be in the cache, or have spilled from it. A connection that
// shares the cache might be writing; the second figure divides the cache among all that use it.
bool only_reads(sqlite3* db, const String& schema) {
  int whole = 0;
  int share = 0;
  int peak = 0;
  return sqlite3_txn_state(db, schema.c_str()) == SQLITE_TXN_READ &&
         sqlite3_db_status(db, SQLITE_DBSTATUS_CACHE_USED, &whole, &peak, 0) == SQLITE_OK &&
         sqlite3_db_status(db, SQLITE_DBSTATUS_CACHE_USED_SHARED, &share, &peak, 0) == SQLITE_OK &&
         whole == share;
}

// A WAL cannot be emptied while a reader needs its frames. So if it is empty now, the snapshot
// has none of them, and no checkpoint may copy later ones to the file until the snapshot ends.
bool has_empty_journal(sqlite3* db, const String& schema) {
  return size_of(object_of<sqlite3_file>(db, schema, SQLITE_FCNTL_JOURNAL_POINTER)) == 0U;
}

}  // namespace

bool scan_directly(sqlite3* db, std::string_view query, const Morsel& last,
                   MorselScheduler& scheduler) {
  std::optional<ScannedTable> table;
  std::optional<String> schema;
  try {
    table = table_scanned_by(db, query);
    if (table) schema = schema_name(db, table->database);
  } catch (const SqliteError& error) {
    // An authorizer or a limit may refuse these statements, and yet allow the scan.
    const int code = error.code() & 0xff;
    if (code == SQLITE_NOMEM || code == SQLITE_INTERRUPT) throw;
  }
  if (!table || table->layout.columns.size() < last.column_count || !schema ||
      !is_plain_file(db, *schema) || !has_empty_journal(db, *schema)) {
    return false;
  }
  auto* file = object_of<sqlite3_file>(db, *schema, SQLITE_FCNTL_FILE_POINTER);
  const std::uint64_t size = size_of(file).value_or(0);
  if (size == 0) return false;

  // Asked at every read, because a connection may join the cache at any time.
  const auto read = [&, &name = *schema](std::uint64_t offset, std::span<std::uint8_t> bytes) {
    return only_reads(db, name) &&
           file->pMethods->xRead(file, bytes.data(), static_cast<int>(bytes.size()),
                                 static_cast<sqlite3_int64>(offset)) == SQLITE_OK;
  };
  table->layout.longest_record =
      static_cast<std::uint32_t>(sqlite3_limit(db, SQLITE_LIMIT_LENGTH, -1));
  table->layout.columns.resize(last.column_count);
  return scan_table_pages({size, std::cref(read)}, table->layout, cancellation_of(db), &last,
                          scheduler);
}

}  // namespace covary
