// Each registers one family of SQL functions.
#pragma once

#include "sqlite/host_functions.hpp"
#include "sqlite/registry.hpp"

namespace covary {

// An aggregate and a window function for each row of the function list.
void register_aggregates(Registry& registry, const HostFunctions& host);
void register_data_frames(Registry& registry);
void register_heatmap(Registry& registry);
void register_percentiles(Registry& registry, const HostFunctions& host);
void register_prediction(Registry& registry);
void register_rows_of(Registry& registry);
void register_scalars(Registry& registry);
// An eponymous virtual table for each row of the table function list.
void register_table_functions(Registry& registry);

}  // namespace covary
