// Tails where Boost.Math has no answer: below the smallest double, and at enormous df.
#pragma once

#include "numeric/distributions/distributions.hpp"
#include "numeric/distributions/tails.hpp"
#include "numeric/extended.hpp"

namespace covary {

// Below this, Boost's intermediate values can underflow and take digits with them.
inline constexpr double smallest_direct_p = 1e-200;

Tail tail_from_log(Extended log_p);

// ln Q(a, x), the regularised upper incomplete gamma function, for x far above a.
Extended log_gamma_tail(double a, double x);

// ln P(a, x), its complement, for x far below a.
Extended log_gamma_lower_tail(double a, WideFloat x);

// P(a, x) or Q(a, x), for a of a million or more and a positive, finite x.
double gamma_probability_for_large_shape(Side side, double a, double x);

// ln P(F > statistic), for a statistic far above 1.
Extended log_f_tail(WideFloat statistic, double df_numerator, double df_denominator);

}  // namespace covary
