// Both integrals (Hartley 1942) are over the whole line, of smooth functions that fall off quickly,
// for which the trapezoid rule converges geometrically.
#include "numeric/distributions/studentized_range.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace covary {

namespace {

double share_below(double z) { return std::erfc(-z / std::numbers::sqrt2) / 2; }

// k ∫ φ(z) (Φ(z)^(k-1) - (Φ(z) - Φ(z - w))^(k-1)) dz, where z is the greatest mean, in a form in
// which nothing cancels.
double range_tail(double range, double k) {
  const double step = k < 10 ? 0.3 : k < 100 ? 0.2 : 0.125;
  const double first = std::max(-7.5, range / 2 - 7.5);
  double sum = 0;
  for (int i = 0; first + i * step < std::max(8.5, range / 2 + 6.5); ++i) {
    const double z = first + i * step;
    const double below = share_below(z);
    sum -= std::exp((k - 1) * std::log(below) - z * z / 2) *
           std::expm1((k - 1) * std::log1p(-share_below(z - range) / below));
  }
  return k * sum * step / std::sqrt(2 * std::numbers::pi);
}

}  // namespace

StudentizedRange::Piece StudentizedRange::fit_piece(std::size_t start) const {
  Piece coefficients{};
  for (std::size_t node = 0; node < piece_nodes; ++node) {
    const double angle = std::numbers::pi * (static_cast<double>(node) + 0.5) / piece_nodes;
    const double value =
        std::log(range_tail(static_cast<double>(start) + (1 + std::cos(angle)) / 2, means_));
    for (std::size_t j = 0; j < piece_nodes; ++j)
      coefficients[j] += 2 * value * std::cos(static_cast<double>(j) * angle) / piece_nodes;
  }
  return coefficients;
}

double StudentizedRange::log_range_tail(double range) {
  // So far out, hardly ever is more than one pair that far apart.
  if (range >= piece_count)
    return std::log(means_ * (means_ - 1) * share_below(-range / std::numbers::sqrt2));
  const auto start = static_cast<std::size_t>(range);
  std::optional<Piece>& known = pieces_[start];
  const Piece& piece = known ? *known : known.emplace(fit_piece(start));
  // Clenshaw's recurrence.
  const double x = 2 * (range - static_cast<double>(start)) - 1;
  double next = 0;
  double after = 0;
  for (std::size_t j = piece_nodes - 1; j > 0; --j) {
    const double own = 2 * x * next + (piece[j] - after);
    after = next;
    next = own;
  }
  return x * next - after + piece[0] / 2;
}

// Over t, the logarithm of the estimated standard error.
double StudentizedRange::tail(double q, double df) {
  if (!(q < 1e150)) return 0;
  const double step = std::min(0.5 / std::sqrt(df), 0.25 / (0.7 + std::log(means_)));
  const auto log_density = [=](double t) { return df * (t - std::expm1(2 * t) / 2); };
  // Outwards from near the peak.
  const auto integrate = [=](double peak, auto log_of) {
    double sum = 0;
    for (const int way : {-1, 1}) {
      for (int i = way > 0 ? 0 : 1;; ++i) {
        const double term = std::exp(log_of(peak + way * i * step));
        sum += term;
        if (!(term > 1e-13 * sum)) break;
      }
    }
    return sum;
  };
  const double weighted = integrate(-std::log1p(q * q / (2 * df)) / 2, [&](double t) {
    return log_density(t) + log_range_tail(q * std::exp(t));
  });
  return std::min(1.0, weighted / integrate(0, log_density));
}

// By secants, between logarithms. The steps are limited, since the tail is flat at one end.
double StudentizedRange::critical_value(double df) {
  const auto excess = [&](double log_q) { return std::log(tail(std::exp(log_q), df) / 0.05); };
  double x = std::log(2.8 + 0.55 * std::log(means_)) + 2 / df;
  double at_x = excess(x);
  double step = at_x > 0 ? 0.02 : -0.02;
  for (int turn = 0; turn < 60 && std::abs(step) > 1e-11; ++turn) {
    const double before = at_x;
    at_x = excess(x += step);
    step = at_x == before ? 0 : std::clamp(step * at_x / (before - at_x), -0.3, 0.3);
  }
  return std::exp(x + step);
}

}  // namespace covary
