// Probabilities and quantiles of the chi-square, F, t and normal distributions.
#pragma once

namespace covary {

enum class Side { lower, upper };

// x may be infinite, p is in [0, 1], and df is positive.
double chi_square_probability(Side side, double x, double df);
double f_probability(Side side, double x, double df_numerator, double df_denominator);
double t_probability(Side side, double x, double df);
double normal_probability(Side side, double x);

double chi_square_quantile(double p, double df);
double f_quantile(double p, double df_numerator, double df_denominator);
double t_quantile(double p, double df);
double normal_quantile(double p);

// Half the width of a 95% interval, in standard errors.
inline double t_critical_value(double df) { return t_quantile(0.975, df); }

}  // namespace covary
