#include "statistics/correlation.hpp"

#include <cmath>

namespace covary {
namespace {

WideFloat t_statistic(WideFloat r_over_residual, Count n) {
  return r_over_residual * sqrt(WideFloat(n - 2));
}

}  // namespace

bool report_both_vary(Count n, bool first_varies, bool second_varies, Report& report) {
  if (first_varies && second_varies) return true;
  if (n < 2) {
    report.undefined("fewer than 2 complete rows");
  } else {
    report.undefined(first_varies ? "argument 2 is constant" : "argument 1 is constant");
  }
  return false;
}

std::optional<double> Variation::r() const {
  if (first.is_zero() || second.is_zero()) return std::nullopt;
  return (joint.rounded() / sqrt(first.rounded() * second.rounded())).to_double();
}

bool Variation::report_r(Count n, Report& report) const {
  if (const auto value = r()) report.set("r", *value);
  return report_both_vary(n, !first.is_zero(), !second.is_zero(), report);
}

WideFloat Variation::r_over_residual() const {
  return joint.rounded() / sqrt((first * second - joint * joint).rounded());
}

void report_t_statistic(WideFloat r_over_residual, Count n, Report& report) {
  report.set("statistic", t_statistic(r_over_residual, n));
  report.set("df", n - 2);
}

Tail correlation_tail(WideFloat r_over_residual, Count n) {
  return two_sided_t_tail(t_statistic(r_over_residual, n), static_cast<double>(n - 2));
}

double correlation_p_value(WideFloat r, Count n) {
  return correlation_tail(r / sqrt((1 - r) * (1 + r)), n).p;
}

void pearson(const Moments& moments, Report& report) {
  report.declare("r r2 statistic df p_value log10_p ci_low ci_high");
  const Count n = moments.n;
  const Variation variation = variation_of(moments);
  if (!variation.report_r(n, report) || report.is_answered()) return;
  report.set("r2", square(variation.joint.rounded()) /
                       (variation.first.rounded() * variation.second.rounded()));
  if (n < 3) return;
  const WideFloat r_over_residual = variation.r_over_residual();
  report_t_statistic(r_over_residual, n, report);
  report.set_p_value(correlation_tail(r_over_residual, n));
  if (n < 4) return;
  // Fisher (1921): z = atanh(r) = asinh(r_over_residual) is about normal, of variance 1/(n - 3).
  const double z = std::asinh(r_over_residual.to_double());
  const double margin = normal_critical_value / std::sqrt(static_cast<double>(n - 3));
  report.set("ci_low", std::tanh(z - margin));
  report.set("ci_high", std::tanh(z + margin));
}

Correlation pearson_correlation(const Moments& moments) {
  const Variation variation = variation_of(moments);
  Correlation result{moments.n, variation.r(), {}};
  if (result.r && result.n > 2)
    result.p_value = correlation_tail(variation.r_over_residual(), result.n).p;
  return result;
}

void r_squared(const Moments& moments, Report& report) {
  report.declare("r2 tss rss ess rmse");
  const Count n = moments.n;
  if (n == 0) return report.undefined("fewer than 2 complete rows");
  const Exact n_tss = moments.first.scaled_variation(n);
  const Exact rss = moments.squared_differences();
  if (report_both_vary(n, !n_tss.is_zero(), true, report)) {
    report.set("r2", (n_tss - n * rss).rounded() / n_tss.rounded());
  }
  if (!report.is_full()) return;
  report.set("tss", n_tss.rounded() / n);
  report.set("rss", rss.rounded());
  report.set("rmse", sqrt(rss.rounded() / n));
  // Σ(ŷ - ȳ)² is the spread of ŷ about its own mean, plus n times the squared gap of the means.
  const Exact gap = moments.sum_of_differences();
  report.set("ess", (moments.second.scaled_variation(n) + gap * gap).rounded() / n);
}

}  // namespace covary
