#include "models/association/comparisons.hpp"

#include "numeric/distributions/distributions.hpp"
#include "statistics/ratio_intervals.hpp"
#include "statistics/two_by_two.hpp"

namespace covary {
namespace {

using Level = LevelMeans::Level;

constexpr double alpha = 0.05;

WideFloat compute_variation(const Level& level) {
  return level.variance.value_or(0) * (Int128{level.n} * (level.n - 1));
}

// By Pearson's chi-square, at 1%.
bool have_unequal_missing_shares(const Level& a, const Level& b) {
  constexpr double critical_value = 6.635;
  if (a.missing_count + b.missing_count == 0) return false;
  const Count total_a = a.n + a.missing_count;
  const Count total_b = b.n + b.missing_count;
  const WideFloat statistic =
      square(Int128{a.missing_count} * b.n - Int128{b.missing_count} * a.n) * (total_a + total_b) /
      (Int128{total_a} * total_b) / (Int128{a.n + b.n} * (a.missing_count + b.missing_count));
  return statistic.to_double() > critical_value;
}

}  // namespace

Comparisons::Comparisons(const Dataset& data, ComparisonPlan plan,
                         std::shared_ptr<RangeDistributions> ranges, Cancellation& cancellation,
                         Cancellation& later)
    : plan_(std::move(plan)),
      ranges_(std::move(ranges)),
      later_(later),
      means_(data, plan_.measure == ComparisonPlan::Measure::ranks, cancellation) {
  plan_.diagnostics.add(means_.diagnostics);
  const Vector<Level>& levels = means_.get_levels();
  const auto control = static_cast<Id>(
      std::ranges::find_if(levels,
                           [&](const Level& level) {
                             return plan_.control && Label(level.label) == Label(*plan_.control);
                           }) -
      levels.begin());
  if (plan_.control && control == levels.size())
    throw UndefinedResultError("no row with a value has the control, ", describe(*plan_.control));
  for (Id a = 0; a < levels.size(); ++a) {
    cancellation.advance(64);
    tested_level_count_ += levels[a].variance ? 1U : 0U;
    if (plan_.control && a != control) pairs_.push_back({a, control});
    for (Id b = a + 1; !plan_.control && b < levels.size(); ++b) pairs_.push_back({a, b});
  }
  test_ = data.weights.are_sampling()                       ? Test::design_based
          : plan_.measure == ComparisonPlan::Measure::ranks ? Test::dunn
          : plan_.event                                     ? Test::fisher
          : !plan_.control && tested_level_count_ > 2       ? Test::games_howell
                                                            : Test::welch;
  // At 0.1, the first term of Edgeworth's expansion moves each tail of t from 2.5% by a third. That
  // term grows as z³ in the far tails that many pairs need.
  max_skewness_ = 0.1 * std::pow(normal_critical_value /
                                     -normal_quantile(alpha / 2 / static_cast<double>(size())),
                                 3);
  for (std::size_t i = 0; i < size() && levels[0].strata.empty(); ++i) {
    cancellation.advance(16);
    if (is_skewed((*this)[i])) means_.create_strata(data, cancellation);
  }
  if (test_ == Test::games_howell) return;
  PValues p_values(size());
  for (std::size_t i = 0; i < size(); ++i) {
    cancellation.advance(1024);
    p_values[i] = compute_unadjusted_p_value((*this)[i], cancellation);
  }
  adjusted_ = holm_adjusted(std::move(p_values), cancellation);
}

std::optional<Comparisons::Error> Comparisons::compute_error(const Pair& pair) const {
  const Level& a = pair.get_level(0);
  const Level& b = pair.get_level(1);
  if (!a.variance || !b.variance || (a.variance->is_zero() && b.variance->is_zero()))
    return std::nullopt;
  const WideFloat value = sqrt(*a.variance + *b.variance);
  if (test_ == Test::dunn) return Error{value, {}};
  if (test_ == Test::design_based) return Error{value, static_cast<double>(a.df + b.df)};
  return Error{value, WelchError({compute_variation(a), a.n}, {compute_variation(b), b.n}).df};
}

// Whether the difference of means is too skewed for t. Each level's skewness is of its own
// standardised values, so neither an effect nor unequal spreads can pass for skewness.
bool Comparisons::is_skewed(const Pair& pair) const {
  const Level& a = pair.get_level(0);
  const Level& b = pair.get_level(1);
  if ((test_ != Test::welch && test_ != Test::games_howell) || !a.variance || !b.variance)
    return false;
  const auto n_a = static_cast<double>(a.n);
  const auto n_b = static_cast<double>(b.n);
  const double n = (a.skewness ? n_a : 0) + (b.skewness ? n_b : 0);
  if (n == 0) return false;
  const double skewness = std::abs(n_a * a.skewness.value_or(0) + n_b * b.skewness.value_or(0)) / n;
  const bool is_beyond_chance = skewness > 2.5 * std::sqrt(6 / n);
  return is_beyond_chance &&
         skewness * std::abs(1 / n_a - 1 / n_b) / std::sqrt(1 / n_a + 1 / n_b) > max_skewness_;
}

const StudentizedPermutation& Comparisons::permute(const Pair& pair, const Error& error,
                                                   Cancellation& cancellation) {
  constexpr std::size_t max_precise_pair_count = 50;
  if (last_permutation_ && last_permutation_->first == pair.index) return last_permutation_->second;
  const WideFloat t = pair.compute_difference() / error.value;
  return last_permutation_
      .emplace(pair.index,
               StudentizedPermutation(pair.get_level(0).strata, pair.get_level(1).strata,
                                      t.to_double(), two_sided_t_tail(t, error.df.value_or(1)).p,
                                      size() > max_precise_pair_count, cancellation))
      .second;
}

std::optional<double> Comparisons::compute_unadjusted_p_value(const Pair& pair,
                                                              Cancellation& cancellation) {
  const Level& a = pair.get_level(0);
  const Level& b = pair.get_level(1);
  if (test_ == Test::fisher)
    return fisher_exact_tail(a.event_count, a.n - a.event_count, b.event_count, b.n - b.event_count)
        .p;
  const std::optional<Error> error = compute_error(pair);
  if (!error) return std::nullopt;
  if (is_skewed(pair)) return permute(pair, *error, cancellation).get_p_value();
  const WideFloat t = pair.compute_difference() / error->value;
  return (error->df ? two_sided_t_tail(t, *error->df) : two_sided_normal_tail(t)).p;
}

double Comparisons::compute_margin(const Pair& pair, const Error& error, double sign) {
  const std::size_t end = sign < 0 ? 0 : 1;
  if (last_margins_ && last_margins_->first == pair.index) return last_margins_->second[end];
  const double critical_value = !error.df ? normal_critical_value
                                : test_ == Test::games_howell
                                    ? get_range().critical_value(*error.df) / std::numbers::sqrt2
                                    : t_critical_value(*error.df);
  std::array margins{critical_value, critical_value};
  if (is_skewed(pair)) {
    const StudentizedPermutation& permutation = permute(pair, error, later_);
    // The level at which this pair's adjusted p-value is 0.05.
    const double p = permutation.get_p_value();
    const double adjusted = test_ == Test::welch ? adjusted_[pair.index].value_or(1) : 1;
    const double level = test_ == Test::games_howell
                             ? two_sided_t_tail(critical_value, error.df.value_or(1)).p
                         : p > 0 && adjusted < 1 ? alpha * p / adjusted
                                                 : alpha / static_cast<double>(size());
    const Level& a = pair.get_level(0);
    const Level& b = pair.get_level(1);
    const WideFloat pooled = (compute_variation(a) + compute_variation(b)) / (Int128{a.n} * b.n);
    margins = permutation.compute_margins(level, (sqrt(pooled) / error.value).to_double());
  }
  return last_margins_.emplace(pair.index, margins).second[end];
}

// Games and Howell (1976) refer √2 times Welch's t to the studentized range.
std::optional<double> Comparisons::Pair::compute_p_value() const {
  if (all.test_ != Test::games_howell) return all.adjusted_[index];
  const std::optional<Error> error = all.compute_error(*this);
  if (!error) return std::nullopt;
  const double df = error->df.value_or(1);
  double t = (abs(compute_difference()) / error->value).to_double();
  if (all.is_skewed(*this)) {  // the t that has the permutation test's p-value
    const double p = all.permute(*this, *error, all.later_).get_p_value();
    if (p < 1e-100) return p * static_cast<double>(all.size());
    t = std::abs(t_quantile(p / 2, df));
  }
  return all.get_range().tail(std::numbers::sqrt2 * t, df);
}

std::optional<double> Comparisons::Pair::compute_interval_end(double sign) const {
  const Level& a = get_level(0);
  const Level& b = get_level(1);
  if (all.test_ == Test::fisher)
    return rate_difference_interval(a.event_count, a.n, b.event_count, b.n)[sign < 0 ? 0 : 1];
  const std::optional<Error> error = all.compute_error(*this);
  if (!error) return std::nullopt;
  return (compute_difference() + error->value * (sign * all.compute_margin(*this, *error, sign)))
      .to_double();
}

std::optional<double> Comparisons::Pair::compute_lift() const {
  const WideFloat base = abs(get_level(1).mean);
  if (base.is_zero() || all.plan_.measure == ComparisonPlan::Measure::ranks) return std::nullopt;
  return (compute_difference() / base).to_double();
}

std::optional<double> Comparisons::Pair::compute_lift_end(double sign) const {
  const Level& a = get_level(0);
  const Level& b = get_level(1);
  if (!compute_lift()) return std::nullopt;
  if (all.test_ == Test::fisher)
    return compute_rate_ratio_end(a.event_count, a.n, b.event_count, b.n, sign) - 1;
  const std::optional<Error> error = all.compute_error(*this);
  if (!error) return std::nullopt;
  const double margin = all.compute_margin(*this, *error, sign);
  std::array margins{sqrt(a.variance.value_or(0)) * margin, sqrt(b.variance.value_or(0)) * margin};
  // A permutation's margin is wider than t's because of the smaller level alone.
  if (all.is_skewed(*this) && margin > normal_critical_value) {
    const std::size_t larger = a.n > b.n ? 0 : 1;
    margins[larger] = margins[larger] * (normal_critical_value / margin);
    margins[1 - larger] = sqrt(square(error->value * margin) - square(margins[larger]));
  }
  // The lift is (a - b) / |b|.
  const auto ratio = compute_fieller_end(a.mean, margins[0], abs(b.mean), margins[1], sign);
  return ratio ? std::optional(*ratio - (b.mean.is_negative() ? -1 : 1)) : std::nullopt;
}

// With two means, Games and Howell's test is Welch's.
const char* Comparisons::Pair::get_method() const {
  if (all.test_ == Test::fisher) return "Fisher, Holm";
  if (all.test_ == Test::dunn) return "Dunn, Holm";
  if (all.test_ == Test::design_based) return "design-based t, Holm";
  if (all.plan_.control) return all.is_skewed(*this) ? "permutation, Holm" : "Welch, Holm";
  return all.is_skewed(*this) ? "permutation, Games-Howell" : "Games-Howell";
}

Diagnostics Comparisons::Pair::get_diagnostics() const {
  constexpr Count min_reliable_row_count = 6;  // the usual advice for these tests
  const Level& a = get_level(0);
  const Level& b = get_level(1);
  Diagnostics diagnostics;
  if (have_unequal_missing_shares(a, b)) {
    const auto compute_percent = [](const Level& level) {
      return to_digits(100 * static_cast<double>(level.missing_count) /
                           static_cast<double>(level.n + level.missing_count),
                       3);
    };
    diagnostics.add(DiagnosticCode::unequal_missing_shares, compute_percent(a), compute_percent(b));
  }
  if (all.test_ != Test::fisher && !all.compute_error(*this)) {
    diagnostics.add(a.variance && b.variance ? Diagnostic(DiagnosticCode::constant_levels)
                                             : Diagnostic(DiagnosticCode::level_of_one_row));
  } else if (all.test_ != Test::fisher && std::min(a.n, b.n) < min_reliable_row_count) {
    diagnostics.add(DiagnosticCode::small_level);
  }
  diagnostics.add(all.plan_.diagnostics);
  return diagnostics;
}

}  // namespace covary
