#include "numeric/distributions/sampler.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "numeric/distributions/distributions.hpp"

namespace covary {

double Sampler::draw_normal() {
  constexpr std::size_t size = 2048;
  static const std::array<double, size> quantiles = [] {
    std::array<double, size> table{};
    for (std::size_t i = 0; i < size / 2; ++i)
      table[size - 1 - i] = -(table[i] = normal_quantile((static_cast<double>(i) + 0.5) / size));
    return table;
  }();
  return quantiles[draw_bits() % size];
}

double Sampler::draw_hypergeometric(double marked_count, double drawn_count, double total_count) {
  constexpr double max_sequential_count = 8;
  constexpr double min_normal_variance = 9;
  const auto [smaller, larger] = std::minmax(marked_count, drawn_count);
  if (larger >= total_count) return smaller;
  if (smaller <= max_sequential_count) {
    double count = 0;
    for (int i = 0; i < smaller; ++i)
      count += static_cast<double>(draw_uniform() * (total_count - i) < larger - count);
    return count;
  }
  const double p = smaller / total_count;
  const double q = larger / total_count;
  const double variance = smaller * q * (1 - p) * (total_count - larger) / (total_count - 1);
  if (variance < min_normal_variance) return invert_hypergeometric(smaller, larger, total_count);
  // Cornish and Fisher's expansion. Rounding adds a variance of 1/12.
  const double z = draw_normal();
  const double count = smaller * q + z * std::sqrt(variance - 1.0 / 12) +
                       (1 - 2 * p) * (1 - 2 * q) * (z * z - 1) / 6;
  return std::clamp(std::floor(count + 0.5), std::max(0.0, smaller - (total_count - larger)),
                    smaller);
}

// The probabilities are found relative to the mode's, so no factorial of a large count is needed.
double Sampler::invert_hypergeometric(double marked_count, double drawn_count, double total_count) {
  constexpr std::size_t reach = 24;
  constexpr double min_weight = 1e-6;
  const double others = total_count - marked_count - drawn_count;
  const double mode =
      std::clamp(std::floor((marked_count + 1) / (total_count + 2) * (drawn_count + 1)),
                 std::max(0.0, -others), marked_count);
  std::array<double, 2 * reach + 1> weights;
  std::size_t low = reach;
  std::size_t high = reach;
  double total = weights[reach] = 1;
  for (; high < 2 * reach && weights[high] > min_weight; ++high) {
    const double k = mode + static_cast<double>(high - reach);
    total += weights[high + 1] =
        weights[high] * ((marked_count - k) * (drawn_count - k) / ((k + 1) * (others + k + 1)));
  }
  for (; low > 0 && weights[low] > min_weight; --low) {
    const double k = mode - static_cast<double>(reach - low);
    total += weights[low - 1] =
        weights[low] * (k * (others + k) / ((marked_count - k + 1) * (drawn_count - k + 1)));
  }
  double rest = draw_uniform() * total;
  for (; low <= high; ++low) {
    rest -= weights[low];
    if (rest < 0) return mode + (static_cast<double>(low) - reach);
  }
  return mode;
}

}  // namespace covary
