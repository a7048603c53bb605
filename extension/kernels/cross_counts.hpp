// Counts the pairs of two columns of codes.
#pragma once

#include "columns/target.hpp"
#include "summaries/contingency.hpp"

namespace covary {

// The table of one coding against another, whose rows have these counts, or 1 if there are none.
// Its labels are the codes. Rows at or above a limit on either code are left out.
Contingency cross(const Coding& rows, const Coding& columns, std::span<const Count> row_counts,
                  Cancellation& cancellation, std::size_t row_limit = ~std::size_t{0},
                  std::size_t column_limit = ~std::size_t{0});

}  // namespace covary
