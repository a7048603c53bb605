#include "numeric/distributions/far_tails.hpp"

#include <boost/math/constants/constants.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <boost/math/tools/fraction.hpp>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

#include "numeric/boost_policy.hpp"
#include "numeric/logarithms.hpp"

namespace covary {
namespace {

using Real = Extended;
using std::ldexp;
using std::log;

Real two_pi() { return boost::math::constants::two_pi<Real>(); }

// first + a(1) / (b(1) + a(2) / (b(2) + ...)), where terms(k) is the pair a(k), b(k).
template <class Terms>
Real continued_fraction(Real first, Terms terms) {
  struct Generator {
    using result_type = std::pair<Real, Real>;
    result_type operator()() { return terms(k += 1); }
    Terms terms;
    Real k = 0;
  } generator{terms};
  boost::uintmax_t max_terms = 10'000;  // this far out, a few dozen do
  return first + boost::math::tools::continued_fraction_a(
                     generator, std::numeric_limits<Real>::epsilon(), max_terms);
}

Real to_extended(WideFloat value) {
  const Real size = ldexp(static_cast<Real>(value.mantissa()), value.exponent());
  return value.is_negative() ? -size : size;
}

// ln Γ(z) less Stirling's approximation (z - ½) ln z - z + ½ ln 2π.
Real stirling_error(Real z) {
  if (z < 50) {
    return boost::math::lgamma(z, BoostPolicy()) - ((z - 0.5) * log(z) - z + log(two_pi()) / 2);
  }
  const Real w = 1 / (z * z);  // DLMF 5.11.1
  return (Real{1} / 12 - w * (Real{1} / 360 - w * (Real{1} / 1260 - w / 1680))) / z;
}

double gamma_deficit(WideFloat a, WideFloat x) { return log_deficit(x / a, (x - a) / a); }

}  // namespace

Tail tail_from_log(Extended log_p) {
  using std::exp;
  return {static_cast<double>(exp(log_p)),
          static_cast<double>(log_p * boost::math::constants::log10_e<Extended>())};
}

// Legendre's continued fraction (DLMF 8.9.2, even part), times x^a e^-x / Γ(a). That factor is
// written around x = a, so that its large terms cancel on paper.
Real log_gamma_tail(double a, double x) {
  const Real log_factor = -a * gamma_deficit(a, x) + log(a / two_pi()) / 2 - stirling_error(a);
  const Real fraction = continued_fraction(
      x - a + 1, [=](Real k) { return std::pair(k * (a - k), x - a + 1 + 2 * k); });
  return log_factor - log(fraction);
}

// The series of DLMF 8.7.1, times the same factor.
Real log_gamma_lower_tail(double a, WideFloat x) {
  const Real log_factor = -a * gamma_deficit(a, x) + log(a / two_pi()) / 2 - stirling_error(a);
  const Real plain_x = to_extended(x);
  Real sum = 0;
  Real term = Real{1} / a;
  for (int k = 1; sum + term > sum; ++k) {
    sum += term;
    term *= plain_x / (a + k);
  }
  return log_factor + log(sum);
}

// Temme's uniform expansion (DLMF 8.12.4 and 8.12.8), with c0 and c1 as series in η. Where
// |η| > 0.1 the series do not matter: the factor before them is below e^-5000.
double gamma_probability_for_large_shape(Side side, double a, double x) {
  const double sign = side == Side::upper ? 1 : -1;
  const double deficit = gamma_deficit(a, x);
  const double eta = std::copysign(std::sqrt(2 * deficit), x - a);
  if (std::abs(eta) > 0.1) return sign * eta < 0 ? 1 : 0;
  const double c0 =
      -1.0 / 3 + eta * (1.0 / 12 + eta * (-2.0 / 135 + eta * (1.0 / 864 + eta / 2835)));
  const double c1 = -1.0 / 540 - eta / 288;
  return std::erfc(sign * eta * std::sqrt(a / 2)) / 2 +
         sign * std::exp(-a * deficit) / std::sqrt(2 * std::numbers::pi * a) * (c0 + c1 / a);
}

// The tail is the incomplete beta function I_x(a, b). This is the continued fraction of DiDonato
// and Morris (1992), which takes y = 1 - x as well, times x^a y^b / B(a, b) written around the
// mean x0 = a / (a + b).
Real log_f_tail(WideFloat statistic, double df_numerator, double df_denominator) {
  const Real a = df_denominator / 2;
  const Real b = df_numerator / 2;
  const WideFloat scale = statistic * df_numerator + df_denominator;
  const WideFloat x_over_mean = (WideFloat(df_numerator) + df_denominator) / scale;
  const WideFloat excess = (statistic - 1) / scale;
  const Real log_factor = -a * log_deficit(x_over_mean, -excess * df_numerator) -
                          b * log_deficit(statistic * x_over_mean, excess * df_denominator) +
                          log(a * b / (two_pi() * (a + b))) / 2 + stirling_error(a + b) -
                          stirling_error(a) - stirling_error(b);

  const Real x = to_extended(df_denominator / scale);
  const Real y = to_extended(statistic * df_numerator / scale);
  const Real lambda = a * y - b * x;
  const Real fraction = continued_fraction(a * (lambda + 1) / (a + 1), [=](Real k) {
    const Real odd = a + 2 * k - 1;
    return std::pair((a + k - 1) * (a + b + k - 1) * k * (b - k) * x * x / (odd * odd),
                     k + k * (b - k) * x / odd + (a + k) * (lambda + 1 + k * (1 + y)) / (odd + 2));
  });
  return log_factor - log(fraction);
}

}  // namespace covary
