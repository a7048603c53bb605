#include "statistics/sql_standard.hpp"

namespace covary {

void variance(const Univariate& column, Report& report) {
  const Count n = column.n;
  const bool of_sample = report.wants("var_samp") || report.wants("stddev_samp");
  const Count divisor = of_sample ? n - 1 : n;
  if (divisor < 1) return;
  const WideFloat value = column.x.scaled_variation(n).rounded() / (Int128{n} * divisor);
  report.set(of_sample ? "var_samp" : "var_pop", value);
  if (!report.is_answered()) report.set(of_sample ? "stddev_samp" : "stddev_pop", sqrt(value));
}

void regression_sums(const Moments& moments, Report& report) {
  const Count n = moments.n;
  const PowerSums& y = moments.first;
  const PowerSums& x = moments.second;
  if (n == 0) return;
  if (report.wants("avgx")) report.set("avgx", x.sum.total().rounded() / n);
  if (report.wants("avgy")) report.set("avgy", y.sum.total().rounded() / n);
  if (report.wants("sxx")) report.set("sxx", x.scaled_variation(n).rounded() / n);
  if (report.wants("syy")) report.set("syy", y.scaled_variation(n).rounded() / n);
  if (report.is_answered()) return;
  const WideFloat sxy = moments.scaled_covariation().rounded() / n;
  report.set("sxy", sxy);
  report.set("covar_pop", sxy / n);
  if (n > 1) report.set("covar_samp", sxy / (n - 1));
}

void regression_line(const Moments& moments, Report& report) {
  const PowerSums& y = moments.first;
  const PowerSums& x = moments.second;
  const WideFloat n_sxx = x.scaled_variation(moments.n).rounded();
  if (n_sxx.is_zero()) return;
  if (report.wants("intercept")) {
    // Cramer's rule on the normal equations. In ȳ - slope x̄ the rounded terms would cancel.
    const Exact numerator =
        y.sum.total() * x.squares.total() - x.sum.total() * moments.products.total();
    return report.set("intercept", numerator.rounded() / n_sxx);
  }
  const WideFloat n_sxy = moments.scaled_covariation().rounded();
  if (report.wants("slope")) return report.set("slope", n_sxy / n_sxx);
  const WideFloat n_syy = y.scaled_variation(moments.n).rounded();
  // The standard counts a constant y as perfectly fitted.
  report.set("r2", n_syy.is_zero() ? WideFloat(1) : square(n_sxy) / (n_sxx * n_syy));
}

}  // namespace covary
