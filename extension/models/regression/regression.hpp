// The coefficients of a linear or logistic regression on rows in memory.
#pragma once

#include "models/regression/covariance.hpp"
#include "numeric/distributions/tails.hpp"

namespace covary {

enum class LogisticMethod { maximum_likelihood, firth };

struct RegressionOptions {
  TermRules rules = regression_rules;
  Covariance covariance = Covariance::classical;
  LogisticMethod method = LogisticMethod::maximum_likelihood;
};

// A row for each term, the intercept first. A target of numbers gives a linear model.
class Regression {
 public:
  struct Coefficient {
    String name;
    std::optional<double> estimate = {};
    std::optional<double> std_error = {};
    std::optional<ProfileTest> profile = {};
    double baseline = 0;  // of an infinite estimate: the term's value in the fitted rows
    Diagnostics diagnostics = {};
  };

  // Its getters are those of LinearModel::Row.
  struct Row {
    String get_name() const { return coefficient.name; }
    std::optional<double> get_estimate() const { return coefficient.estimate; }
    std::optional<double> get_std_error() const { return coefficient.std_error; }
    std::optional<double> get_statistic() const;
    std::optional<double> compute_p_value() const;
    // `sign` is -1 for the low end, and 1 for the high.
    std::optional<double> get_interval_end(double sign) const;
    std::uint64_t get_n() const { return model.n_; }
    std::optional<double> get_r2() const { return model.r2_; }
    std::optional<double> get_adjusted_r2() const { return model.adjusted_r2_; }
    double get_log_likelihood() const { return model.log_likelihood_; }
    double get_aic() const { return model.aic_; }
    Diagnostics get_diagnostics() const;

    const Regression& model;
    const Coefficient& coefficient;
  };

  Regression(TrainingData sample, const RegressionOptions& options, Cancellation& cancellation);

  std::size_t size() const { return coefficients_.size(); }
  Row operator[](std::size_t index) const { return {*this, coefficients_[index]}; }
  const Design& get_design() const { return design_; }

 private:
  // Calls describe(coefficient, combination, unit) for each one that is fitted.
  template <class Describe>
  void add_coefficients(const ModelData& data, const TermList& fitted, const RegressionFit& fit,
                        Describe describe);
  void fit_firth(const ModelData& data, const TermList& fitted, Cancellation& cancellation);

  Design design_;
  Vector<Coefficient> coefficients_;
  std::uint64_t n_ = 0;
  bool is_profiled_ = false;
  std::optional<double> df_;  // none for the normal distribution
  double critical_value_ = normal_critical_value;
  std::optional<double> r2_;
  std::optional<double> adjusted_r2_;
  double log_likelihood_ = 0;
  double aic_ = 0;
  Diagnostics diagnostics_;
};

}  // namespace covary
