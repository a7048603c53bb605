#include "models/regression/firth.hpp"

#include <numeric>

#include "numeric/distributions/tails.hpp"

namespace covary {
namespace {

double combine(std::span<const double> combination, std::span<const double> coefficients) {
  return std::inner_product(combination.begin(), combination.end(), coefficients.begin(), 0.0);
}

}  // namespace

FirthModel::FirthModel(const ModelRows& rows, const TermList& terms, Cancellation& cancellation)
    : newton_(rows, terms, cancellation),
      observation_count_(static_cast<double>(rows.count_observations())),
      // With many rows the plain estimate is close, and far quicker to find.
      fit_(fit_logistic(rows, terms, {FitOptions::Output::likelihood}, cancellation)) {
  if (fit_.outcome != RegressionFit::Outcome::converged || !fit_.drift.empty())
    fit_ = {RegressionFit::Outcome::converged, Vector<double>(terms.size() + 1), 0, {}, {}};
  if (!maximise(fit_.coefficients, {}, 0))
    throw UndefinedResultError(
        "Firth's fit did not converge; look for extreme values and nearly collinear columns");
  penalised_ = newton_.evaluate_penalised(fit_.coefficients);
  fit_.log_likelihood = newton_.get_log_likelihood();
  fit_.covariance_root = newton_.get_model_covariance_root();
}

std::optional<FirthModel::Maximum> FirthModel::maximise(Vector<double>& coefficients,
                                                        std::span<const double> constraint,
                                                        double value) {
  constexpr int max_step_count = 2000;
  constexpr int max_halving_count = 60;
  constexpr double max_change = 5;  // of a standardised coefficient, in one step
  // A gain is half the squared distance in standard errors. Only the estimate needs all its digits.
  const double tolerance =
      constraint.empty() ? 1e-22 * observation_count_ : 1e-12 + 1e-22 * observation_count_;
  bool is_feasible = constraint.empty();
  double penalised = newton_.evaluate_penalised(coefficients);
  double previous_gain = std::numeric_limits<double>::infinity();
  for (int steps = 0; steps < max_step_count && std::isfinite(penalised); ++steps) {
    const auto found = newton_.find_penalised_step(
        coefficients, constraint, is_feasible ? 0 : value - combine(constraint, coefficients));
    if (!found) break;
    const bool is_rounding = found->gain < 1e-12 && found->gain >= previous_gain;
    if (is_feasible && (found->gain < tolerance || is_rounding))
      return Maximum{penalised + found->gain, found->slope};
    if (is_feasible) previous_gain = found->gain;

    const Vector<double> start = coefficients;
    const Vector<double> step(newton_.get_step().begin(), newton_.get_step().end());
    double length = 1;
    for (std::size_t i = 0; i < step.size(); ++i)
      length = std::min(length, std::max(max_change, std::abs(start[i])) / std::abs(step[i]));
    const double floor = is_feasible ? penalised - 1e-11 * (1 + std::abs(penalised))
                                     : std::numeric_limits<double>::lowest();
    for (int halvings = 0; halvings < max_halving_count; ++halvings, length /= 2) {
      for (std::size_t i = 0; i < step.size(); ++i) coefficients[i] = start[i] + length * step[i];
      penalised = newton_.evaluate_penalised(coefficients);
      if (penalised >= floor) break;
    }
    is_feasible = is_feasible || length == 1;
  }
  return std::nullopt;
}

// Newton's method on the root of the deviance, which is nearly linear in the distance.
std::optional<double> FirthModel::find_interval_end(std::span<const double> combination,
                                                    double sign) {
  constexpr int max_step_count = 100;
  const double estimate = combine(combination, fit_.coefficients);
  Vector<double> coefficients = fit_.coefficients;
  double distance = normal_critical_value * std::sqrt(fit_.variance_of(combination));
  double inside = 0;
  double outside = std::numeric_limits<double>::infinity();
  for (int steps = 0; steps < max_step_count; ++steps) {
    const auto maximum = maximise(coefficients, combination, estimate + sign * distance);
    if (!maximum) break;
    const double root = std::sqrt(2 * std::max(0.0, penalised_ - maximum->penalised));
    (root < normal_critical_value ? inside : outside) = distance;
    const double next = distance + (normal_critical_value - root) * root / (-sign * maximum->slope);
    if (std::abs(next - distance) < 1e-4 * distance && root > 0) return estimate + sign * next;
    const double limit = std::min(outside, 3 * distance);
    distance = next > inside && next < limit ? next : (inside + limit) / 2;
  }
  return std::nullopt;
}

std::optional<ProfileTest> FirthModel::compute_profile_test(std::span<const double> combination) {
  Vector<double> coefficients = fit_.coefficients;
  const auto at_zero = maximise(coefficients, combination, 0);
  const auto low = find_interval_end(combination, -1);
  const auto high = find_interval_end(combination, 1);
  if (!at_zero || !low || !high) return std::nullopt;
  return ProfileTest{chi_square_tail(2 * std::max(0.0, penalised_ - at_zero->penalised), 1).p, *low,
                     *high};
}

}  // namespace covary
