// The snapshots of one connection. They outlive their virtual tables, which SQLite disconnects and
// connects again whenever it reloads the schema.
//
// A snapshot is known by its table's rowid in sqlite_temp_schema, which a rename does not change.
#pragma once

#include <memory>

#include "sqlite/api.hpp"
#include "sqlite/data_frame/snapshot.hpp"

namespace covary {

class SnapshotCatalog : public HostAllocated {
 public:
  struct Entry {
    std::int64_t schema_rowid;
    String declaration;
    // Null after a DROP. The entry stays in case that is rolled back, for the error's sake.
    std::shared_ptr<Snapshot> snapshot;
    // While the CREATE is uncommitted, the version of the temp schema that it made.
    std::optional<std::int64_t> schema_version;
    String name = {};  // at the last connection
  };

  // Each registration of the module holds one reference, so loading covary again loses nothing.
  static SnapshotCatalog& acquire(sqlite3* db);
  static void release_reference(void* catalog) noexcept;
  // Null unless `quoted_name`, which spells `table`, resolves to a data frame.
  static std::shared_ptr<Snapshot> find_snapshot(sqlite3* db, std::string_view table,
                                                 const String& quoted_name);

  std::shared_ptr<Entry> add_entry(std::string_view name, DataFrame frame);
  // Null if the catalog has never had it.
  std::shared_ptr<Entry> find_entry(std::string_view name);
  void remove_entry(const Entry& entry) noexcept;
  // Removes the entries whose CREATE a ROLLBACK TO has undone, which SQLite does not report.
  void remove_undone_entries();
  void commit_entry(Entry& entry) noexcept;

  const Entry* last_planned = nullptr;  // xBestIndex sets it

 private:
  explicit SnapshotCatalog(sqlite3* db) : db_(db) {}

  static SnapshotCatalog* find_catalog(const sqlite3* db);
  std::optional<std::int64_t> read_schema_rowid(std::string_view name);
  std::optional<std::int64_t> read_schema_version();

  sqlite3* db_;
  SnapshotCatalog* next_ = nullptr;  // in the list of all connections' catalogs
  std::size_t reference_count_ = 0;
  Vector<std::shared_ptr<Entry>> entries_;  // oldest first
};

}  // namespace covary
