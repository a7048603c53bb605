#include "numeric/distributions/distributions.hpp"

#include <bit>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <boost/math/tools/toms748_solve.hpp>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numeric>

#include "numeric/boost_policy.hpp"
#include "numeric/distributions/far_tails.hpp"

namespace covary {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
// Boost's chi-square loses digits as df grows, and throws at about 1e12.
constexpr double largest_direct_chi_square_df = 2e6;
// In doubles, the error of the incomplete beta function grows with df. Extended is slower.
constexpr double largest_df_in_doubles = 1e4;

Extended log_of(Extended p) {
  using std::log;
  return log(p);
}

Side opposite(Side side) { return side == Side::lower ? Side::upper : Side::lower; }

template <class Real>
double incomplete_beta(Side side, Real a, Real b, Real x) {
  return static_cast<double>(side == Side::lower ? boost::math::ibeta(a, b, x, BoostPolicy())
                                                 : boost::math::ibetac(a, b, x, BoostPolicy()));
}

// P(F < x) = I_y(df_numerator / 2, df_denominator / 2), from whichever of y and 1 - y is smaller.
template <class Real>
double f_probability_in(Side side, Real x, Real df_numerator, Real df_denominator) {
  const Real scaled = x * df_numerator;
  const Real total = scaled + df_denominator;
  return scaled < df_denominator
             ? incomplete_beta(side, df_numerator / 2, df_denominator / 2, scaled / total)
             : incomplete_beta(opposite(side), df_denominator / 2, df_numerator / 2,
                               df_denominator / total);
}

// The x >= 0 at which a test first holds, by bisection on the bits. Beyond the doubles it is 0 or
// infinity.
template <class Test>
double first_where(Test holds) {
  std::int64_t low = 0;
  auto high = std::bit_cast<std::int64_t>(infinity);
  while (high - low > 1) {
    const std::int64_t middle = std::midpoint(low, high);
    (holds(std::bit_cast<double>(middle)) ? high : low) = middle;
  }
  return low == 0 ? 0 : std::bit_cast<double>(high);
}

// Whether P(F > statistic) is at least a p that is too small for Boost.
bool f_tail_reaches(double p, WideFloat statistic, double df_numerator, double df_denominator) {
  return f_probability(Side::upper, statistic.to_double(), df_numerator, df_denominator) >=
             smallest_direct_p ||
         log_f_tail(statistic, df_numerator, df_denominator) >= log_of(p);
}

}  // namespace

double chi_square_probability(Side side, double x, double df) {
  if (x <= 0 || x == infinity) return (x <= 0) == (side == Side::upper) ? 1 : 0;
  if (df > largest_direct_chi_square_df) {
    return gamma_probability_for_large_shape(side, df / 2, x / 2);
  }
  return side == Side::lower ? boost::math::gamma_p(df / 2, x / 2, BoostPolicy())
                             : boost::math::gamma_q(df / 2, x / 2, BoostPolicy());
}

double f_probability(Side side, double x, double df_numerator, double df_denominator) {
  if (x <= 0) return side == Side::upper ? 1 : 0;
  return df_numerator + df_denominator <= largest_df_in_doubles && x > 1e-290 && x < 1e300
             ? f_probability_in<double>(side, x, df_numerator, df_denominator)
             : f_probability_in<Extended>(side, x, df_numerator, df_denominator);
}

double t_probability(Side side, double x, double df) {
  // t² follows F on 1 and df. Extended holds the square of any double.
  const auto wide = static_cast<Extended>(x);
  const double beyond =
      (std::abs(x) < 1e150 ? f_probability(Side::upper, x * x, 1, df)
                           : f_probability_in<Extended>(Side::upper, wide * wide, 1, df)) /
      2;
  return (x > 0) == (side == Side::upper) ? beyond : 1 - beyond;
}

double normal_probability(Side side, double x) {
  return boost::math::cdf(boost::math::normal_distribution<double, BoostPolicy>(),
                          side == Side::lower ? x : -x);
}

double chi_square_quantile(double p, double df) {
  if (p == 0 || p == 1) return p == 0 ? 0 : infinity;
  if (df <= largest_direct_chi_square_df) {
    if (p < smallest_direct_p) {
      return first_where([=](double x) {
        return x >= df || log_gamma_lower_tail(df / 2, WideFloat(x) / 2) >= log_of(p);
      });
    }
    return 2 * boost::math::gamma_p_inv(df / 2, p, BoostPolicy());
  }
  // The Cornish-Fisher expansion. Here the first term left out is under 1e-12 of the result.
  const double z = normal_quantile(p);
  const double zz = z * z;
  const double deviation = std::sqrt(2 * df);
  return df + z * deviation + 2 * (zz - 1) / 3 + z * (zz - 7) / (9 * deviation) -
         (6 * zz * zz + 14 * zz - 32) / (405 * df) +
         z * (9 * zz * zz + 256 * zz - 433) / (4860 * df * deviation);
}

// Boost's own inverse fails to converge for small p, so this finds the root of the probability.
double f_quantile(double p, double df_numerator, double df_denominator) {
  if (p == 0 || p == 1) return p == 0 ? 0 : infinity;
  if (p < smallest_direct_p) {
    return first_where([=](double x) {
      // NOLINTNEXTLINE(readability-suspicious-call-argument): 1 / F has its df swapped
      return f_tail_reaches(p, 1 / WideFloat(x), df_denominator, df_numerator);
    });
  }
  const auto excess_at = [=](double x) {
    return p < 0.5 ? f_probability(Side::lower, x, df_numerator, df_denominator) / p - 1
                   : 1 - f_probability(Side::upper, x, df_numerator, df_denominator) / (1 - p);
  };
  // Bisection on the bits, working outwards from 1, until the ends are a factor of 2 apart.
  constexpr std::int64_t doubling = std::int64_t{1} << 52;
  constexpr auto one = std::bit_cast<std::int64_t>(1.0);
  struct End {
    double x() const { return std::bit_cast<double>(bits); }
    std::int64_t bits;
    double excess;
  };
  End low{0, -1};
  End high{std::bit_cast<std::int64_t>(infinity), 1};
  // Far out in a tail, and at the ends of the doubles, it goes on: interpolation would not help.
  const auto suits_interpolation = [&] {
    return high.bits - low.bits <= doubling && low.x() > 1e-100 && high.x() < 1e100 &&
           high.excess - low.excess < 1e3;
  };
  for (std::int64_t reach = 0; !suits_interpolation();
       reach = 2 * std::min(reach, one / 2) + doubling) {
    if (high.bits - low.bits == 1) return low.bits == 0 ? 0 : high.x();
    End middle{one + std::clamp(std::midpoint(low.bits, high.bits) - one, -reach, reach), 0};
    middle.excess = excess_at(middle.x());
    (middle.excess >= 0 ? high : low) = middle;
  }
  boost::uintmax_t most_steps = 300;  // it halves the interval at least every fourth step
  const auto [from, to] = boost::math::tools::toms748_solve(
      excess_at, low.x(), high.x(), low.excess, high.excess,
      boost::math::tools::eps_tolerance<double>(), most_steps, BoostPolicy());
  return std::midpoint(from, to);
}

double t_quantile(double p, double df) {
  if (p == 0 || p == 1) return p == 0 ? -infinity : infinity;
  if (p < smallest_direct_p) {
    return -first_where(
        [=](double x) { return !f_tail_reaches(2 * p, square(WideFloat(x)), 1, df); });
  }
  using boost::math::students_t_distribution;
  if (df <= largest_df_in_doubles && p > 1e-20) {
    return quantile(students_t_distribution<double, BoostPolicy>(df), p);
  }
  return static_cast<double>(quantile(students_t_distribution<Extended, BoostPolicy>(df), p));
}

double normal_quantile(double p) {
  return boost::math::quantile(boost::math::normal_distribution<double, BoostPolicy>(), p) + 0.0;
}

}  // namespace covary
