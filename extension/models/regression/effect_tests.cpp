#include "models/regression/effect_tests.hpp"

#include "models/regression/separation.hpp"

namespace covary {
namespace {

class EffectTester {
 public:
  EffectTester(const ModelData& data, const RegressionOptions& options, Cancellation& cancellation)
      : data_(data),
        cancellation_(cancellation),
        fitted_(data.independent_terms()),
        is_linear_(data.rows().events.empty()) {
    // A likelihood ratio needs no finite estimates, so it can test a level that has one outcome.
    if (is_linear_ || options.covariance != Covariance::classical ||
        options.rules.ends_with_cluster || data.rows().weights.are_sampling())
      inference_.emplace(data, fitted_, options.covariance, cancellation);
  }

  EffectTest test(const DesignEffect& effect) {
    // The terms of the effects that include this one, and so are not in either model.
    TermList relatives;
    for (const DesignEffect& other : data_.get_design().effects) {
      for (std::size_t i = 0; &other != &effect && other.includes(effect) && i < other.term_count;
           ++i)
        relatives.push_back(other.first_term + i);
    }
    const auto is_own = [&](std::size_t term) {
      return term - effect.first_term < effect.term_count;
    };
    TermList larger = indexes_below(data_.terms().size());
    std::erase_if(larger, [&](std::size_t term) { return contains(relatives, term); });
    TermList smaller = larger;
    std::erase_if(smaller, is_own);
    larger = select_independent(std::move(larger));
    smaller = select_independent(std::move(smaller));

    EffectTest result{effect.name, data_.complete_rows(), std::ssize(larger) - std::ssize(smaller)};
    if (data_.is_cluster_term(effect.first_term)) {
      result.diagnostics.add(DiagnosticCode::too_few_clusters);
    } else if (result.df > 0) {
      compare(larger, smaller, result);
    } else {
      result.diagnostics.add(
          describe_excluded_term(effect.term_count == 1 && data_.factor(effect.first_term) == 0));
    }
    add_shared_diagnostics(result);
    return result;
  }

  EffectTest describe_residual() const {
    const std::uint64_t n = data_.rows().count_observations();
    EffectTest result{"(residual)", data_.complete_rows(),
                      static_cast<Count>(n - fitted_.size() - 1)};
    if (inference_ && !inference_->is_sandwich)
      result.sum_of_squares = unscale(inference_->residual_squares);
    add_shared_diagnostics(result);
    return result;
  }

 private:
  void add_shared_diagnostics(EffectTest& result) const {
    if (inference_) result.diagnostics.add(inference_->diagnostics);
    result.diagnostics.add(data_.notes());
  }

  double unscale(double squares) const {
    const double factor = data_.factor(data_.terms().size());
    return factor == 0 ? 0 : squares / factor / factor;
  }

  TermList select_independent(TermList terms) const {
    std::erase_if(terms, [&](std::size_t term) { return data_.factor(term) == 0; });
    return std::ranges::includes(fitted_, terms) ? terms
                                                 : data_.select_independent(std::move(terms));
  }

  double compute_deviance(const TermList& terms) {
    if (terms == fitted_ && full_deviance_) return *full_deviance_;
    const FitOptions options{.output = FitOptions::Output::likelihood, .tolerance = 1e-13};
    const RegressionFit fit =
        (is_linear_ ? fit_linear : fit_logistic)(data_.rows(), terms, options, cancellation_);
    // If the terms separate all rows, the likelihood's limit is 1.
    const bool is_separated = fit.outcome == RegressionFit::Outcome::separated;
    if (!is_separated) require_convergence(fit, {});
    const double deviance = is_separated ? 0 : -2 * fit.log_likelihood;
    if (terms == fitted_) full_deviance_ = deviance;
    return deviance;
  }

  // bᵀV⁻¹b of the terms that `smaller` lacks, less that of those that `larger` lacks. None if some
  // pivot is under `min_share` of its variance, or a model has a term that the fit does not.
  std::optional<double> compute_wald(const RegressionFit& fit, const TermList& larger,
                                     const TermList& smaller, double min_share) {
    if (!std::ranges::includes(fitted_, larger) || !std::ranges::includes(larger, smaller))
      return std::nullopt;
    if (!covariance_) covariance_ = fit.covariance(cancellation_);
    TermList tested;  // indexes in fitted_
    for (const bool is_own : {false, true}) {
      for (std::size_t i = 0; i < fitted_.size(); ++i) {
        if (!std::ranges::binary_search(smaller, fitted_[i]) &&
            std::ranges::binary_search(larger, fitted_[i]) == is_own)
          tested.push_back(i);
      }
    }
    const std::size_t size = tested.size();
    SweptMatrix<double> matrix(size + 1);
    for (std::size_t i = 0; i < size; ++i) {
      for (std::size_t j = 0; j <= i; ++j) matrix(i, j) = (*covariance_)(tested[i], tested[j]);
      matrix(i, size) = fit.coefficients[tested[i] + 1];
    }
    double statistic = 0;
    for (std::size_t i = 0; i < size; ++i) {
      if (!(matrix(i, i) > min_share * (*covariance_)(tested[i], tested[i]))) return std::nullopt;
      if (i >= fitted_.size() - larger.size())
        statistic += matrix(i, size) * matrix(i, size) / matrix(i, i);
      matrix.sweep(i, cancellation_);
    }
    return statistic;
  }

  void compare(const TermList& larger, const TermList& smaller, EffectTest& result) {
    const auto df = static_cast<double>(larger.size() - smaller.size());
    const auto compute_gain = [&] {
      return std::max(0.0, compute_deviance(smaller) - compute_deviance(larger));
    };
    if (!inference_) {
      result.p_value = chi_square_tail(result.statistic.emplace(compute_gain()), df).p;
      result.diagnostics.add(DiagnosticCode::test_method, "likelihood-ratio chi-square");
      return;
    }
    const Inference& inference = *inference_;
    std::optional<double> squares;
    if (!inference.is_sandwich) {
      // Wald's form is the sum of squares, and needs no pass over the rows.
      const double sum = compute_wald(inference.fit, larger, smaller, 1e-5)
                             .or_else([&] { return std::optional(compute_gain()); })
                             .value_or(0);
      squares = sum;
      result.sum_of_squares = unscale(sum);
      if (inference.residual_squares > 0)
        result.partial_eta_squared = sum / (sum + inference.residual_squares);
    } else if (inference.variance_factor) {
      squares = compute_wald(inference.fit, larger, smaller, 1e-10);
      result.diagnostics.add(squares ? Diagnostic(DiagnosticCode::test_method,
                                                  inference.df ? "Wald F" : "Wald chi-square")
                                     : Diagnostic(DiagnosticCode::untestable_effect));
    }
    const double variance = inference.variance_factor.value_or(0);
    if (!squares || variance == 0) return;
    const double statistic =
        result.statistic.emplace(*squares / variance / (inference.df ? df : 1));
    result.p_value =
        (inference.df ? f_tail(statistic, df, *inference.df) : chi_square_tail(statistic, df)).p;
  }

  const ModelData& data_;
  Cancellation& cancellation_;
  TermList fitted_;
  bool is_linear_;
  std::optional<Inference> inference_;  // none for likelihood ratios
  std::optional<SweptMatrix<double>> covariance_;
  std::optional<double> full_deviance_;
};

}  // namespace

Vector<EffectTest> test_effects(TrainingData sample, const RegressionOptions& options,
                                Cancellation& cancellation) {
  const ModelData data(std::move(sample), options.rules, cancellation);
  EffectTester tester(data, options, cancellation);
  Vector<EffectTest> tests;
  for (const DesignEffect& effect : data.get_design().effects) tests.push_back(tester.test(effect));
  tests.push_back(tester.describe_residual());
  return tests;
}

}  // namespace covary
