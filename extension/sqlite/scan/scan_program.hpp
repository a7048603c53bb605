// Learns from a scan's compiled program where its cells are stored.
//
// The program has settled all that the schema's text leaves open: which file and tree a name
// means, rowid aliases, the places of columns among generated ones, REAL affinity, and what the
// authorizer hides. Programs may change between versions of SQLite, so only one that is nothing
// but a plain loop over a table is accepted, and any other just loses the direct reader.
#pragma once

#include <optional>

#include "sqlite/api.hpp"
#include "sqlite/scan/table_pages.hpp"

namespace covary {

struct ScannedTable {
  std::int64_t database = 0;  // as PRAGMA database_list numbers them
  TableLayout layout;
};

// The query passes the columns to aggregates, each of which takes a parameter first.
std::optional<ScannedTable> table_scanned_by(sqlite3* db, std::string_view query);

}  // namespace covary
