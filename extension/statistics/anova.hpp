// One-way analysis of variance.
#pragma once

#include "statistics/report.hpp"
#include "summaries/groups.hpp"

namespace covary {

// For two groups or more.
struct Anova {
  Anova(const Groups& summary, Cancellation& cancellation);

  WideFloat total() const { return between + within; }
  WideFloat ms_between() const { return between / df_between; }
  // The rest needs df_within > 0.
  WideFloat ms_within() const { return within / df_within; }
  WideFloat f() const { return ms_between() / ms_within(); }
  // Hays (1963). It is negative when F < 1, and is not clamped.
  WideFloat omega_squared() const {
    return (between - df_between * ms_within()) / (total() + ms_within());
  }
  Tail tail() const {
    return f_tail(f(), static_cast<double>(df_between), static_cast<double>(df_within));
  }

  Count df_between;
  Count df_within;
  WideFloat between;  // sums of squares
  WideFloat within;
};

void anova(const Groups& summary, Report& report);

// Welch's test, which does not assume equal variances.
void welch_anova(const Groups& summary, Report& report);

}  // namespace covary
