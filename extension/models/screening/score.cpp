#include "models/screening/score.hpp"

#include "kernels/sorted_sums.hpp"
#include "kernels/standardised.hpp"
#include "models/screening/cuts.hpp"
#include "statistics/anova.hpp"
#include "statistics/chi_square.hpp"
#include "statistics/permutation.hpp"
#include "summaries/held_rows.hpp"

namespace covary {
namespace {

Moments moments_with_number(const Column& column, const Column& target,
                            Cancellation& cancellation) {
  Moments moments;
  for_each_index(column.size(), cancellation, [&](std::size_t row) {
    if (!column.is_missing(row))
      moments.add(column.number(row), target.number(row), column.get_count(row));
  });
  return moments;
}

// `explained` is the share of the ranks' variance that the target explains.
void test_trend(const SortedColumn& values, const RankPowers& ranks, Leverages target,
                double explained, ScoredColumn& score) {
  if (values.distinct_values() <= 2) return;  // the test on the levels is the same test
  const auto n = static_cast<Count>(values.size());
  score.trend_p_value = Shuffled(Leverages::of_number(ranks.kurtosis(n)), target, n)
                            .tail(static_cast<double>(n) * explained)
                            .p;
}

// Heavy rows at the extremes make the ranks' covariance with the event vary more than the target's
// effective size allows for.
double design_effect_on_ranks(const SortedColumn& values, const Target& target, double total) {
  double below = 0;
  double expected = 0;
  double actual = 0;
  values.for_each_run([&](SortedColumn::Run run) {
    double sum = 0;
    double squares = 0;
    for (const SingleRow& value : values.get_rows(run)) {
      const Id row = SortedColumn::get_row(value);
      sum += target.effective_weights[row];
      squares += target.effective_weights[row] * target.effective_weights.get_unit_weight(row);
    }
    const double rank = below + (sum - total) / 2;
    expected += sum * rank * rank;
    actual += squares * rank * rank;
    below += sum;
  });
  return expected > 0 ? actual / expected : 1;
}

void relate_with_weights(const SortedColumn& values, const Target& target, ScoredColumn& score) {
  const Roc roc(target.runs_of(values), values.cancellation());
  if (roc.all.events == 0 || roc.all.non_events == 0) return;
  score.auc = roc.auc;
  score.ks = roc.ks;
  const Outcomes sizes = roc.all.rounded();
  if (values.distinct_values() <= 2 || sizes.events == 0 || sizes.non_events == 0) return;
  score.trend_p_value = Shuffled(Leverages::of_number(roc.rank_kurtosis),
                                 Leverages::of_flag(sizes.events, sizes.total()), sizes.total())
                            .tail(roc.all.total() * roc.rank_r2 /
                                  design_effect_on_ranks(values, target, roc.all.total()))
                            .p;
}

// The trend's test is Mann and Whitney's.
void relate_to_event(const SortedColumn& values, const Target& target, ScoredColumn& score) {
  if (target.weights.are_sampling()) return relate_with_weights(values, target, score);
  const auto n = static_cast<Count>(values.size());
  Count events = 0;
  for (const SingleRow& value : values.rows())
    events += SortedColumn::tag_of(value) * values.get_count(value);
  TwoSamples two{{events, n - events}};
  if (two.pairs() == 0) return;
  RankPowers ranks;
  if (values.column().has_counts()) {
    Vector<CountedRow> rows;
    for (const SingleRow& value : values.rows())
      rows.push_back({value.key, SortedColumn::tag_of(value), values.get_count(value)});
    two.compare_sorted(
        std::span(rows), [](const CountedRow& row) { return row.other; }, values.cancellation(),
        [&](const TwoSampleRun& run) {
          ranks.add(centred_rank(run.below(), run.size(), n), run.size());
        });
  } else {
    two.compare_sorted(values.rows(), SortedColumn::tag_of, values.cancellation(),
                       [&](const TwoSampleRun& run) {
                         ranks.add_small(centred_rank(run.below(), run.size(), n), run.size());
                       });
  }
  score.auc = two.auc().to_double();
  score.ks = two.ks().to_double();
  // The flag's two centred ranks are n apart, and the events' ranks add up to 2 U - pairs.
  score.spearman =
      Variation{ranks.squares(), n * Exact(two.pairs()), n * Exact(two.net_wins())}.r();
  if (const auto r = score.spearman)
    test_trend(values, ranks, Leverages::of_flag(events, n), *r * *r, score);
}

// Kruskal and Wallis's.
void relate_to_labels(const SortedColumn& values, const Target& target, ScoredColumn& score) {
  const auto n = static_cast<Count>(values.size());
  Vector<std::pair<Count, Int128>> classes(
      target.coding.levels);  // rows, and the sum of their ranks
  values.for_each_run([&](SortedColumn::Run run) {
    const Count rank =
        centred_rank(static_cast<Count>(run.start), static_cast<Count>(run.end - run.start), n);
    for (const SingleRow& value : values.get_rows(run)) {
      classes[SortedColumn::tag_of(value)].first += values.get_count(value);
      classes[SortedColumn::tag_of(value)].second += Int128{rank} * values.get_count(value);
    }
  });
  Leverages labels;
  WideFloat between;
  for (const auto& [rows, rank_sum] : classes) {
    labels.add_level(rows, n);
    between = between + square(rank_sum) / rows;
  }
  const RankPowers& ranks = score.ranks.powers();
  if (labels.dimensions == 0) return;
  test_trend(values, ranks, labels, (between / ranks.squares().rounded()).to_double(), score);
}

// Spearman's.
void relate_to_numbers(const SortedColumn& values, const RankedTarget& target, ScoredColumn& score,
                       Cancellation& cancellation) {
  score.spearman = ColumnRanks::join(score.ranks, target.ranks, cancellation).variation.r();
  const auto of_target = Leverages::of_number(target.ranks.powers().kurtosis(target.ranks.size()));
  if (const auto r = score.spearman) {
    test_trend(values, score.ranks.powers(), of_target, *r * *r, score);
  }
}

// Returns whether the table is sparse.
bool test_by_chi_square(const Contingency& table, ScoredColumn& score, Cancellation& cancellation) {
  const ChiSquare test(table, cancellation);
  const double statistic = test.statistic.to_double();
  score.cramers_v = test.cramers_v();
  if (!score.iv) score.strength = test.corrected_v();
  score.determines_target = table.cells.size() == table.columns.size();

  // Cochran's rule for trusting the textbook's tail.
  const ExpectedCounts expected(table, cancellation);
  const std::uint64_t cells = std::uint64_t{table.rows.size()} * table.columns.size();
  const bool is_sparse = 5 * expected.below_5 > cells || expected.least < 1;
  score.test = {"chi2", statistic, table.df(),
                is_sparse ? sparse_table_tail(table, statistic, cancellation) : test.tail()};
  if (is_sparse) {
    score.appraisal.notes.add(DiagnosticCode::sparse_table, expected.below_5, cells);
  }
  return is_sparse;
}

void weigh(const Target& target, ScoredColumn& score, Cancellation& cancellation) {
  score.bins.count_outcomes(target);
  const WideFloat total = total_information(score.bins.effective, target.effective, cancellation);
  score.iv = total.to_double();
  score.strength =
      information_beyond_chance(total, score.bins.effective, target.effective, cancellation)
          .to_double();
}

// Weighted counts are rounded to judge whether the table is sparse, and for its test if it is.
void test_event(const Target& target, ScoredColumn& score, Cancellation& cancellation) {
  Batched<Contingency> counts;
  EffectiveOutcomes all;
  for (Id level = 0; level < score.bins.levels(); ++level) all += score.bins.for_tests(level);
  double statistic = 0;
  Count df = -1;
  bool is_pure = true;
  for (Id level = 0; level < score.bins.levels(); ++level) {
    cancellation.advance(16);
    const EffectiveOutcomes each = score.bins.for_tests(level);
    if (each.total() == 0) continue;
    const auto [events, non_events] = each.rounded();
    if (non_events > 0) counts.add(non_events, Label::integer(0), Label::integer(level));
    if (events > 0) counts.add(events, Label::integer(1), Label::integer(level));
    const double gap = each.events * all.non_events - each.non_events * all.events;
    statistic += gap * gap / (each.total() * all.events * all.non_events);
    ++df;
    is_pure = is_pure && (each.events == 0 || each.non_events == 0);
  }
  const Contingency& table = counts.finished();
  if (table.rows.size() < 2 || table.columns.size() < 2) return;
  const bool is_sparse = test_by_chi_square(table, score, cancellation);
  if (!target.weights.are_sampling() || !score.test) return;
  score.cramers_v.reset();
  score.determines_target = is_pure;
  score.test = {"chi2", statistic, df,
                is_sparse ? score.test->tail : chi_square_tail(statistic, static_cast<double>(df))};
}

Vector<Univariate> sum_by_level(const Column& values, const Coding& coding,
                                Cancellation& cancellation) {
  Vector<Univariate> levels(coding.levels);
  for_each_index(coding.codes.size(), cancellation, [&](std::size_t row) {
    levels[coding.codes[row]].add(values.number(row), values.get_count(row));
  });
  return levels;
}

Groups groups_of(std::span<const Univariate> levels, double least_rows,
                 Cancellation& cancellation) {
  Groups groups;
  for (Id id = 0; id < levels.size(); ++id) {
    cancellation.advance(16);
    if (static_cast<double>(levels[id].n) < least_rows) continue;
    groups.add_group(Label::integer(id), levels[id].n).add(levels[id].x);
  }
  return groups;
}

// None where F will do. It assumes a variance of at most twice the mean, which the chance of an
// outlier in a small level can far exceed.
std::optional<Tail> long_tailed_tail(const Groups& groups, const Anova& test, double kurtosis) {
  const Shuffled shuffled(Leverages::of_labels(groups.groups, groups.n),
                          Leverages::of_number(kurtosis), groups.n);
  if (shuffled.variance <= 2.2 * shuffled.mean) return std::nullopt;
  return larger(test.tail(), shuffled.tail((groups.n * test.between / test.total()).to_double()));
}

// Bins can hide nearly all of a skewed relation, which a straight line shows. Blanks get a mean of
// their own. `total` is the target's sum of squares.
void weigh_line(const RankedTarget& ranked, WideFloat total, ScoredColumn& score,
                Cancellation& cancellation) {
  const Column& column = *score.column;
  if (!column.holds_numbers() || column.has_infinity()) return;
  const Moments moments = moments_with_number(column, ranked.target.column, cancellation);
  const Variation variation = variation_of(moments);
  score.pearson = variation.r();
  if (!score.pearson || moments.n < 3 || !score.strength || !score.test) return;
  const double r2 = *score.pearson * *score.pearson;
  const auto n = static_cast<double>(moments.n);
  const double share = (variation.second.rounded() / moments.n / total).to_double();
  const double line = std::min(share, 1.0) * (1 - (1 - r2) * (n - 1) / (n - 2));
  const bool is_hidden = line > 2 * *score.strength;
  score.strength = std::max(*score.strength, line);
  if (!is_hidden) return;
  // The line's test counts ten times over, since it is a second look (Bonferroni).
  const Shuffled shuffled(Leverages::of_number(Standardised(column).kurtosis()),
                          Leverages::of_number(ranked.kurtosis), moments.n);
  const Tail tail =
      larger(correlation_tail(variation.r_over_residual(), moments.n), shuffled.tail(n * r2));
  if (tail.log10_p + 1 > std::min(score.test->tail.log10_p, std::log10(0.05))) return;
  score.test = {"line",
                square(variation.r_over_residual()).to_double() * (n - 2),
                1,
                {10 * tail.p, tail.log10_p + 1}};
}

void test_by_anova(const RankedTarget& ranked, ScoredColumn& score, Cancellation& cancellation) {
  const double kurtosis = ranked.kurtosis;
  const Vector<Univariate> levels =
      sum_by_level(ranked.target.column, score.bins.coding, cancellation);
  const Groups all = groups_of(levels, 0, cancellation);
  const Anova test(all, cancellation);
  if (test.df_within == 0) {
    return score.appraisal.notes.add(DiagnosticCode::single_row_levels);
  }
  score.strength = test.omega_squared().to_double();
  score.determines_target = test.within.is_zero();
  auto tail = long_tailed_tail(all, test, kurtosis);
  if (tail) {
    score.appraisal.notes.add(DiagnosticCode::long_tailed_target);
    const Groups large = groups_of(levels, std::max(2.0, kurtosis), cancellation);
    if (large.n < all.n && large.groups.size() > 1) {
      const Anova of_large(large, cancellation);
      // Half, since outliers in tiny levels make p of all levels somewhat too small.
      tail =
          either(*tail, long_tailed_tail(large, of_large, kurtosis).value_or(of_large.tail()), 0.5);
      // They can also hide what the large levels explain.
      if (tail->p < 0.05)
        score.strength =
            std::max(*score.strength,
                     (of_large.omega_squared() * of_large.total() / test.total()).to_double());
    }
  }
  score.test = {"anova", test.f().to_double(), test.df_between, tail ? *tail : test.tail()};
  weigh_line(ranked, test.total(), score, cancellation);
}

// Whether the events are all the values in one range, or all those outside one.
bool is_split_by_range(const SortedColumn& values) {
  int changes = 0;
  const std::span<const SingleRow> rows = values.rows();
  for (std::size_t i = 1; i < rows.size(); ++i) {
    if (SortedColumn::tag_of(rows[i]) == SortedColumn::tag_of(rows[i - 1])) continue;
    if (rows[i].key == rows[i - 1].key || ++changes > 2) return false;
  }
  return changes > 0;
}

// Unbinned figures speak for the column if its blanks are few, or all have one outcome.
bool blanks_hide_little(const ScoredColumn& score) {
  const auto& outcomes = score.bins.outcomes;
  return 20 * score.missing <= score.n ||
         (!outcomes.empty() && std::min(outcomes.back().events, outcomes.back().non_events) == 0);
}

// As amounts recovered do, which only a loan that has failed can have.
bool has_large_level_of_events(const ScoredColumn& score) {
  Outcomes all;
  for (const auto [events, others] : score.bins.outcomes) all += {events, others};
  const double log_rate = std::log(as_effective(all).event_rate(1));
  Count certain = 0;
  for (const auto [events, others] : score.bins.outcomes)
    certain += others == 0 && static_cast<double>(events) * log_rate < std::log(1e-9) ? events : 0;
  return certain > 0 && 10 * certain >= all.events;
}

// The share of the association that remains if all values that are present are one level.
double compute_missing_share(const Target& target, const ScoredColumn& score,
                             Cancellation& cancellation) {
  const Column& column = *score.column;
  if (target.type == Target::Type::event) {
    const EffectiveOutcomes missing = score.bins.effective.back();
    const std::array sides{missing, target.effective - missing};
    return total_information(sides, target.effective, cancellation).to_double() /
           score.iv.value_or(1);
  }
  Coding sides{Vector<Id>(column.size()), 2};
  for (std::size_t row = 0; row < column.size(); ++row)
    sides.codes[row] = column.is_missing(row) ? 1 : 0;
  if (target.type == Target::Type::labels) {
    const Contingency table = cross(target.coding, sides, column.counts(), cancellation);
    return ChiSquare(table, cancellation).statistic.to_double() /
           part_of(score.test, &Score::Test::statistic).value_or(1);
  }
  const Anova test(groups_of(sum_by_level(target.column, sides, cancellation), 0, cancellation),
                   cancellation);
  return test.omega_squared().to_double() / score.strength.value_or(1);
}

void look_for_leak(const SortedColumn* values, ScoredColumn& score) {
  double order = 0;
  if (values != nullptr && blanks_hide_little(score)) {
    order = std::abs(score.auc ? 2 * *score.auc - 1 : score.spearman.value_or(0));
    if (score.auc && is_split_by_range(*values)) order = 1;
    // The column may be significant by its blanks alone, and its few values in order by chance.
    if (score.column->missing() > 0 && values->size() < 100) order = 0;
  }
  // In a few rows, chance alone can do it.
  const bool is_significant = score.test && score.test->tail.p < 0.001;
  score.determines_target = is_significant && (score.determines_target || order > 1 - 1e-15);
  const bool is_close = order > 0.995 || (score.iv ? score.cramers_v : score.strength) > 0.98;
  if (score.determines_target) {
    score.warnings.add(DiagnosticCode::probable_leak);
  } else if (is_significant && is_close) {
    score.warnings.add(DiagnosticCode::possible_leak);
  } else if (has_large_level_of_events(score)) {
    score.warnings.add(DiagnosticCode::level_of_only_events);
  }
  score.appraisal.notes.add(score.warnings);
}

}  // namespace

RankedTarget::RankedTarget(const Target& outcome, Cancellation& cancellation) : target(outcome) {
  if (target.weights.are_sampling() && target.type != Target::Type::event) {
    throw InputError("weight needs an event, but the target has ", target.distinct_values,
                     " values; say which is the event with event");
  }
  if (target.type != Target::Type::numbers) return;
  ranks = ColumnRanks(SortedColumn(target.column, {}, cancellation));
  kurtosis = Standardised(target.column).kurtosis();
}

ScoredColumn::ScoredColumn(const RankedTarget& ranked, const Column& predictor,
                           const SortedColumn* values, std::size_t most_bins,
                           Cancellation& cancellation)
    : column(&predictor) {
  const Target& target = ranked.target;
  name = predictor.name();
  n = predictor.count_observations();
  missing = predictor.missing();
  appraisal = values != nullptr ? appraise(*values) : appraise(predictor);
  if (!appraisal.is_usable()) {
    appraisal.notes.add(target.notes);
    return;
  }
  bins =
      values != nullptr ? BinTable(*values, choose_cuts(*values, most_bins)) : BinTable(predictor);
  levels = bins.levels();
  if (values != nullptr && target.type != Target::Type::event) ranks = ColumnRanks(*values);
  switch (target.type) {
    case Target::Type::event:
      if (values != nullptr) relate_to_event(*values, target, *this);
      weigh(target, *this, cancellation);
      test_event(target, *this, cancellation);
      break;
    case Target::Type::labels:
      if (values != nullptr) relate_to_labels(*values, target, *this);
      test_by_chi_square(cross(target.coding, bins.coding, predictor.counts(), cancellation), *this,
                         cancellation);
      break;
    case Target::Type::numbers:
      if (values != nullptr) relate_to_numbers(*values, ranked, *this, cancellation);
      test_by_anova(ranked, *this, cancellation);
  }
  look_for_leak(values, *this);
  appraisal.notes.add(target.notes);
}

void ScoredColumn::check_missing_values(const Target& target, Cancellation& cancellation) {
  constexpr double max_p_value = 0.01;
  if (missing > 0 && missing < n && test && test->tail.p < max_p_value && strength > 0 &&
      compute_missing_share(target, *this, cancellation) > 0.5)
    appraisal.notes.add(DiagnosticCode::strength_from_missing);
}

void ScoredColumn::add_pearson(const SortedColumn& values, const Target& target) {
  if (auc && !target.weights.are_sampling() && !values.column().has_infinity())
    pearson = variation_of(moments_with_flag(values)).r();
}

}  // namespace covary
