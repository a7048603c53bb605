#include "statistics/t_tests.hpp"

#include "numeric/distributions/distributions.hpp"
#include "statistics/two_labels.hpp"

namespace covary {
namespace {

// With no spread at all, t is infinite and the interval a point, whatever df is.
void report_t_test(WideFloat difference, WideFloat standard_error, double df, Report& report) {
  const WideFloat t = difference / standard_error;
  report.set("statistic", t);
  report.set_p_value(two_sided_t_tail(t, df));
  if (report.is_answered()) return;
  const WideFloat margin =
      standard_error.is_zero() ? WideFloat() : standard_error * t_critical_value(df);
  report.set("ci_low", difference - margin);
  report.set("ci_high", difference + margin);
}

void report_pooled(const Groups::Group& a, const Groups::Group& b, WideFloat difference,
                   WideFloat variation, Report& report) {
  const Count df = a.count + b.count - 2;
  if (df == 0) return;
  const WideFloat cohens_d = difference / sqrt(variation / df);
  const WideFloat t = cohens_d * sqrt(WideFloat(Int128{a.count} * b.count) / (a.count + b.count));
  report.set("cohens_d", cohens_d);
  report.set("pooled_statistic", t);
  report.set("pooled_df", df);
  report.set("pooled_p_value", two_sided_t_tail(t, static_cast<double>(df)).p);
}

}  // namespace

void t_test(const Groups& summary, Report& report) {
  report.declare(
      "statistic df p_value log10_p mean_1 mean_2 mean_difference ci_low ci_high cohens_d "
      "pooled_statistic pooled_df pooled_p_value");
  const auto ids = report_two_groups(summary.groups, "welch_anova_test", report);
  if (!ids) return;
  const Groups::Group& a = summary.groups[(*ids)[0]];
  const Groups::Group& b = summary.groups[(*ids)[1]];
  const WideFloat difference = Groups::mean_difference(a, b);
  const WideFloat variation_a = Groups::variation(a);
  const WideFloat variation_b = Groups::variation(b);
  const WideFloat variation = variation_a + variation_b;
  if (report.is_full()) {
    report.set("mean_1", Groups::mean(a));
    report.set("mean_2", Groups::mean(b));
    report.set("mean_difference", difference);
  }
  if (variation.is_zero() && difference.is_zero()) {
    return report.undefined("argument 1 is constant");
  }
  if (report.is_full()) report_pooled(a, b, difference, variation, report);
  if (a.count < 2 || b.count < 2) return report.undefined("a group has only one row");

  const WelchError error({variation_a, a.count}, {variation_b, b.count});
  if (!error.value.is_zero()) report.set("df", error.df);
  report_t_test(difference, error.value, error.df, report);
}

void paired_t_test(const Moments& moments, Report& report) {
  report.declare("statistic df p_value log10_p mean_difference ci_low ci_high");
  const Count n = moments.n;
  const Exact sum = moments.sum_of_differences();
  const WideFloat difference = sum.rounded() / n;
  if (n > 0) report.set("mean_difference", difference);
  if (n < 2) return report.undefined("fewer than 2 complete rows");
  const Exact squares = moments.squared_differences();
  if (squares.is_zero()) return report.undefined("the arguments are equal in every row");
  report.set("df", n - 1);
  report_t_test(difference, sqrt((n * squares - sum * sum).rounded() / (n - 1)) / n,
                static_cast<double>(n - 1), report);
}

}  // namespace covary
