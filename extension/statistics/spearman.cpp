#include "statistics/spearman.hpp"

#include "statistics/correlation.hpp"
#include "statistics/exact_tails.hpp"
#include "statistics/ranks.hpp"

namespace covary {
namespace {

// Leaves each row holding its two centred ranks.
template <class Row>
Variation rank_both(std::span<Row> rows, Count n, Cancellation& cancellation) {
  const auto first = rank(rows, n, cancellation, [](std::span<Row> tie, Count centred) {
    for (Row& row : tie) row.key = std::exchange(row.other, static_cast<std::uint64_t>(centred));
  });
  RankProducts<Row> joint;
  const auto second = rank(rows, n, cancellation, [&](std::span<Row> tie, Count centred) {
    for (Row& row : tie) {
      row.key = static_cast<std::uint64_t>(centred);
      joint.add(static_cast<Count>(row.other), centred, row.count);
    }
  });
  return {first.squares, second.squares, joint.total()};
}

template <class Row>
Tail exact_tail(std::span<Row> ranked) {
  Buffer<int, largest_exact_spearman_n> a;
  Buffer<int, largest_exact_spearman_n> b;
  for (const Row& row : ranked) {
    for (Count copy = 0; copy < row.count; ++copy) {
      a.emplace_back(static_cast<int>(row.key));
      b.emplace_back(static_cast<int>(row.other));
    }
  }
  return spearman_exact_tail(a.span(), b.span());
}

}  // namespace

void spearman(Pairs&& pairs, Report& report) {
  report.declare("r statistic df p_value log10_p method");
  const Count n = pairs.n;
  std::move(pairs.rows).consume(report.cancellation(), [&](auto rows) {
    const Variation variation = rank_both(rows, n, report.cancellation());
    if (!variation.report_r(n, report) || report.is_answered()) return;
    const WideFloat r_over_residual = variation.r_over_residual();
    if (n > 2) report_t_statistic(r_over_residual, n, report);
    const bool is_exact = n <= largest_exact_spearman_n;
    report.set("method", is_exact ? "exact" : "t");
    report.set_p_value(is_exact ? exact_tail(rows) : correlation_tail(r_over_residual, n));
  });
}

Variation compute_rank_variation(Pairs&& pairs, Cancellation& cancellation) {
  Variation variation;
  std::move(pairs.rows).consume(cancellation, [&, n = pairs.n](auto rows) {
    variation = rank_both(rows, n, cancellation);
  });
  return variation;
}

Correlation exact_spearman_correlation(Pairs&& pairs, Cancellation& cancellation) {
  Correlation result{pairs.n, {}, {}};
  std::move(pairs.rows).consume(cancellation, [&](auto rows) {
    result.r = rank_both(rows, result.n, cancellation).r();
    if (result.r) result.p_value = exact_tail(rows).p;
  });
  return result;
}

}  // namespace covary
