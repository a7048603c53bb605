// Turns a SQL condition on a data frame's column into a RowFilter.
#pragma once

#include "sqlite/data_frame/query_plan.hpp"

namespace covary {

// The filter is exact on a column of numeric affinity. On any other it accepts a superset.
RowFilter create_filter(Snapshot& snapshot, const PlanStep& step, sqlite3_value* operand,
                        Cancellation& cancellation);

}  // namespace covary
