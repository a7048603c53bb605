#include "statistics/ratio_intervals.hpp"

#include <cmath>

#include "numeric/distributions/tails.hpp"

namespace covary {

// The roots of (a - R b)² = margin_a² + R² margin_b².
std::optional<double> compute_fieller_end(WideFloat a, WideFloat margin_a, WideFloat b,
                                          WideFloat margin_b, double sign) {
  const WideFloat leading = square(b) - square(margin_b);
  if (leading.is_zero() || leading.is_negative()) return std::nullopt;
  return ((a * b + sign * sqrt(square(a * margin_b) + leading * square(margin_a))) / leading)
      .to_double();
}

double compute_rate_ratio_end(Count events_a, Count n_a, Count events_b, Count n_b, double sign) {
  if (events_a == 0 && sign < 0) return 0;
  const auto x = static_cast<double>(events_a);
  const auto m = static_cast<double>(n_a);
  const auto y = static_cast<double>(events_b);
  const auto n = static_cast<double>(n_b);
  // It falls as the ratio rises. `rate` is b's most likely one, given the ratio.
  const auto compute_score = [&](double ratio) {
    const double linear = ratio * (m + y) + x + n;
    const double rate =
        2 * (x + y) /
        (linear + std::sqrt(std::max(0.0, linear * linear - 4 * ratio * (m + n) * (x + y))));
    const double variance =
        ratio * rate * (1 - ratio * rate) / m + ratio * ratio * rate * (1 - rate) / n;
    return (x / m - ratio * y / n) / std::sqrt(std::max(variance, 1e-300));
  };
  constexpr int bisection_count = 60;
  std::array<double, 2> log_bounds{-50, 50};
  for (int i = 0; i < bisection_count; ++i) {
    const double middle = (log_bounds[0] + log_bounds[1]) / 2;
    log_bounds[compute_score(std::exp(middle)) > -sign * normal_critical_value ? 0 : 1] = middle;
  }
  return std::exp(log_bounds[0]);
}

}  // namespace covary
