// The ranks of a stored column, made once and then correlated with those of any other.
#pragma once

#include <cstdint>

#include "columns/sorted_column.hpp"
#include "statistics/correlation.hpp"
#include "statistics/ranks.hpp"
#include "summaries/pairs.hpp"

namespace covary {

// Sums of powers of a column's centred ranks.
class RankPowers {
 public:
  // For under 2^31 observations in all.
  void add_small(Count rank, Count count) {
    squares_.value += Int128{rank * count} * rank;
    const auto squared = static_cast<double>(rank * rank);
    fourth_powers_ += static_cast<double>(count) * squared * squared;
  }
  void add(Count rank, Count count) {
    const auto square = static_cast<UInt128>(Int128{rank} * rank);
    squares_.value += Int128{low_limb(square)} * count;
    high_squares_.value += Int128{high_limb(square)} * count;
    const auto squared = static_cast<double>(square);
    fourth_powers_ += static_cast<double>(count) * squared * squared;
  }

  Exact squares() const {
    const auto high = static_cast<UInt128>(high_squares_.value);
    return Exact(squares_.value) + Exact(std::array{low_limb(high), high_limb(high)}, 1, false);
  }
  // If add_small() has added them all.
  Int128 get_small_squares() const { return squares_.value; }
  double kurtosis(Count n) const {
    const double sum = squares().rounded().to_double();
    return static_cast<double>(n) * fourth_powers_ / (sum * sum);
  }

 private:
  StoredInt128 squares_{};
  StoredInt128 high_squares_{};  // in units of 2^64
  double fourth_powers_ = 0;
};

// The rows that have both values.
Pairs collect_pairs(const Column& a, const Column& b);

class ColumnRanks {
 public:
  ColumnRanks() = default;
  explicit ColumnRanks(const SortedColumn& values);

  Count size() const { return size_; }
  const RankPowers& powers() const { return powers_; }

  // The number of rows that both have.
  static Count overlap(const ColumnRanks& a, const ColumnRanks& b);

  struct Joint {
    Count n;
    Variation variation;
  };
  // Spearman's sums on the rows that both have, ranked afresh among those rows.
  static Joint join(const ColumnRanks& a, const ColumnRanks& b, Cancellation& cancellation);

  // False only if |Spearman's r| is surely at most `limit`. Much quicker than join() if rows are
  // missing.
  static bool may_exceed(const ColumnRanks& a, const ColumnRanks& b, double limit,
                         Cancellation& cancellation);

 private:
  // A column is under 2 GiB, so it has fewer than 2^28 rows.
  using Rank = std::int32_t;

  class Reranked;

  Vector<Rank> centred_;  // see centred_rank(); 0 where missing
  Vector<bool> is_missing_;
  Vector<Id> missing_rows_;
  RankPowers powers_;
  Count size_ = 0;
  // A column with counts keeps no ranks, since they may not fit: join() ranks its rows.
  const Column* counted_ = nullptr;
};

}  // namespace covary
