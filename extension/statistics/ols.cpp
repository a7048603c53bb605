#include "statistics/ols.hpp"

namespace covary {
namespace {

void report_terms(const Fit& fit, Report& report) {
  FigureList estimates;
  FigureList errors;
  FigureList t_values;
  FigureList p_values;
  for (std::size_t term = 0; term < fit.terms.size(); ++term) {
    const TermTest test = test_term(fit, term);
    estimates.push_back(to_figure(test.estimate));
    errors.push_back(to_figure(test.std_error));
    t_values.push_back(to_figure(test.t));
    p_values.push_back(to_figure(test.compute_p_value()));
  }
  report.set("coefficients", Figure{std::move(estimates)});
  report.set("std_errors", Figure{std::move(errors)});
  report.set("t_values", Figure{std::move(t_values)});
  report.set("p_values", Figure{std::move(p_values)});
}

String list_reasons(const Fit& fit) {
  String reasons;
  const auto add = [&](std::string_view reason) {
    reasons += concat(reasons.empty() ? "" : "; ", reason);
  };
  for (std::size_t term = 1; term < fit.terms.size(); ++term) {
    if (!fit.terms[term]) {
      add(concat("x", term, " (argument ", term + 1,
                 ") is constant or repeats earlier predictors"));
    }
  }
  if (fit.df_residual == 0) add("there are no more rows than coefficients");
  if (fit.tss.is_zero()) add("argument 1 is constant");
  return reasons;
}

}  // namespace

TermTest test_term(const Fit& fit, std::size_t term) {
  TermTest test;
  const auto& fitted = fit.terms[term];
  if (!fitted) return test;
  test.wide_estimate = fitted->estimate;
  test.estimate = test.wide_estimate.to_double();
  if (fit.df_residual == 0) return test;
  test.wide_std_error = sqrt(fitted->variance_factor * fit.rss / fit.df_residual);
  test.std_error = test.wide_std_error.to_double();
  if (test.wide_estimate.is_zero() && test.wide_std_error.is_zero()) return test;
  test.t = (test.wide_estimate / test.wide_std_error).to_double();
  test.df = fit.df_residual;
  return test;
}

std::optional<double> TermTest::compute_p_value() const {
  if (!t) return std::nullopt;
  return two_sided_t_tail(wide_estimate / wide_std_error, static_cast<double>(df)).p;
}

std::optional<double> r_squared_of(const Fit& fit) {
  if (fit.tss.is_zero()) return std::nullopt;
  return (fit.ess / fit.tss).to_double();
}

std::optional<double> compute_adjusted_r_squared(const Fit& fit) {
  if (fit.tss.is_zero() || fit.df_residual == 0) return std::nullopt;
  return ((fit.ess - fit.df_model * (fit.rss / fit.df_residual)) / fit.tss).to_double();
}

void ols(const CrossProducts& sums, Report& report) {
  report.declare(
      "coefficients std_errors t_values p_values tss ess rss r2 adjusted_r2 residual_sd statistic "
      "df_model df_residual p_value log10_p");
  if (sums.n == 0) return report.undefined("there are no complete rows");
  const Fit fit = fit_least_squares(sums, report.cancellation());
  if (const String reasons = list_reasons(fit); !reasons.empty()) report.undefined(reasons);
  report_terms(fit, report);
  report.set("tss", fit.tss);
  report.set("ess", fit.ess);
  report.set("rss", fit.rss);
  report.set("r2", to_figure(r_squared_of(fit)));
  report.set("df_model", fit.df_model);
  report.set("df_residual", fit.df_residual);
  if (fit.df_residual == 0) return;
  const WideFloat variance = fit.rss / fit.df_residual;
  report.set("residual_sd", sqrt(variance));
  if (fit.tss.is_zero()) return;
  report.set("adjusted_r2", to_figure(compute_adjusted_r_squared(fit)));
  if (fit.df_model == 0) return;
  const WideFloat f = fit.ess / fit.df_model / variance;
  report.set("statistic", f);
  report.set_p_value(
      f_tail(f, static_cast<double>(fit.df_model), static_cast<double>(fit.df_residual)));
}

}  // namespace covary
