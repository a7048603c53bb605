// Upper tail probabilities of the distributions that test statistics follow.
#pragma once

#include "numeric/wide_float.hpp"

namespace covary {

// The logarithm stays finite and accurate where p itself underflows.
struct Tail {
  double p;
  double log10_p;

  static Tail from_p(WideFloat p);  // capped at 1
};

// The 97.5% point of the normal distribution, for 95% intervals.
inline constexpr double normal_critical_value = 1.959963984540054;

// For standard errors, whose squares cannot overflow. std::hypot would need glibc 2.35.
inline double add_in_quadrature(double a, double b) { return std::sqrt(a * a + b * b); }

Tail chi_square_tail(double statistic, double df);

// The statistic is wide because F can exceed every double while its p-value has a logarithm.
Tail f_tail(WideFloat statistic, double df_numerator, double df_denominator);

inline Tail two_sided_t_tail(WideFloat t, double df) { return f_tail(square(t), 1, df); }

inline Tail two_sided_normal_tail(WideFloat z) { return chi_square_tail(square(z).to_double(), 1); }

}  // namespace covary
