// Ranking of stored rows, shared by the rank statistics.
#pragma once

#include <type_traits>

#include "base/key_sort.hpp"
#include "numeric/exact_sum.hpp"
#include "summaries/row_store.hpp"

namespace covary {

// Σ count * a * b. Single rows are fewer than 2^31, so their products fit 128 bits.
template <class Row>
class RankProducts {
 public:
  void add(Count a, Count b, Count count) {
    if constexpr (std::is_same_v<Row, SingleRow>) {
      small_ += Int128{a * count} * b;
    } else {
      large_.add_product({a, 0}, {b, 0}, count);
    }
  }
  Exact total() const { return std::is_same_v<Row, SingleRow> ? Exact(small_) : large_.total(); }

 private:
  Int128 small_ = 0;
  ExactSum large_;
};

// All that tie corrections need to know of a column, for runs of ties of sizes t.
struct RankSpread {
  Exact squares;        // Σ centred rank² = (n³ - Σt³) / 3
  Int128 untied_pairs;  // (n² - Σt²) / 2
};

inline Int128 pairs_among(Count n) { return Int128{n} * (n - 1) / 2; }

// Takes the sizes of a column's runs of equal values, in order.
template <class Row>
class RankCounter {
 public:
  explicit RankCounter(Count n) : n_(n) {}
  // Returns the run's centred rank.
  Count add(Count size) {
    const Count centred = centred_rank(before_, size, n_);
    squares_.add(centred, centred, size);
    untied_pairs_ += Int128{before_} * size;
    before_ += size;
    return centred;
  }
  RankSpread spread() const { return {squares_.total(), untied_pairs_}; }

 private:
  Count n_;
  Count before_ = 0;
  RankProducts<Row> squares_;
  Int128 untied_pairs_ = 0;
};

// Sorts the rows by key, and calls visit(run, its centred rank) on each run of equal keys.
template <class Row, class Visitor>
RankSpread rank(std::span<Row> rows, Count n, Cancellation& cancellation, Visitor visit) {
  sort_by_key(rows, cancellation);
  RankCounter<Row> ranks(n);
  for_each_tie(
      rows, [&](std::span<Row> tie, Count /*before*/, Count size) { visit(tie, ranks.add(size)); });
  return ranks.spread();
}

// A run of equal values in two samples: how many of each sample lie below it, and in it.
template <class Size>
struct RunOfTwo {
  Size below() const { return below_1 + below_2; }
  Size size() const { return size_1 + size_2; }
  // Twice the pairs that one of its rows wins against the other sample, a tie counting as half.
  Size twice_wins_1() const { return 2 * below_2 + size_2; }
  Size twice_wins_2() const { return 2 * below_1 + size_1; }

  Size below_1 = 0;
  Size below_2 = 0;
  Size size_1 = 0;
  Size size_2 = 0;
};

using TwoSampleRun = RunOfTwo<Count>;

// Every row of one sample against every row of another. Sizes are rows, or sums of weights.
template <class Size, class Product>
struct Contest {
  // Takes the next run of equal values, in rising order.
  [[gnu::always_inline]] RunOfTwo<Size> add(Size in_1, Size in_2) {
    const RunOfTwo<Size> run{below_1, below_2, in_1, in_2};
    twice_u += Product{in_1} * run.twice_wins_1();
    below_1 += in_1;
    below_2 += in_2;
    const Product lead = Product{below_1} * size_2 - Product{below_2} * size_1;
    const Product gap = lead < 0 ? -lead : lead;
    largest_gap = gap > largest_gap ? gap : largest_gap;
    return run;
  }

  Product pairs() const { return Product{size_1} * size_2; }
  // The pairs that sample 1 wins, less those that it loses.
  Product net_wins() const { return twice_u - pairs(); }
  WideFloat auc() const { return WideFloat(twice_u) / (2 * pairs()); }
  WideFloat ks() const { return WideFloat(largest_gap) / pairs(); }

  Size size_1;
  Size size_2;
  Product twice_u = 0;      // U counts the pairs in which sample 1 is higher, and ties as half
  Product largest_gap = 0;  // between the two distribution functions, times pairs()
  Size below_1 = 0;
  Size below_2 = 0;
};

// What the tests of two samples share. Sample 1 is the rows whose `other` is `id_1`.
struct TwoSamples : Contest<Count, Int128> {
  // Sorts the rows, and calls visit(TwoSampleRun) on each run.
  template <class Row, class Visitor>
  void compare(std::span<Row> rows, Cancellation& cancellation, Visitor visit) {
    sort_by_key(rows, cancellation);
    compare_sorted(rows, [&](const Row& row) { return row.other == id_1; }, cancellation, visit);
  }

  template <class Row, class Predicate, class Visitor>
  void compare_sorted(std::span<Row> rows, Predicate is_in_sample_1, Cancellation& cancellation,
                      Visitor visit) {
    using Product = std::conditional_t<std::is_same_v<const Row, const SingleRow>, Count, Int128>;
    Contest<Count, Product> contest{size_1, size_2};
    // One flat loop: most runs are of one row, for which an inner loop would double the time.
    Count in_1 = 0;
    Count size = 0;
    for_each_index(rows.size(), cancellation, [&](std::size_t i) {
      in_1 += static_cast<Count>(is_in_sample_1(rows[i])) * rows[i].count;
      size += rows[i].count;
      if (i + 1 < rows.size() && rows[i + 1].key == rows[i].key) return;
      visit(contest.add(in_1, size - in_1));
      in_1 = size = 0;
    });
    twice_u = contest.twice_u;
    largest_gap = contest.largest_gap;
  }

  std::uint64_t id_1 = 1;
};

}  // namespace covary
