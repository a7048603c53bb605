#include "statistics/exact_tails.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <boost/math/special_functions/gamma.hpp>
#include <cstdlib>
#include <limits>
#include <numeric>
#include <utility>

#include "base/buffer.hpp"
#include "numeric/boost_policy.hpp"
#include "numeric/distributions/far_tails.hpp"
#include "numeric/exact_sum.hpp"

namespace covary {
namespace {

// How many ways of pairing give each sum of products, from `lowest` up.
struct SumCounts {
  int lowest = 0;
  int highest = 0;
  std::size_t start = 0;  // in the shared array of counts
};

// How many pairings have |Σ a b| of at least 0, 1, 2, ... Nine centred ranks reach 240.
using Extremes = std::array<std::uint32_t, 241>;

// Builds up the distribution over subsets of b, pairing a subset of size k with the first k of a.
// That is 2^n steps, not n!.
Extremes count_extreme_pairings(std::span<const int> a, std::span<const int> b) {
  const unsigned subsets = 1U << a.size();
  const auto for_each_last_pair = [&](unsigned subset, auto visit) {
    const int factor = a[static_cast<std::size_t>(std::popcount(subset)) - 1];
    for (unsigned rest = subset; rest != 0; rest &= rest - 1) {
      const int last = std::countr_zero(rest);
      visit(subset ^ (1U << last), factor * b[static_cast<std::size_t>(last)]);
    }
  };
  const auto width = [](const SumCounts& range) {
    return static_cast<std::size_t>(range.highest - range.lowest) + 1;
  };

  Vector<SumCounts> ranges(subsets);
  for (unsigned subset = 1; subset < subsets; ++subset) {
    SumCounts& range = ranges[subset];
    range = {std::numeric_limits<int>::max(), std::numeric_limits<int>::min(),
             ranges[subset - 1].start + width(ranges[subset - 1])};
    for_each_last_pair(subset, [&](unsigned smaller, int product) {
      range.lowest = std::min(range.lowest, ranges[smaller].lowest + product);
      range.highest = std::max(range.highest, ranges[smaller].highest + product);
    });
  }
  const SumCounts& all = ranges.back();
  Vector<std::uint32_t> ways(all.start + width(all));
  ways[0] = 1;
  for (unsigned subset = 1; subset < subsets; ++subset) {
    for_each_last_pair(subset, [&](unsigned smaller, int product) {
      const SumCounts& from = ranges[smaller];
      const std::uint32_t* source = &ways[from.start];
      std::uint32_t* target =
          &ways[ranges[subset].start] + (from.lowest + product - ranges[subset].lowest);
      std::transform(source, source + width(from), target, target, std::plus<>());
    });
  }

  Extremes extremes{};
  for (std::size_t i = 0; i < width(all); ++i) {
    extremes.at(static_cast<std::size_t>(std::abs(all.lowest + static_cast<int>(i)))) +=
        ways[all.start + i];
  }
  std::partial_sum(extremes.rbegin(), extremes.rend(), extremes.rbegin());
  return extremes;
}

// Without ties the counts depend on n alone, so they are worked out once.
const Extremes& untied_extremes(std::size_t n) {
  static const auto by_size = [] {
    std::array<Extremes, largest_exact_spearman_n + 1> all{};
    for (std::size_t size = 2; size < all.size(); ++size) {
      Vector<int> ranks;
      for (int rank = 1 - static_cast<int>(size); ranks.size() < size; rank += 2) {
        ranks.push_back(rank);
      }
      all[size] = count_extreme_pairings(ranks, ranks);
    }
    return all;
  }();
  return by_size.at(n);
}

// How many partitions into at most m parts there are of all numbers up to k, for m <= 8.
//
// On each residue of k modulo lcm(1..8) that is a polynomial of degree m. So a short table and
// Newton's forward differences give it for any k.
class PartitionCounts {
 public:
  PartitionCounts(int parts, Count largest) : parts_(static_cast<std::size_t>(parts)) {
    table_.resize(std::min(static_cast<std::size_t>(largest) + 1, period * (parts_ + 1)));
    std::ranges::fill(table_, StoredInt128{1});
    for (std::size_t part = 1; part <= parts_; ++part) {
      for (std::size_t k = part; k < table_.size(); ++k) table_[k].value += table_[k - part].value;
    }
  }

  WideFloat up_to(Count k) const {
    const auto index = static_cast<std::size_t>(k);
    if (index < table_.size()) return Int128{table_[index].value};
    std::array<Int128, largest_exact_mann_whitney_group + 1> differences{};
    for (std::size_t j = 0; j <= parts_; ++j) {
      differences[j] = table_[index % period + j * period].value;
    }
    WideFloat sum;
    WideFloat binomial = 1;
    for (std::size_t order = 0; order <= parts_; ++order) {
      sum = sum + binomial * differences[0];
      for (std::size_t j = 0; j + order < parts_; ++j) {
        differences[j] = differences[j + 1] - differences[j];
      }
      binomial =
          binomial * static_cast<Count>(index / period - order) / static_cast<Count>(order + 1);
    }
    return sum;
  }

 private:
  static constexpr std::size_t period = 840;

  std::size_t parts_;
  Buffer<StoredInt128, 32> table_;
};

// Sets row[k] to the binomial coefficient C(n, k).
void fill_binomials(Count n, std::span<WideFloat> row) {
  WideFloat binomial = 1;
  Count k = 0;
  for (WideFloat& entry : row) {
    entry = binomial;
    binomial = binomial * std::max<Count>(n - k, 0) / (k + 1);
    ++k;
  }
}

}  // namespace

Tail spearman_exact_tail(std::span<int> a, std::span<int> b) {
  const auto dot = [](std::span<int> x, std::span<int> y) {
    return static_cast<std::size_t>(std::abs(std::inner_product(x.begin(), x.end(), y.begin(), 0)));
  };
  const auto share = [&](const Extremes& extremes) {
    return Tail::from_p(WideFloat(Count{extremes.at(dot(a, b))}) / Count{extremes[0]});
  };
  const std::size_t n = a.size();
  if (3 * std::min(dot(a, a), dot(b, b)) == n * n * n - n) return share(untied_extremes(n));
  // A common factor would only widen the ranges.
  for (const std::span<int> ranks : {a, b}) {
    const int factor = std::accumulate(ranks.begin(), ranks.end(), 0, std::gcd<int, int>);
    for (int& value : ranks) value /= factor;
  }
  return share(count_extreme_pairings(a, b));
}

// Counts permutations by their inversions: the last of k items adds 0 to k - 1 of them.
Tail kendall_exact_tail(Count n, Count fewer_pairs) {
  if (n > largest_exact_kendall_n) {
    // 1 permutation has no inversion, and n have at most one.
    const auto arranged = static_cast<Extended>(n - fewer_pairs);
    return tail_from_log(boost::math::constants::ln_two<Extended>() -
                         boost::math::lgamma(arranged + 1, BoostPolicy()));
  }
  std::array<Int128, largest_exact_kendall_n * largest_exact_kendall_n / 4> storage;
  const std::span<Int128> at_most(storage.data(), static_cast<std::size_t>(fewer_pairs) + 1);
  std::ranges::fill(at_most, 1);
  Int128 permutations = 1;  // 33! is the last factorial that fits
  for (std::size_t k = 2; std::cmp_less_equal(k, n); ++k) {
    permutations *= static_cast<Int128>(k);
    for (std::size_t i = at_most.size(); i-- > k;) at_most[i] -= at_most[i - k];
    std::partial_sum(at_most.begin(), at_most.end(), at_most.begin());
  }
  return Tail::from_p(WideFloat(2 * at_most.back()) / permutations);
}

// The orderings with U <= u are counted by the coefficient of q^u in
// Π (1 - q^(n + i)) / ((1 - q) Π (1 - q^i)), for i = 1..m. The top is multiplied out by subsets.
Tail mann_whitney_exact_tail(int smaller_size, Count larger_size, Count smaller_u) {
  const PartitionCounts partitions(smaller_size, smaller_u);
  ExactSum orderings;
  const auto add_subsets = [&](const auto& self, int first, Count rest, bool is_odd) -> void {
    orderings.add(is_odd ? -partitions.up_to(rest) : partitions.up_to(rest));
    for (int i = first; i <= smaller_size && rest >= larger_size + i; ++i) {
      self(self, i + 1, rest - larger_size - i, !is_odd);
    }
  };
  add_subsets(add_subsets, 1, smaller_u, false);
  WideFloat all = 1;
  for (int i = 1; i <= smaller_size; ++i) all = all * (larger_size + i) / i;
  return Tail::from_p(2 * orderings.total().rounded() / all);
}

// An ordering is a path through the grid of (taken from sample 1, taken from sample 2). `inside` is
// the share of the paths to each point of a diagonal that have not yet reached the gap. Where a
// path first reaches it, that share times the chance of passing through the point adds to p.
Tail ks_exact_tail(Count size_1, Count size_2, Count gap, std::span<const Count> tie_ends,
                   Cancellation& cancellation) {
  const Count n = size_1 + size_2;
  Buffer<WideFloat, 32> factorials;
  factorials.emplace_back(1);
  for (Count k = 1; k <= n; ++k) factorials.emplace_back(factorials.span().back() * k);
  const auto factorial = [&](Count k) { return factorials[static_cast<std::size_t>(k)]; };

  Buffer<double, 64> storage;
  storage.resize(2 * static_cast<std::size_t>(size_1 + 3));
  double* inside = &storage[1];  // indexed by the number taken from sample 1, with a 0 either side
  double* previous = inside + size_1 + 3;
  inside[0] = 1;
  int low = 0;
  int high = 0;
  int taken = 0;
  WideFloat sum;
  const auto leaves = [&](int i) {
    if (std::abs(i * size_2 - (taken - i) * size_1) < gap) return false;
    sum = sum + inside[i] * factorial(taken) * factorial(n - taken) /
                    (factorial(i) * factorial(taken - i) * factorial(size_1 - i) *
                     factorial(size_2 - taken + i));
    return true;
  };
  for (const Count end : tie_ends) {
    while (taken < end) {
      ++taken;
      std::swap(inside, previous);
      previous[low - 1] = previous[high + 1] = 0;
      low = std::max(low, taken - static_cast<int>(size_2));
      high = std::min(high + 1, static_cast<int>(size_1));
      const double share = 1.0 / taken;
      for (int i = low; i <= high; ++i) {
        inside[i] = (i * previous[i - 1] + (taken - i) * previous[i]) * share;
      }
      cancellation.advance(static_cast<std::size_t>(high - low) / 4);
    }
    // The two distribution functions can be compared only between runs of ties.
    while (low <= high && leaves(low)) ++low;
    while (low <= high && leaves(high)) --high;
    if (low > high) return Tail::from_p(1);
  }
  return Tail::from_p(sum * factorial(size_1) * factorial(size_2) / factorial(n));
}

// The number taken never falls, and nor do its bounds. So an upper bound need be checked only at
// the last rank where it holds, and a lower bound at the first.
void SmallGroupKs::add_tie_end(Count rank) {
  const Count old_most = most_;
  const Count old_fewest = fewest_;
  while (most_ < size_ && lead(most_ + 1, rank) < gap_) ++most_;
  while (lead(fewest_, rank) <= -gap_) ++fewest_;
  if (most_ > old_most) checkpoints_.emplace_back(previous_rank_);
  if (fewest_ > old_fewest || rank == n_) checkpoints_.emplace_back(rank);
  previous_rank_ = rank;
}

// `inside` counts the ways to place each number of the group's rows up to a checkpoint without
// reaching the gap. Those that reach it there are counted with all their continuations.
Tail SmallGroupKs::tail(Cancellation& cancellation) const {
  const auto size = static_cast<std::size_t>(size_);
  Vector<WideFloat> inside(size + 1);
  Vector<WideFloat> binomials(size + 1);
  inside[0] = 1;
  WideFloat outside;
  Count previous = 0;
  for (const Count rank : checkpoints_.span()) {
    fill_binomials(rank - previous, binomials);
    previous = rank;
    for (std::size_t from = size; from-- > 0;) {
      if (inside[from].is_zero()) continue;
      for (std::size_t to = from + 1; to <= size; ++to) {
        inside[to] = inside[to] + inside[from] * binomials[to - from];
      }
      cancellation.advance(size - from);
    }
    fill_binomials(n_ - rank, binomials);
    for (std::size_t taken = 0; taken <= size; ++taken) {
      const Int128 distance = lead(static_cast<Count>(taken), rank);
      if (-gap_ < distance && distance < gap_) continue;
      outside = outside + std::exchange(inside[taken], WideFloat()) * binomials[size - taken];
    }
  }
  return Tail::from_p(outside / (outside + inside[size]));
}

}  // namespace covary
