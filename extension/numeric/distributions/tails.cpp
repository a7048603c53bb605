#include "numeric/distributions/tails.hpp"

#include <cmath>
#include <limits>
#include <numbers>

#include "numeric/distributions/distributions.hpp"
#include "numeric/distributions/far_tails.hpp"
#include "numeric/logarithms.hpp"

namespace covary {

Tail Tail::from_p(WideFloat p) {
  if (!(p < 1)) return {1, 0};
  return {p.to_double(), logarithm(p) * std::numbers::log10e};
}

Tail chi_square_tail(double statistic, double df) {
  const double p = chi_square_probability(Side::upper, statistic, df);
  if (p >= smallest_direct_p) return {p, std::log10(p)};
  return tail_from_log(log_gamma_tail(df / 2, statistic / 2));
}

Tail f_tail(WideFloat statistic, double df_numerator, double df_denominator) {
  if (statistic.is_infinite()) return {0, -std::numeric_limits<double>::infinity()};
  const double p = f_probability(Side::upper, statistic.to_double(), df_numerator, df_denominator);
  if (p >= smallest_direct_p) return {p, std::log10(p)};
  return tail_from_log(log_f_tail(statistic, df_numerator, df_denominator));
}

}  // namespace covary
