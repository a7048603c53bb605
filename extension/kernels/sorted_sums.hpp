// Sums over a sorted column whose values are tagged with a flag.
#pragma once

#include "columns/sorted_column.hpp"
#include "summaries/moments.hpp"

namespace covary {

// Of the values, which are finite, and their flags.
Moments moments_with_flag(const SortedColumn& values);

}  // namespace covary
