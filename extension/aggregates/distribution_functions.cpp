#include "aggregates/distribution_functions.hpp"

#include <algorithm>

#include "aggregates/arguments.hpp"
#include "numeric/distributions/distributions.hpp"

namespace covary {
namespace {

using In = const DistributionFunction::Arguments&;
constexpr auto point = DistributionFunction::Takes::point;
constexpr auto probability = DistributionFunction::Takes::probability;

constexpr auto functions = std::to_array<DistributionFunction>({
    {"chi2_cdf", 2, point, [](In a) { return chi_square_probability(Side::lower, a[0], a[1]); }},
    {"chi2_sf", 2, point, [](In a) { return chi_square_probability(Side::upper, a[0], a[1]); }},
    {"chi2_quantile", 2, probability, [](In a) { return chi_square_quantile(a[0], a[1]); }},
    {"f_cdf", 3, point, [](In a) { return f_probability(Side::lower, a[0], a[1], a[2]); }},
    {"f_sf", 3, point, [](In a) { return f_probability(Side::upper, a[0], a[1], a[2]); }},
    {"f_quantile", 3, probability, [](In a) { return f_quantile(a[0], a[1], a[2]); }},
    {"t_cdf", 2, point, [](In a) { return t_probability(Side::lower, a[0], a[1]); }},
    {"t_sf", 2, point, [](In a) { return t_probability(Side::upper, a[0], a[1]); }},
    {"t_quantile", 2, probability, [](In a) { return t_quantile(a[0], a[1]); }},
    {"normal_cdf", 1, point, [](In a) { return normal_probability(Side::lower, a[0]); }},
    {"normal_sf", 1, point, [](In a) { return normal_probability(Side::upper, a[0]); }},
    {"normal_quantile", 1, probability, [](In a) { return normal_quantile(a[0]); }},
});

// Beyond these, Boost's iterations fail or take seconds.
constexpr double smallest_df = 0.1;
constexpr double largest_df = 1e16;
constexpr double largest_smaller_df = 1e9;

}  // namespace

std::span<const DistributionFunction> distribution_functions() { return functions; }

Scalar DistributionFunction::evaluate(std::span<const Cell> cells) const {
  Arguments values{};
  bool is_complete = true;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const int position = static_cast<int>(i) + 1;
    Number number;
    const Reading reading = read_number(cells[i], number);
    // A statistic can be infinite, and then has a probability like any other.
    if (reading == Reading::invalid && cells[i].type != Cell::Type::number) {
      refuse_argument(position, describe_bad_number(cells[i]));
    }
    const double value = values[i] = number.as_double();
    if (reading == Reading::missing) {
      is_complete = false;
    } else if (i > 0 && (value < smallest_df || value > largest_df)) {
      refuse_argument(position,
                      concat(describe(cells[i]), ", not degrees of freedom from 0.1 to 1e16"));
    } else if (i == 0 && takes == probability && (value < 0 || value > 1)) {
      refuse_argument(position, concat(describe(cells[i]), ", not a probability from 0 to 1"));
    }
  }
  if (std::min(values[1], values[2]) > largest_smaller_df) {
    throw InputError("both degrees of freedom are over the limit of 1e9");
  }
  return is_complete ? Scalar(formula(values)) : Scalar();
}

}  // namespace covary
