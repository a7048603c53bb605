#include "statistics/rank_tests.hpp"

#include <cmath>
#include <numbers>

#include "numeric/distributions/far_tails.hpp"
#include "statistics/exact_tails.hpp"
#include "statistics/ranks.hpp"
#include "statistics/two_labels.hpp"

namespace covary {
namespace {

std::optional<TwoSamples> report_two_samples(const Samples& samples, Report& report) {
  const auto ids = report_two_groups(samples.labels, "kruskal_test", report);
  if (!ids) return std::nullopt;
  return TwoSamples{{samples.labels[(*ids)[0]].count, samples.labels[(*ids)[1]].count}, (*ids)[0]};
}

// The limiting distribution of sqrt(n) D, by whichever of its two theta series converges quickly.
Tail kolmogorov_tail(double x_squared) {
  constexpr double pi = std::numbers::pi;
  constexpr int terms = 5;
  double sum = 0;
  if (x_squared < 1) {
    if (x_squared == 0) return Tail::from_p(1);
    for (int odd = 2 * terms - 1; odd > 0; odd -= 2) {
      sum += std::exp(-odd * odd * pi * pi / (8 * x_squared));
    }
    return Tail::from_p(1 - std::sqrt(2 * pi / x_squared) * sum);
  }
  for (int k = terms; k > 0; --k) sum = std::exp(-2 * (k * k - 1) * x_squared) - sum;
  return tail_from_log(std::log(2 * sum) - 2 * x_squared);
}

}  // namespace

void mann_whitney_test(Samples&& samples, Report& report) {
  report.declare("statistic p_value log10_p method");
  auto two = report_two_samples(samples, report);
  if (!two) return;
  const Count n = samples.n;
  Exact rank_squares;
  Count runs = 0;
  std::move(samples.rows).consume(report.cancellation(), [&]<class Row>(std::span<Row> rows) {
    RankProducts<Row> squares;
    two->compare(rows, report.cancellation(), [&](const TwoSampleRun& run) {
      const Count centred = centred_rank(run.below(), run.size(), n);
      squares.add(centred, centred, run.size());
      ++runs;
    });
    rank_squares = squares.total();
  });
  report.set("statistic", WideFloat(two->twice_u) / 2);
  if (runs == 1) return report.undefined("argument 1 is constant");

  const Int128 distance = std::max(two->net_wins(), -two->net_wins());
  const auto [smaller, larger] = std::minmax(two->size_1, two->size_2);
  const bool is_exact = smaller <= largest_exact_mann_whitney_group && runs == n;
  report.set("method", is_exact ? "exact" : "asymptotic");
  if (is_exact) {
    const auto smaller_u = static_cast<Count>((two->pairs() - distance) / 2);
    return report.set_p_value(
        mann_whitney_exact_tail(static_cast<int>(smaller), larger, smaller_u));
  }
  // The continuity correction takes ½ from U, and so 1 from the distance.
  const WideFloat variance = two->pairs() * rank_squares.rounded() / (2 * pairs_among(n));
  report.set_p_value(two_sided_normal_tail(std::max<Int128>(0, distance - 1) / sqrt(variance)));
}

void ks_test(Samples&& samples, Report& report) {
  report.declare("statistic p_value log10_p method");
  auto two = report_two_samples(samples, report);
  if (!two) return;
  const Count smaller = std::min(two->size_1, two->size_2);
  const bool fits_grid = samples.n - smaller <= largest_exact_ks_group;
  Buffer<Count, 32> tie_ends;
  std::optional<SmallGroupKs> small_group;
  bool is_constant = false;
  std::move(samples.rows).consume(report.cancellation(), [&](auto rows) {
    two->compare(rows, report.cancellation(), [&](const TwoSampleRun& run) {
      if (fits_grid) tie_ends.emplace_back(run.below() + run.size());
    });
    is_constant = rows.front().key == rows.back().key;
    if (fits_grid || smaller > largest_small_ks_group) return;
    small_group.emplace(smaller, samples.n, two->largest_gap);
    for_each_tie(rows, [&](auto /*tie*/, Count before, Count size) {
      small_group->add_tie_end(before + size);
    });
  });
  report.set("statistic", two->ks());
  if (is_constant) return report.undefined("argument 1 is constant");
  report.set("method", fits_grid || small_group ? "exact" : "asymptotic");
  if (small_group) return report.set_p_value(small_group->tail(report.cancellation()));
  report.set_p_value(
      fits_grid ? ks_exact_tail(two->size_1, two->size_2, static_cast<Count>(two->largest_gap),
                                tie_ends.span(), report.cancellation())
                : kolmogorov_tail((square(two->ks()) * two->pairs() / samples.n).to_double()));
}

// H is n - 1 times the share of the ranks' variance that lies between the groups. In that form it
// needs no separate correction for ties.
void kruskal_test(Samples&& samples, Report& report) {
  report.declare("statistic df p_value log10_p method groups");
  const std::size_t groups = samples.labels.size();
  report.set("groups", groups);
  if (groups < 2) return report.undefined("fewer than 2 groups");
  std::move(samples.rows).consume(report.cancellation(), [&](auto rows) {
    Buffer<StoredInt128, 8> rank_sums;
    rank_sums.resize(samples.labels.id_limit());
    const RankSpread spread =
        rank(rows, samples.n, report.cancellation(), [&](auto tie, Count centred) {
          for (auto& row : tie) row.key = static_cast<std::uint64_t>(centred);
        });
    if (spread.squares.is_zero()) return report.undefined("argument 1 is constant");
    // In a loop of their own, the cache misses of many groups overlap.
    for (const auto& row : rows) {
      rank_sums[to_index(row.other)].value += Int128{static_cast<Count>(row.key)} * row.count;
    }
    ExactSum between;
    samples.labels.for_each([&](const auto& group) {
      between.add(square(Int128{rank_sums[samples.labels.id_of(group)].value}) / group.count);
    });
    const WideFloat h = (samples.n - 1) * between.total().rounded() / spread.squares.rounded();
    report.set("statistic", h);
    report.set("df", groups - 1);
    report.set("method", "asymptotic");
    report.set_p_value(chi_square_tail(h.to_double(), static_cast<double>(groups - 1)));
  });
}

}  // namespace covary
