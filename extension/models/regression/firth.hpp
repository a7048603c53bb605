// Firth's (1993) logistic regression. It adds half the log determinant of the information to the
// likelihood, which removes the first-order bias and keeps every estimate finite.
#pragma once

#include "models/regression/newton.hpp"

namespace covary {

// The rows have no sampling weights, and no term is collinear with the others.
class FirthModel {
 public:
  FirthModel(const ModelRows& rows, const TermList& terms, Cancellation& cancellation);

  // The likelihood and the covariance are the plain ones, at Firth's estimate.
  const RegressionFit& get_fit() const { return fit_; }
  // Of a linear combination of the coefficients. None if a constrained fit does not converge.
  std::optional<ProfileTest> compute_profile_test(std::span<const double> combination);

 private:
  struct Maximum {
    double penalised;
    double slope;  // by the constraint's value
  };

  // Updates `coefficients`. Unless `constraint` is empty, that combination is held at `value`.
  std::optional<Maximum> maximise(Vector<double>& coefficients, std::span<const double> constraint,
                                  double value);
  std::optional<double> find_interval_end(std::span<const double> combination, double sign);

  Newton newton_;
  double observation_count_;
  RegressionFit fit_;
  double penalised_ = 0;
};

}  // namespace covary
