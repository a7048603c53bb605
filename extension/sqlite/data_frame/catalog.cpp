#include "sqlite/data_frame/catalog.hpp"

#include <mutex>
#include <ranges>

#include "sqlite/statement.hpp"

namespace covary {
namespace {

// sqlite3_get_clientdata() came only in SQLite 3.44.
constinit std::mutex catalogs_mutex;
constinit SnapshotCatalog* first_catalog = nullptr;

}  // namespace

SnapshotCatalog* SnapshotCatalog::find_catalog(const sqlite3* db) {
  const std::scoped_lock lock(catalogs_mutex);
  SnapshotCatalog* catalog = first_catalog;
  while (catalog != nullptr && catalog->db_ != db) catalog = catalog->next_;
  return catalog;
}

SnapshotCatalog& SnapshotCatalog::acquire(sqlite3* db) {
  SnapshotCatalog* catalog = find_catalog(db);
  if (catalog == nullptr) {
    catalog = new SnapshotCatalog(db);
    const std::scoped_lock lock(catalogs_mutex);
    catalog->next_ = std::exchange(first_catalog, catalog);
  }
  ++catalog->reference_count_;
  return *catalog;
}

void SnapshotCatalog::release_reference(void* catalog) noexcept {
  if (--static_cast<SnapshotCatalog*>(catalog)->reference_count_ > 0) return;
  const std::unique_ptr<SnapshotCatalog> released(static_cast<SnapshotCatalog*>(catalog));
  const std::scoped_lock lock(catalogs_mutex);
  SnapshotCatalog** link = &first_catalog;
  while (*link != released.get()) link = &(*link)->next_;
  *link = released->next_;
}

std::shared_ptr<Snapshot> SnapshotCatalog::find_snapshot(sqlite3* db, std::string_view table,
                                                         const String& quoted_name) {
  SnapshotCatalog* const catalog = find_catalog(db);
  const auto has_name = [&](const auto& entry) { return equal_ignoring_case(entry->name, table); };
  if (catalog == nullptr || std::ranges::none_of(catalog->entries_, has_name)) return nullptr;
  // The name may be another schema's table, so SQLite resolves it.
  catalog->last_planned = nullptr;
  const Statement probe(db, concat("SELECT 1 FROM ", quoted_name));
  const Entry* const entry = catalog->last_planned;
  return entry != nullptr && has_name(entry) ? entry->snapshot : nullptr;
}

std::optional<std::int64_t> SnapshotCatalog::read_schema_rowid(std::string_view name) {
  Statement row(db_, "SELECT rowid FROM temp.sqlite_master WHERE type = 'table' AND name = ?");
  row.bind(1, name);
  if (!row.step() || row.column(0).type != Cell::Type::number) return std::nullopt;
  return row.column(0).number.as_integer();
}

std::optional<std::int64_t> SnapshotCatalog::read_schema_version() {
  auto version = prepare_pragma(db_, "temp.schema_version");
  return version && version->step() ? std::optional(version->column(0).number.as_integer())
                                    : std::nullopt;
}

std::shared_ptr<SnapshotCatalog::Entry> SnapshotCatalog::add_entry(std::string_view name,
                                                                   DataFrame frame) {
  const auto rowid = read_schema_rowid(name);
  if (!rowid)
    throw SqliteError(SQLITE_AUTH,
                      "the authorizer hides sqlite_temp_schema, which identifies a data frame");
  String declaration = write_declaration(frame);
  auto snapshot = std::allocate_shared<Snapshot>(Allocator<Snapshot>(), std::move(frame));
  Statement letter(db_, "SELECT CAST('a' AS BLOB)");
  snapshot->is_utf8 = letter.step() && letter.column(0).bytes.size() == 1;
  const auto version = sqlite3_get_autocommit(db_) != 0 ? std::nullopt : read_schema_version();
  return entries_.emplace_back(std::allocate_shared<Entry>(
      Allocator<Entry>(),
      Entry{*rowid, std::move(declaration), std::move(snapshot), version, String(name)}));
}

std::shared_ptr<SnapshotCatalog::Entry> SnapshotCatalog::find_entry(std::string_view name) {
  remove_undone_entries();
  const auto rowid = read_schema_rowid(name);
  for (const std::shared_ptr<Entry>& entry : entries_ | std::views::reverse) {
    if (entry->schema_rowid != rowid) continue;
    entry->name = name;
    return entry;
  }
  return nullptr;
}

void SnapshotCatalog::remove_entry(const Entry& entry) noexcept {
  std::erase_if(entries_, [&](const auto& other) { return other.get() == &entry; });
}

void SnapshotCatalog::remove_undone_entries() {
  if (std::ranges::none_of(entries_,
                           [](const auto& entry) { return entry->schema_version.has_value(); }))
    return;
  const auto version = read_schema_version();
  if (version)
    std::erase_if(entries_, [&](const auto& entry) { return entry->schema_version > version; });
}

// The table that had this rowid before can no longer come back.
void SnapshotCatalog::commit_entry(Entry& entry) noexcept {
  entry.schema_version.reset();
  const auto position =
      std::ranges::find_if(entries_, [&](const auto& other) { return other.get() == &entry; });
  if (position == entries_.end()) return;
  const auto is_replaced = [&](const auto& other) {
    return other->schema_rowid == entry.schema_rowid;
  };
  entries_.erase(std::remove_if(entries_.begin(), position, is_replaced), position);
}

}  // namespace covary
