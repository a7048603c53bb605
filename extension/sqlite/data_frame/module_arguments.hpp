// Parses the arguments of USING dataframe(source [, option = value, ...]).
#pragma once

#include <span>

#include "sqlite/api.hpp"
#include "values/cell.hpp"

namespace covary {

// Returns a value for each of get_data_frame_parameters(). `table` is the data frame's own name.
Vector<OwnedCell> parse_module_arguments(sqlite3* db, std::string_view table,
                                         std::span<const char* const> arguments);

}  // namespace covary
