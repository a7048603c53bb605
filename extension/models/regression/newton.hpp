// Newton's method for the linear and the logistic model, with or without Firth's penalty.
#pragma once

#include "models/regression/likelihood_sums.hpp"
#include "models/regression/logistic.hpp"

namespace covary {

// Coefficients have the intercept first. With H the information, the whitener W has WᵀHW = I.
class Newton {
 public:
  struct PenalisedStep {
    double gain;   // that it promises, once the constraint holds
    double slope;  // of the constrained maximum, by the constraint's value
  };

  Newton(const ModelRows& rows, const TermList& terms, Cancellation& cancellation);
  Newton(const Newton&) = delete;
  Newton& operator=(const Newton&) = delete;

  // For events. It fails at once if the likelihood at the start is under `floor`, and stops when a
  // step promises under `tolerance` of it.
  RegressionFit run(Vector<double> start, std::size_t stride, double floor, double tolerance);
  RegressionFit run_least_squares();

  // These two are for the coefficients that were last fitted or evaluated.
  Vector<double> get_model_covariance_root() const;
  // Empty if it is jackknifed, and a leverage is 1.
  Vector<double> compute_sandwich_root(std::span<const double> coefficients, bool is_jackknifed,
                                       std::span<const Id> clusters);

  // The log likelihood plus half the log determinant of H, or minus infinity.
  double evaluate_penalised(std::span<const double> coefficients);
  double get_log_likelihood() const { return sums_.log_likelihood; }
  // From the coefficients that were last evaluated. Unless `constraint` is empty, the step changes
  // that combination of them by `change`.
  std::optional<PenalisedStep> find_penalised_step(std::span<const double> coefficients,
                                                   std::span<const double> constraint,
                                                   double change);
  std::span<const double> get_step() const { return step_; }

 private:
  void reset_basis();
  double factorise(double shift);
  void update_whitener();
  bool whiten(std::span<const double> coefficients, std::size_t stride);
  Matrix invert_information();
  PenalisedStep find_step(std::span<const double> constraint = {}, double change = 0);

  Cancellation& cancellation_;
  Index size_;
  LikelihoodSums sums_;
  std::optional<Matrix> basis_;  // in which the sums are taken, if not in the terms themselves
  Matrix factor_;
  Matrix whitener_;
  Matrix scratch_;
  Vector<double> step_;
};

}  // namespace covary
