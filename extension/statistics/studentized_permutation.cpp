#include "statistics/studentized_permutation.hpp"

#include <algorithm>
#include <cmath>

#include "numeric/distributions/distributions.hpp"
#include "numeric/distributions/sampler.hpp"

namespace covary {
namespace {

struct Range {
  std::span<const Stratum> values;
  Stratum summary;
};

Range summarise_range(std::span<const Stratum> values, Cancellation& cancellation) {
  cancellation.advance(values.size());
  const double origin = values[values.size() / 2].mean;
  double count = 0;
  double sum = 0;
  double squares = 0;
  for (const Stratum& value : values) {
    count += value.count;
    sum += value.count * (value.mean - origin);
    squares += value.count * (value.mean - origin) * (value.mean - origin);
  }
  return {values,
          {count, origin + sum / count, std::max(0.0, squares - sum * sum / count) / count}};
}

// The strata of both groups, measured from the mean of the largest.
struct Pool {
  Pool(std::span<const Stratum> a, std::span<const Stratum> b) : strata(a.begin(), a.end()) {
    for (const Stratum& stratum : a) count_a += stratum.count;
    for (const Stratum& stratum : b) {
      const auto equal = std::ranges::find_if(strata, [&](const Stratum& other) {
        return other.mean == stratum.mean && other.variance + stratum.variance == 0;
      });
      (equal != strata.end() ? *equal : strata.emplace_back(0, stratum.mean, stratum.variance))
          .count += stratum.count;
    }
    // The last takes the rows that remain, without a draw.
    std::swap(*std::ranges::max_element(strata, {}, &Stratum::count), strata.back());
    origin = strata.back().mean;
    for (Stratum& stratum : strata) {
      stratum.mean -= origin;
      count += stratum.count;
      sum += stratum.count * stratum.mean;
      squares += stratum.count * (stratum.mean * stratum.mean + stratum.variance);
    }
  }

  // Welch's t for a random assignment of the rows. It draws the smaller group.
  double draw_statistic(Sampler& sampler) const {
    const double size = std::min(count_a, count - count_a);
    double drawn_sum = 0;
    double drawn_squares = 0;
    double needed = size;
    double remaining = count;
    for (std::size_t i = 0; i < strata.size() && needed > 0; ++i) {
      const auto [n, mean, variance] = strata[i];
      const double k = sampler.draw_hypergeometric(n, needed, remaining);
      needed -= k;
      remaining -= n;
      const double deviation =
          variance > 0 && k > 0
              ? sampler.draw_normal() * std::sqrt(variance * k * (n - k) / (n - 1))
              : 0;
      drawn_sum += k * mean + deviation;
      drawn_squares += k * (mean * mean + variance) + 2 * mean * deviation;
    }
    const auto compute_variance = [](double n, double total, double total_squares) {
      const double variation = total_squares - total * total / n;
      return variation > 1e-14 * total_squares ? variation / n / (n - 1) : 0;
    };
    const double difference = drawn_sum / size - (sum - drawn_sum) / (count - size);
    const double variance =
        compute_variance(size, drawn_sum, drawn_squares) +
        compute_variance(count - size, sum - drawn_sum, squares - drawn_squares);
    return difference == 0 ? 0 : (size == count_a ? 1 : -1) * difference / std::sqrt(variance);
  }

  Vector<Stratum> strata;
  double origin = 0;
  double count_a = 0;
  double count = 0;
  double sum = 0;
  double squares = 0;
};

// Chernoff's exponent for the chance that an assignment gives a the sum that it has. It is the log
// likelihood ratio of a logistic regression of the group on the value, so any coefficients give a
// lower bound. A stratum counts as two values, at its mean ± its standard deviation.
double compute_tail_exponent(const Pool& pool, std::span<const Stratum> a) {
  constexpr int max_step_count = 200;
  const double share = pool.count_a / pool.count;
  double sum_a = 0;
  for (const Stratum& stratum : a) sum_a += stratum.count * (stratum.mean - pool.origin);
  struct Evaluation {
    double exponent;
    std::array<double, 2> step;
  };
  const auto evaluate = [&](std::array<double, 2> coefficients) {
    double exponent = coefficients[0] * pool.count_a + coefficients[1] * sum_a;
    std::array gradient{pool.count_a, sum_a};
    std::array<double, 3> information{};
    for (const auto [n, mean, variance] : pool.strata) {
      for (const double x : {mean - std::sqrt(variance), mean + std::sqrt(variance)}) {
        const double tilt = coefficients[0] + coefficients[1] * x;
        const double log_total = tilt > 30 ? tilt + std::log(share + (1 - share) * std::exp(-tilt))
                                           : std::log1p(share * std::expm1(tilt));
        const double p = share * std::exp(tilt - log_total);
        exponent -= n / 2 * log_total;
        gradient = {gradient[0] - n / 2 * p, gradient[1] - n / 2 * p * x};
        const double weight = n / 2 * p * (1 - p);
        information = {information[0] + weight, information[1] + weight * x,
                       information[2] + weight * x * x};
      }
    }
    const double determinant = information[0] * information[2] - information[1] * information[1];
    return Evaluation{
        exponent,
        {(information[2] * gradient[0] - information[1] * gradient[1]) / determinant,
         (information[0] * gradient[1] - information[1] * gradient[0]) / determinant}};
  };
  std::array<double, 2> best{};
  Evaluation at_best = evaluate(best);
  double length = 1;
  for (int steps = 0; steps < max_step_count && length > 1e-9; ++steps) {
    const std::array next{best[0] + length * at_best.step[0], best[1] + length * at_best.step[1]};
    const Evaluation at_next = evaluate(next);
    const double gain = at_next.exponent - at_best.exponent;
    length = gain > 0 ? std::min(1.0, 2 * length) : length / 4;
    if (gain > 0) std::tie(best, at_best) = std::pair(next, at_next);
    if (std::abs(gain) < 1e-4) break;
  }
  // No assignment is rarer than one in all.
  const double entropy = -pool.count * (share * std::log(share) + (1 - share) * std::log1p(-share));
  return std::min(at_best.exponent, entropy - std::log(8 * pool.count * share * (1 - share)) / 2);
}

}  // namespace

Vector<Stratum> create_strata(std::span<const Stratum> values, Cancellation& cancellation) {
  constexpr std::size_t max_stratum_count = 24;
  if (values.size() <= max_stratum_count) return {values.begin(), values.end()};
  // The mode stays exact, since a resample of nothing else, such as zeros, must tie with the data.
  const auto mode = static_cast<std::size_t>(std::ranges::max_element(values, {}, &Stratum::count) -
                                             values.begin());
  Vector<Range> ranges;
  for (const auto part : {values.first(mode), values.subspan(mode, 1), values.subspan(mode + 1)}) {
    if (!part.empty()) ranges.push_back(summarise_range(part, cancellation));
  }
  while (ranges.size() < max_stratum_count) {
    Range& widest = *std::ranges::max_element(ranges, {}, [](const Range& range) {
      return range.values.size() == 1 ? -1 : range.summary.count * range.summary.variance;
    });
    const auto part = widest.values;
    const auto split = std::clamp<std::size_t>(
        static_cast<std::size_t>(
            std::ranges::upper_bound(part, widest.summary.mean, {}, &Stratum::mean) - part.begin()),
        1, part.size() - 1);
    widest = summarise_range(part.first(split), cancellation);
    ranges.push_back(summarise_range(part.subspan(split), cancellation));
  }
  Vector<Stratum> strata;
  for (const Range& range : ranges) strata.push_back(range.summary);
  return strata;
}

StudentizedPermutation::StudentizedPermutation(std::span<const Stratum> a,
                                               std::span<const Stratum> b, double t,
                                               double welch_p_value, bool is_one_of_many,
                                               Cancellation& cancellation)
    : t_(t) {
  // Only a p-value near the usual thresholds needs the second, longer round.
  constexpr std::array<std::size_t, 2> resample_counts{1000, 10'000};
  constexpr double max_refined_p_value = 0.2;
  constexpr std::size_t min_resolved_tail = 10;
  const Pool pool(a, b);
  const double tolerance = 1e-7 * std::abs(t) + 1e-12;
  Sampler sampler;
  std::array<std::size_t, 2> tails{};
  for (const std::size_t count : resample_counts) {
    while (statistics_.size() + 1 < count / (is_one_of_many ? 5 : 1)) {
      cancellation.advance(8 * pool.strata.size());
      const double statistic = statistics_.emplace_back(pool.draw_statistic(sampler));
      tails[0] += statistic <= t + tolerance ? 1 : 0;
      tails[1] += statistic >= t - tolerance ? 1 : 0;
    }
    const std::size_t tail = std::ranges::min(tails);
    p_value_ = std::min(
        1.0, 2 * static_cast<double>(tail + 1) / static_cast<double>(statistics_.size() + 1));
    // Near the resolution and past it, both the skewness and the spreads must allow a smaller p.
    if (tail < min_resolved_tail) {
      const double bound = std::max(welch_p_value, 2 * std::exp(-compute_tail_exponent(pool, a)));
      p_value_ = std::min(p_value_, bound);
    }
    if (p_value_ > max_refined_p_value || p_value_ < 1e-5) break;
  }
  std::ranges::sort(statistics_);
}

// The interval of Pauly, Asendorf and Konietschke (2016), from the quantiles of the resampled t.
std::array<double, 2> StudentizedPermutation::compute_margins(double alpha,
                                                              double null_error_ratio) const {
  constexpr double min_tail_count = 4;
  const auto compute_z = [](double p) { return -normal_quantile(std::max(p, 1e-300) / 2); };
  const auto size = static_cast<double>(statistics_.size() + 1);
  const double resolved_alpha = std::max(alpha, 2 * min_tail_count / size);
  const auto index = static_cast<std::size_t>(resolved_alpha / 2 * size) - 1;
  const double z = compute_z(alpha);
  const double stretch = z / compute_z(resolved_alpha);
  std::array margins{stretch * statistics_[statistics_.size() - 1 - index],
                     -stretch * statistics_[index]};
  const bool is_significant = p_value_ < alpha;
  // A small group that happens to lack the rare large values understates its own variance.
  const double pooled_margin = z * null_error_ratio;
  for (double& margin : margins) {
    if (!std::isfinite(margin) || margin <= 0 || (!is_significant && margin < pooled_margin))
      margin = pooled_margin;
  }
  // Beyond the resolution the quantile may still disagree. Miettinen's (1976) interval cannot.
  double& towards_zero = margins[t_ > 0 ? 0 : 1];
  if ((towards_zero < std::abs(t_)) != is_significant)
    towards_zero = std::abs(t_) * z / std::max(compute_z(p_value_), z / 2);
  return margins;
}

}  // namespace covary
