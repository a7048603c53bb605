#include "models/regression/regression.hpp"

#include <numeric>

#include "models/regression/firth.hpp"
#include "numeric/distributions/distributions.hpp"

namespace covary {

template <class Describe>
void Regression::add_coefficients(const ModelData& data, const TermList& fitted,
                                  const RegressionFit& fit, Describe describe) {
  const bool is_linear = data.rows().events.empty();
  const std::size_t response = data.terms().size();
  const double response_factor = is_linear ? data.factor(response) : 1;
  const double unit = response_factor == 0 ? 0 : 1 / response_factor;
  Vector<double> combination{1};
  for (const std::size_t term : fitted)
    combination.push_back(-data.centre(term) * data.factor(term));
  Coefficient& intercept = coefficients_.emplace_back("(intercept)");
  intercept.estimate = unit * std::inner_product(combination.begin(), combination.end(),
                                                 fit.coefficients.begin(), 0.0) +
                       (is_linear ? data.centre(response) : 0);
  describe(intercept, combination, unit);
  for (std::size_t term = 0, index = 0; term < data.terms().size(); ++term) {
    Coefficient& coefficient = coefficients_.emplace_back(data.terms()[term].name);
    if (index < fitted.size() && fitted[index] == term) {
      std::ranges::fill(combination, 0);
      combination[++index] = 1;
      coefficient.estimate = fit.coefficients[index] * data.factor(term) * unit;
      describe(coefficient, combination, data.factor(term) * unit);
    } else {
      coefficient.diagnostics = describe_excluded_term(data.factor(term) == 0);
    }
    coefficient.diagnostics.add(data.terms()[term].diagnostics);
  }
  log_likelihood_ = fit.log_likelihood;
  aic_ = 2 * (static_cast<double>(fit.coefficients.size()) - fit.log_likelihood);
}

void Regression::fit_firth(const ModelData& data, const TermList& fitted,
                           Cancellation& cancellation) {
  is_profiled_ = true;
  FirthModel firth(data.rows(), fitted, cancellation);
  const auto describe = [&](Coefficient& coefficient, std::span<const double> combination,
                            double unit) {
    coefficient.std_error = std::sqrt(firth.get_fit().variance_of(combination)) * unit;
    if (const auto test = firth.compute_profile_test(combination)) {
      coefficient.profile = {test->p_value, test->low * unit, test->high * unit};
    } else {
      coefficient.diagnostics.add(DiagnosticCode::profile_failed);
    }
  };
  add_coefficients(data, fitted, firth.get_fit(), describe);
}

Regression::Regression(TrainingData sample, const RegressionOptions& options,
                       Cancellation& cancellation) {
  ModelData data(std::move(sample), options.rules, cancellation);
  const bool is_linear = data.rows().events.empty();
  const bool is_firth = options.method == LogisticMethod::firth;
  const auto certain =
      is_firth || is_linear ? Vector<ModelData::Certain>() : data.set_certain_rows_aside();
  if (!certain.empty()) diagnostics_.add(DiagnosticCode::certain_rows_excluded);
  diagnostics_.add(data.notes());
  design_ = data.get_design();
  n_ = data.complete_rows();
  const TermList fitted = data.independent_terms();
  if (is_firth) {
    fit_firth(data, fitted, cancellation);
    return;
  }

  const Inference inference(data, fitted, options.covariance, cancellation);
  diagnostics_.add(inference.diagnostics);
  df_ = inference.df;
  if (df_ && *df_ > 0) critical_value_ = t_critical_value(*df_);
  if (inference.total_squares > 0) {
    const double unexplained = inference.residual_squares / inference.total_squares;
    r2_ = 1 - unexplained;
    if (inference.residual_df > 0)
      adjusted_r2_ =
          1 - unexplained * (1 + static_cast<double>(fitted.size()) / inference.residual_df);
  }
  add_coefficients(data, fitted, inference.fit,
                   [&](Coefficient& coefficient, std::span<const double> combination, double unit) {
                     cancellation.advance(combination.size() * combination.size() / 4);
                     if (const auto error = inference.compute_std_error(combination))
                       coefficient.std_error = *error * unit;
                   });
  for (const std::size_t term : fitted) {
    if (!data.is_cluster_term(term)) continue;
    coefficients_[term + 1].std_error.reset();
    coefficients_[term + 1].diagnostics.add(DiagnosticCode::too_few_clusters);
  }
  for (const auto& [term, row_count, are_events, is_on_high, other_value] : certain) {
    Coefficient& coefficient = coefficients_[term + 1];
    coefficient.estimate =
        (are_events == is_on_high ? 1 : -1) * std::numeric_limits<double>::infinity();
    coefficient.baseline = other_value;
    coefficient.diagnostics =
        Diagnostic(DiagnosticCode::infinite_estimate, are_events ? "only events" : "no events",
                   row_count, row_count == 1 ? " row " : " rows ",
                   data.rows().effects[term] ? "of this level"
                   : is_on_high              ? "with its higher value"
                                             : "with its lower value");
    coefficient.diagnostics.add(data.terms()[term].diagnostics);
  }
}

std::optional<double> Regression::Row::get_statistic() const {
  if (!coefficient.estimate || !coefficient.std_error || *coefficient.std_error == 0)
    return std::nullopt;
  return *coefficient.estimate / *coefficient.std_error;
}

std::optional<double> Regression::Row::compute_p_value() const {
  if (model.is_profiled_) return part_of(coefficient.profile, &ProfileTest::p_value);
  const std::optional<double> statistic = get_statistic();
  if (!statistic || std::isnan(*statistic)) return std::nullopt;
  return (model.df_ ? two_sided_t_tail(*statistic, *model.df_) : two_sided_normal_tail(*statistic))
      .p;
}

std::optional<double> Regression::Row::get_interval_end(double sign) const {
  if (model.is_profiled_)
    return part_of(coefficient.profile, sign < 0 ? &ProfileTest::low : &ProfileTest::high);
  if (!coefficient.estimate || !coefficient.std_error) return std::nullopt;
  return *coefficient.estimate + sign * model.critical_value_ * *coefficient.std_error;
}

Diagnostics Regression::Row::get_diagnostics() const {
  Diagnostics diagnostics = coefficient.diagnostics;
  diagnostics.add(model.diagnostics_);
  return diagnostics;
}

}  // namespace covary
