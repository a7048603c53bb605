// Pearson's correlation, and the R² of a prediction.
#pragma once

#include "statistics/report.hpp"
#include "summaries/moments.hpp"

namespace covary {

struct Correlation {
  Count n = 0;
  std::optional<double> r;
  std::optional<double> p_value;  // where it does not follow from r and n
};

void pearson(const Moments& moments, Report& report);
Correlation pearson_correlation(const Moments& moments);

// The first column is the actual value, the second the prediction.
void r_squared(const Moments& moments, Report& report);

// Unless both columns vary, says why there is no result and returns false.
bool report_both_vary(Count n, bool first_varies, bool second_varies, Report& report);

// Sums of squares and products about the means, all times the same positive factor.
struct Variation {
  // None if either column is constant.
  std::optional<double> r() const;
  // Sets "r", or says why there is none and returns false.
  bool report_r(Count n, Report& report) const;
  // r / sqrt(1 - r²), in which nothing cancels however close r is to ±1.
  WideFloat r_over_residual() const;

  Exact first;
  Exact second;
  Exact joint;
};

inline Variation variation_of(const Moments& moments) {
  return {moments.first.scaled_variation(moments.n), moments.second.scaled_variation(moments.n),
          moments.scaled_covariation()};
}

// The t test that r is 0, for n > 2: its "statistic" and "df", and its tail.
void report_t_statistic(WideFloat r_over_residual, Count n, Report& report);
Tail correlation_tail(WideFloat r_over_residual, Count n);
// The same test, from an r that is already rounded.
double correlation_p_value(WideFloat r, Count n);

}  // namespace covary
