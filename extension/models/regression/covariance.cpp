#include "models/regression/covariance.hpp"

#include "models/regression/separation.hpp"

namespace covary {

Inference::Inference(const ModelData& data, const TermList& terms, Covariance covariance,
                     Cancellation& cancellation) {
  const Vector<Id> clusters = data.find_clusters();
  const ModelRows& rows = data.rows();
  const auto n = static_cast<double>(data.complete_rows());
  is_sandwich =
      covariance != Covariance::classical || rows.weights.are_sampling() || !clusters.empty();
  residual_df =
      static_cast<double>(rows.count_observations()) - static_cast<double>(terms.size() + 1);
  using enum FitOptions::Output;
  const FitOptions options{.output = covariance == Covariance::hc3 ? jackknifed_errors
                                     : is_sandwich                 ? sandwich_errors
                                                                   : model_errors,
                           .clusters = clusters};
  const bool is_linear = rows.events.empty();
  if (is_linear) {
    fit = fit_linear(rows, terms, options, cancellation);
    require_convergence(fit, {});
    constexpr double rounding_of_residuals = 1e-26;
    total_squares = centred_products(rows, {data.terms().size()}, cancellation)(0, 0);
    residual_squares = std::min(total_squares, -2 * fit.log_likelihood);
    if (residual_squares < rounding_of_residuals * total_squares) residual_squares = 0;
    df = residual_df;
  } else {
    fit = data.fit_events(terms, options);
  }

  const double cluster_count = clusters.empty() ? 0 : std::ranges::max(clusters) + 1.0;
  const double observation_count = residual_df + static_cast<double>(terms.size() + 1);
  if (residual_df <= 0 && (is_linear || is_sandwich)) {
    diagnostics.add(DiagnosticCode::no_residual_df);
  } else if (is_linear && residual_squares == 0) {
    variance_factor = 0;
    diagnostics.add(total_squares == 0 ? Diagnostic(DiagnosticCode::constant_y)
                                       : Diagnostic(DiagnosticCode::exact_fit));
  } else if (fit.covariance_root.empty()) {
    diagnostics.add(DiagnosticCode::leverage_of_one);
  } else if (cluster_count == 1) {
    diagnostics.add(DiagnosticCode::too_few_clusters);
  } else if (cluster_count > 0) {  // Cameron and Miller (2015), equation 12
    constexpr double min_reliable_cluster_count = 30;
    variance_factor = cluster_count / (cluster_count - 1) * (observation_count - 1) / residual_df;
    df = cluster_count - 1;
    diagnostics.add(DiagnosticCode::cluster_count, static_cast<Count>(cluster_count),
                    cluster_count < min_reliable_cluster_count
                        ? ", and with so few they tend to be too small"
                        : "");
  } else if (covariance == Covariance::hc1) {
    variance_factor = observation_count / residual_df;
  } else if (covariance == Covariance::classical && is_sandwich) {
    variance_factor = n / (n - 1);  // as R's svyglm, for a sample drawn with replacement
  } else {
    variance_factor = is_linear && !is_sandwich ? residual_squares / residual_df : 1;
  }
}

}  // namespace covary
