// Kendall's tau-b, in O(n log n).
#pragma once

#include "statistics/correlation.hpp"
#include "summaries/pairs.hpp"

namespace covary {

void kendall(Pairs&& pairs, Report& report);

// For a matrix, which sorts each column only once. The rows are best in the order of `key`. `other`
// orders the other column, and is under `levels`.
Correlation kendall_correlation(std::span<SingleRow> rows, std::size_t levels,
                                Cancellation& cancellation);

}  // namespace covary
