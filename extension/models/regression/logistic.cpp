#include "models/regression/logistic.hpp"

#include <cmath>
#include <numeric>

#include "models/regression/newton.hpp"

namespace covary {
namespace {

using Outcome = RegressionFit::Outcome;
using Output = FitOptions::Output;

void set_covariance(Newton& newton, const FitOptions& options, RegressionFit& fit) {
  if (fit.outcome != Outcome::converged) return;
  const bool is_jackknifed = options.output == Output::jackknifed_errors;
  fit.covariance_root =
      is_jackknifed || options.output == Output::sandwich_errors
          ? newton.compute_sandwich_root(fit.coefficients, is_jackknifed, options.clusters)
          : newton.get_model_covariance_root();
}

}  // namespace

double RegressionFit::variance_of(std::span<const double> combination) const {
  double variance = 0;
  for (std::size_t start = 0; start < covariance_root.size(); start += combination.size()) {
    const double part =
        std::inner_product(combination.begin(), combination.end(), &covariance_root[start], 0.0);
    variance += part * part;
  }
  return variance;
}

double RegressionFit::variance_of(std::size_t coefficient) const {
  Vector<double> alone(coefficients.size());
  alone[coefficient] = 1;
  return variance_of(alone);
}

SweptMatrix<double> RegressionFit::covariance(Cancellation& cancellation, std::size_t room) const {
  const std::size_t size = coefficients.size() - 1;
  SweptMatrix<double> matrix(size + room);
  for (std::size_t start = 1; start <= covariance_root.size(); start += size + 1) {
    cancellation.advance(size * size);
    for (std::size_t i = 0; i < size; ++i) {
      for (std::size_t j = 0; j <= i; ++j)
        matrix(i, j) += covariance_root[start + i] * covariance_root[start + j];
    }
  }
  return matrix;
}

double null_log_likelihood(const ModelRows& rows) {
  const auto [others, events] = rows.weights.totals(rows.size, rows.events);
  return -events * std::log1p(others / events) - others * std::log1p(events / others);
}

RegressionFit fit_logistic(const ModelRows& rows, const TermList& terms, const FitOptions& options,
                           Cancellation& cancellation) {
  const auto totals = rows.weights.totals(rows.size, rows.events);
  Vector<double> intercept_only(terms.size() + 1);
  intercept_only[0] = std::log(totals[1] / totals[0]);
  constexpr double any = -std::numeric_limits<double>::infinity();

  Newton newton(rows, terms, cancellation);
  Vector<double> start = options.start.empty() ? intercept_only : options.start;
  if (rows.sample_stride() > 1 && !options.is_start_close) {
    RegressionFit of_sample = newton.run(start, rows.sample_stride(), any, 1e-3);
    if (of_sample.outcome == Outcome::converged) start = std::move(of_sample.coefficients);
  }

  const double good_enough = options.output == Output::likelihood ? options.tolerance : 0;
  RegressionFit fit = newton.run(start, 1, null_log_likelihood(rows) * (1 + 1e-9), good_enough);
  if (fit.outcome == Outcome::failed && start != intercept_only)
    fit = newton.run(intercept_only, 1, any, good_enough);
  set_covariance(newton, options, fit);
  return fit;
}

RegressionFit fit_linear(const ModelRows& rows, const TermList& terms, const FitOptions& options,
                         Cancellation& cancellation) {
  Newton newton(rows, terms, cancellation);
  RegressionFit fit = newton.run_least_squares();
  set_covariance(newton, options, fit);
  return fit;
}

}  // namespace covary
