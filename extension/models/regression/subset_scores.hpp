// What a search for subsets needs of the rows: a least-squares problem that ranks subsets about as
// their likelihoods do, and what sampling weights do to the worth of each coefficient.
#pragma once

#include "models/regression/model_data.hpp"

namespace covary {

class SubsetScores {
 public:
  // The terms vary, but may repeat each other.
  SubsetScores(const ModelData& data, TermList terms, Cancellation& cancellation);

  // Centred, of the terms and then the response. For an event, a subset's residual is about what it
  // adds to the deviance of the full model (Lawless and Singhal 1978).
  const SweptMatrix<double>& products() const { return products_; }
  // Whether the full model has finite estimates, so that all subsets have.
  bool is_finite() const { return is_finite_; }
  double intercept() const { return intercept_; }

  // The coefficients of the terms at these places, and the intercept. With sampling weights each
  // counts as its design effect, tr(H⁻¹J) in all (Lumley and Scott 2015). H and J are the full
  // model's.
  double coefficients(const TermList& places) const;

 private:
  Vector<double> predictions(const TermList& terms, std::span<const double> coefficients) const;
  // Of the response that follows the terms in `rows`, by weighted least squares.
  Vector<double> fitted_values(const ModelRows& rows, const TermList& terms) const;
  void approximate_events();
  void weigh_scores(std::span<const double> residuals, const Weights& information, double variance);

  const ModelData& data_;
  TermList terms_;
  Cancellation& cancellation_;
  SweptMatrix<double> products_{0};
  bool is_finite_ = true;
  double intercept_ = 0;
  SweptMatrix<double> information_{0};  // H and J, with the intercept last
  SweptMatrix<double> score_products_{0};
};

}  // namespace covary
