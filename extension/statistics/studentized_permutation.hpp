// The studentized permutation test of two means (Janssen 1997). It is exact for groups from one
// distribution however skewed, and holds in large samples if only the means are equal.
#pragma once

#include <array>
#include <span>

#include "base/failure.hpp"
#include "base/memory.hpp"

namespace covary {

// Neighbouring values of one group. A resample takes their sum as normal, so its cost does not
// depend on the number of rows.
struct Stratum {
  double count;
  double mean;
  double variance = 0;
};

// From a group's distinct values in ascending order. A few of them, or an outlier, stay exact.
Vector<Stratum> create_strata(std::span<const Stratum> values, Cancellation& cancellation);

class StudentizedPermutation {
 public:
  // `t` is Welch's statistic of a against b, and `welch_p_value` its usual p-value. With
  // `is_one_of_many`, it takes a fifth of the resamples.
  StudentizedPermutation(std::span<const Stratum> a, std::span<const Stratum> b, double t,
                         double welch_p_value, bool is_one_of_many, Cancellation& cancellation);

  // Twice the smaller tail.
  double get_p_value() const { return p_value_; }
  // The distances from the difference of means to the low and the high end of its interval, in
  // standard errors. The interval excludes 0 exactly if the p-value is under `alpha`.
  // `null_error_ratio` is the standard error from the pooled values, over Welch's.
  std::array<double, 2> compute_margins(double alpha, double null_error_ratio) const;

 private:
  double t_;
  double p_value_ = 1;
  Vector<double> statistics_;  // of the resamples, ascending
};

}  // namespace covary
