// A query for each thing that the library registers, on the table that create_columns() makes.
#pragma once

#include <string>
#include <vector>

#include "support/database.hpp"

namespace testing {

// Each table function, with its required arguments and then with lists too.
std::vector<std::string> table_function_queries(const std::string& source);

// Whether this SQLite has a median and percentiles of its own, which then stand in for ours.
bool host_has_percentiles();

// The table functions, every statistic in each of its forms, and the scalars.
std::vector<std::string> all_queries();

// As create_columns(), in a form that the query accepts.
// Long labels, large integers and extreme exponents reach allocations that ordinary data do not.
void create_awkward_columns(Database& db, const std::string& query);

}  // namespace testing
