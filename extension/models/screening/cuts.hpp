// Chooses where to cut a number column into bins, without looking at the target.
#pragma once

#include "columns/sorted_column.hpp"

namespace covary {

// Values at or near either end that look like codes for "unknown" and its kin, in order.
Vector<SortedColumn::Run> find_codes(const SortedColumn& values);

// Whether a code is just a frequent value at the foot of a count or an amount, such as 0, 1 or 2
// enquiries, unlike a credit score of 0.
bool is_foot(const SortedColumn& values, SortedColumn::Run run);

// A value that has been through a 4-byte float differs by up to half of this share.
inline constexpr double rounding_noise = 0x1p-23;

// The decimal of fewest digits between two values, clear of their rounding noise. None if it would
// need over 15 digits, which a trip through text does not keep.
std::optional<double> find_short_cut(Number low, Number high);

// The highest value of each bin but the last. Frequent values and codes get bins of their own, and
// the rest get bins of about equal size.
Vector<Number> choose_cuts(const SortedColumn& values, std::size_t bins);

}  // namespace covary
