// The report of a least-squares fit.
#pragma once

#include "statistics/least_squares.hpp"
#include "statistics/report.hpp"

namespace covary {

void ols(const CrossProducts& sums, Report& report);

// Each is absent where it is undefined.
struct TermTest {
  // It takes longer than the rest, so it is computed on request.
  std::optional<double> compute_p_value() const;

  std::optional<double> estimate, std_error, t;
  WideFloat wide_estimate, wide_std_error;
  Count df = 0;
};
TermTest test_term(const Fit& fit, std::size_t term);

std::optional<double> r_squared_of(const Fit& fit);
std::optional<double> compute_adjusted_r_squared(const Fit& fit);

}  // namespace covary
