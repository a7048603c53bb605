#include "statistics/kendall.hpp"

#include <array>

#include "base/prefetch.hpp"
#include "statistics/correlation.hpp"
#include "statistics/exact_tails.hpp"
#include "statistics/ranks.hpp"

namespace covary {
namespace {

// Counts rows by level, and says how many lie below a level.
//
// It is a Fenwick tree with 16 children to a node. Each node holds the running totals of its
// children, so a query reads one number a layer, and an update is a few vector additions.
template <class Counter>
class LevelCounts {
 public:
  explicit LevelCounts(std::size_t levels) {
    std::size_t size = 0;
    for (std::size_t rest = levels; rest > 0; rest /= fanout) {
      starts_[layers_++] = size;
      size += (rest / fanout + 1) * fanout;
    }
    totals_.resize(size);
  }

  Count below(std::size_t level) const {
    Counter sum = 0;
    for (std::size_t layer = 0; layer < layers_; ++layer, level /= fanout) {
      sum += totals_[starts_[layer] + level];
    }
    return sum;
  }

  void add(std::size_t level, Count count) {
    for (std::size_t layer = 0; layer < layers_; ++layer, level /= fanout) {
      Counter* __restrict node = &totals_[starts_[layer] + level / fanout * fanout];
      const Counter* __restrict is_later = &ramp[fanout - 1 - level % fanout];
#pragma GCC unroll 4
      for (std::size_t child = 0; child < fanout; ++child) {
        node[child] += is_later[child] & static_cast<Counter>(count);
      }
    }
  }

  // The nodes of the two lowest layers are the ones that do not stay in the cache.
  void prefetch_level(std::size_t level) const {
    for (std::size_t layer = 0; layer < std::min<std::size_t>(layers_, 2);
         ++layer, level /= fanout) {
      const std::size_t node = starts_[layer] + level / fanout * fanout;
      prefetch(totals_[node]);
      prefetch(totals_[node + fanout - 1]);
    }
  }

 private:
  static constexpr std::size_t fanout = 16;
  static constexpr std::array<Counter, 2 * fanout> ramp = [] {
    std::array<Counter, 2 * fanout> masks{};
    std::fill(masks.begin() + fanout, masks.end(), -1);
    return masks;
  }();

  std::array<std::size_t, 16> starts_;
  std::size_t layers_ = 0;
  Buffer<Counter, 2 * fanout> totals_;
};

struct Concordance {
  RankSpread first;
  RankSpread second;
  Int128 concordant = 0;
  Int128 discordant = 0;
};

// Takes the rows in the order of their keys, the second column, and counts for each how many
// earlier ones have a lower level in the first, and how many a higher one.
template <class Row>
Concordance count_pairs(std::span<Row> rows, Count n, RankSpread first, std::size_t levels,
                        Cancellation& cancellation) {
  using Counter = std::conditional_t<std::is_same_v<Row, SingleRow>, std::int32_t, Count>;
  LevelCounts<Counter> earlier(levels);
  Count seen = 0;
  Int128 concordant = 0;
  Int128 discordant = 0;
  const bool prefetches = levels > 50'000;
  RankSpread second = rank(rows, n, cancellation, [&](std::span<Row> tie, Count /*centred*/) {
    for (const Row& row : tie) {
      cancellation.advance(2);
      if (prefetches)
        prefetch_ahead(
            static_cast<std::size_t>(&row - rows.data()), rows.size(),
            [&](std::size_t later) { earlier.prefetch_level(to_index(rows[later].other)); });
      concordant += Int128{row.count} * earlier.below(to_index(row.other));
      discordant += Int128{row.count} * (seen - earlier.below(to_index(row.other) + 1));
    }
    for (const Row& row : tie) {
      earlier.add(to_index(row.other), row.count);
      seen += row.count;
    }
  });
  return {std::move(first), std::move(second), concordant, discordant};
}

Concordance count_pairs(Pairs&& pairs, Cancellation& cancellation) {
  Concordance result;
  std::move(pairs.rows).consume(cancellation, [&]<class Row>(std::span<Row> rows) {
    std::uint64_t levels = 0;
    RankSpread first =
        rank(rows, pairs.n, cancellation, [&](std::span<Row> tie, Count /*centred*/) {
          for (Row& row : tie) row.key = std::exchange(row.other, levels);
          ++levels;
        });
    result = count_pairs(rows, pairs.n, std::move(first), to_index(levels), cancellation);
  });
  return result;
}

// The variance of concordant - discordant, corrected for ties (Kendall 1970), as a sum of two
// products in which nothing cancels.
WideFloat variance(const Concordance& pairs, Count n) {
  const WideFloat ordered_pairs = 2 * pairs_among(n);
  const WideFloat of_pairs =
      2 * WideFloat(pairs.first.untied_pairs) * pairs.second.untied_pairs / ordered_pairs;
  if (n == 2) return of_pairs;
  const auto triples = [](const RankSpread& ranks) {
    return (ranks.squares - Exact(2 * ranks.untied_pairs)).rounded();
  };
  return of_pairs + triples(pairs.first) * triples(pairs.second) / (ordered_pairs * (n - 2));
}

struct Kendall : Concordance {
  // These need both columns to vary.
  double tau() const {
    return ((concordant - discordant) / sqrt(WideFloat(first.untied_pairs) * second.untied_pairs))
        .to_double();
  }
  WideFloat z() const { return (concordant - discordant) / sqrt(variance(*this, n)); }
  Int128 fewer() const { return std::min(concordant, discordant); }
  bool is_exact() const {
    return std::min(first.untied_pairs, second.untied_pairs) == pairs_among(n) &&
           (n <= largest_exact_kendall_n || fewer() <= 1);
  }
  Tail tail() const {
    return is_exact() ? kendall_exact_tail(n, static_cast<Count>(fewer()))
                      : two_sided_normal_tail(z());
  }

  Count n;
};

}  // namespace

void kendall(Pairs&& pairs, Report& report) {
  report.declare("tau statistic p_value log10_p method concordant discordant");
  const Count n = pairs.n;
  const Kendall test{count_pairs(std::move(pairs), report.cancellation()), n};
  if (!report_both_vary(test.n, test.first.untied_pairs != 0, test.second.untied_pairs != 0,
                        report))
    return;
  report.set("tau", test.tau());
  if (report.is_answered()) return;
  report.set("statistic", test.z());
  report.set("concordant", WideFloat(test.concordant));
  report.set("discordant", WideFloat(test.discordant));
  report.set("method", test.is_exact() ? "exact" : "asymptotic");
  report.set_p_value(test.tail());
}

Correlation kendall_correlation(std::span<SingleRow> rows, std::size_t levels,
                                Cancellation& cancellation) {
  const Count n = std::ssize(rows);
  Vector<std::uint32_t> sizes(levels);
  for_each_index(rows.size(), cancellation,
                 [&](std::size_t i) { ++sizes[to_index(rows[i].other)]; });
  RankCounter<SingleRow> first(n);
  for (const Count size : sizes) first.add(size);
  const Kendall test{count_pairs(rows, n, first.spread(), levels, cancellation), n};
  if (test.first.untied_pairs == 0 || test.second.untied_pairs == 0) return {test.n, {}, {}};
  return {test.n, test.tau(), test.tail().p};
}

}  // namespace covary
