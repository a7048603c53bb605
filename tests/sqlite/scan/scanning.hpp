// Scans of a file by either reader, kept so that they can be compared.
#pragma once

#include "base/indexes.hpp"
#include "sqlite/errors.hpp"
#include "sqlite/scan/table_source.hpp"
#include "support/database.hpp"

namespace testing {

struct Scanned {
  std::vector<covary::RecordBatch> batches;
  bool was_direct = false;
  int error = SQLITE_OK;

  std::size_t rows() const {
    std::size_t total = 0;
    for (const covary::RecordBatch& batch : batches) total += batch.rows();
    return total;
  }
  bool has_cells_of(const Scanned& other) const {
    return error == other.error && batches == other.batches;
  }
};

class Connection : public Database {
 public:
  explicit Connection(const std::string& path, int more_flags = 0)
      : Database(path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_URI | more_flags) {
    covary::Registry registry{handle()};
    covary::TableSource::register_reader(registry);
    execute("PRAGMA synchronous = OFF");
  }

  // Without a list, every column and the rowid.
  Scanned scan(const std::string& table = "t", covary::ColumnList columns = {}) {
    Scanned scanned;
    try {
      covary::TableSource source(handle(), table);
      if (columns.empty()) {
        columns = covary::indexes_below(source.rowid_column() + 1);
      }
      covary::Cancellation never;
      covary::scan_batches(
          source, columns,
          [&](const covary::RecordBatch& batch) {
            scanned.batches.push_back(batch);
            return after_batch(scanned);
          },
          never);
      scanned.was_direct = source.was_direct();
    } catch (const covary::SqliteError& error) {
      scanned.error = error.code();
    }
    return scanned;
  }

  // A write transaction leaves every scan to SQL.
  Scanned scan_in_sql(const std::string& table = "t", const covary::ColumnList& columns = {}) {
    execute("BEGIN IMMEDIATE");
    Scanned scanned = scan(table, columns);
    if (sqlite3_get_autocommit(handle()) == 0) execute("ROLLBACK");
    REQUIRE_FALSE(scanned.was_direct);
    return scanned;
  }

  // Checks that a scan gives the SQL reader's batches, and says which reader it ended in.
  std::string reader(const std::string& table = "t", const covary::ColumnList& columns = {}) {
    const Scanned scanned = scan(table, columns);
    CHECK(scanned.error == SQLITE_OK);
    CHECK(scanned.has_cells_of(scan_in_sql(table, columns)));
    return scanned.was_direct ? "direct" : "sql";
  }

  static constexpr std::size_t usual_rows = 6000;
  void fill_table(const std::string& table = "t") {
    generate(table, usual_rows, "i AS a, i / 4.0 AS b, 'row ' || i AS c");
  }

  std::function<bool(const Scanned&)> after_batch = [](const Scanned&) { return true; };
};

}  // namespace testing
