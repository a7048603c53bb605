// Two-sided p-values of rank statistics, by counting the equally likely orderings of the rows.
#pragma once

#include <span>

#include "base/buffer.hpp"
#include "base/failure.hpp"
#include "numeric/distributions/tails.hpp"

namespace covary {

inline constexpr Count largest_exact_spearman_n = 9;
// These limits are SciPy's.
inline constexpr Count largest_exact_kendall_n = 33;
inline constexpr Count largest_exact_mann_whitney_group = 8;
inline constexpr Count largest_exact_ks_group = 10'000;
// With a group this small, the other may have any size. The work grows with the cube.
inline constexpr Count largest_small_ks_group = 200;

// The share of all pairings of these centred ranks whose |Σ a b| is at least that observed.
// It may scale the ranks.
Tail spearman_exact_tail(std::span<int> a, std::span<int> b);

// For no ties. `fewer_pairs` is the smaller of the concordant and discordant counts; past the
// limit on n it must be 0 or 1.
Tail kendall_exact_tail(Count n, Count fewer_pairs);

// For no ties, and one group within the limit.
Tail mann_whitney_exact_tail(int smaller_size, Count larger_size, Count smaller_u);

// `gap` is D size_1 size_2, and `tie_ends` the rank at which each run of equal values ends.
Tail ks_exact_tail(Count size_1, Count size_2, Count gap, std::span<const Count> tie_ends,
                   Cancellation& cancellation);

// The same tail, in time and memory that depend only on the smaller group.
class SmallGroupKs {
 public:
  SmallGroupKs(Count smaller_size, Count n, Int128 gap) : size_(smaller_size), n_(n), gap_(gap) {}

  void add_tie_end(Count rank);  // each of them, in order
  Tail tail(Cancellation& cancellation) const;

 private:
  // With `taken` of the smaller group among the first `rank` rows, on the scale of the gap.
  Int128 lead(Count taken, Count rank) const { return Int128{taken} * n_ - Int128{rank} * size_; }

  Count size_;
  Count n_;
  Int128 gap_;
  Count fewest_ = 0;  // that can have been taken without reaching the gap
  Count most_ = 0;
  Count previous_rank_ = 0;
  Buffer<Count, 32> checkpoints_;
};

}  // namespace covary
