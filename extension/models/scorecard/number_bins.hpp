// The fine bins of a number column: which values leave the trend, and where the others are cut.
#pragma once

#include "columns/target.hpp"

namespace covary {

// In all of these, the values are tagged with the target's codes.

// The runs that the user has named, and the codes: repeated values that lie far outside the range,
// or whose outcomes contradict the trend. Ascending.
Vector<SortedColumn::Run> find_special_runs(const SortedColumn& values, const ValueSet& named,
                                            const Target& target);
std::optional<SortedColumn::Run> find_run(const SortedColumn& values, Number value);

// The positions at which bins end, but for the last. They are chosen without the target.
Vector<std::uint64_t> choose_fine_ends(const SortedColumn& values);
// Moves each end to the best split between its two neighbours, where that clearly gains and a short
// decimal can mark it. Returns whether any has moved.
bool move_ends_to_cliffs(const SortedColumn& values, const Target& target,
                         std::span<std::uint64_t> ends);

// Leaves out the ends that no short decimal can mark.
Vector<Number> get_cuts(const SortedColumn& values, std::span<const std::uint64_t> ends);

inline constexpr std::size_t fine_bin_count = 20;

}  // namespace covary
