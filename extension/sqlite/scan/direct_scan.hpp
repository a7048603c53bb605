// Reads a table's pages through the connection's own file handle, when the file is certain to hold
// just what the connection sees. It opens, locks and writes nothing.
#pragma once

#include "execution/source.hpp"
#include "sqlite/api.hpp"

namespace covary {

// As scan_table_pages(), for the table that `query` scans. The scan that submitted `last` must be
// running, since it holds the read transaction and the locks. `query` may read more columns after
// that morsel's.
bool scan_directly(sqlite3* db, std::string_view query, const Morsel& last,
                   MorselScheduler& scheduler);

}  // namespace covary
