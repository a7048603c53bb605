// t tests of a difference between two means.
#pragma once

#include "statistics/report.hpp"
#include "summaries/groups.hpp"
#include "summaries/moments.hpp"

namespace covary {

// The variance of a group's mean. It needs two rows.
struct ErrorOfMean {
  ErrorOfMean(WideFloat variation, Count n)
      : variance(variation / (Int128{n} * (n - 1))), df(n - 1) {}

  WideFloat variance;
  Count df;
};

// The standard error of a difference of means, with the df of Welch (1947) and Satterthwaite.
struct WelchError {
  WelchError(const ErrorOfMean& a, const ErrorOfMean& b)
      : value(sqrt(a.variance + b.variance)),
        df((square(a.variance + b.variance) /
            (square(a.variance) / a.df + square(b.variance) / b.df))
               .to_double()) {}

  WideFloat value;
  double df;
};

void t_test(const Groups& summary, Report& report);
void paired_t_test(const Moments& moments, Report& report);

}  // namespace covary
