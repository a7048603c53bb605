// Logistic and linear regression by Newton's method.
#pragma once

#include "kernels/model_rows.hpp"

namespace covary {

struct RegressionFit {
  enum class Outcome { converged, separated, failed };

  Outcome outcome = Outcome::failed;
  // The intercept, and then the terms. If they separate the events, a direction that does so.
  Vector<double> coefficients;
  double log_likelihood = 0;
  Vector<double> drift =
      {};  // if the likelihood is a limit: the way in which the coefficients grow
  // Its rows are a square root of the covariance: Var(aᵀb) = Σ (row · a)², in which nothing
  // cancels however close the terms are to repeating each other.
  Vector<double> covariance_root;

  double variance_of(std::span<const double> combination) const;
  double variance_of(std::size_t coefficient) const;
  // Of the terms' coefficients, with room for more columns after them.
  SweptMatrix<double> covariance(Cancellation& cancellation, std::size_t room = 0) const;
};

// The penalised likelihood ratio test of 0, and its 95% interval (Heinze and Schemper 2002).
struct ProfileTest {
  double p_value;
  double low;
  double high;
};

struct FitOptions {
  enum class Output {
    likelihood,         // only that is accurate; where some rows are separated, it is the limit
    model_errors,       // from the information matrix
    sandwich_errors,    // HC0, or by cluster
    jackknifed_errors,  // HC3; there is no covariance if a leverage is 1
  };

  Output output = Output::model_errors;
  Vector<double> start = {};    // a guess at the coefficients
  bool is_start_close = false;  // so that a fit to a sample would not improve on it
  // For Output::likelihood: the share of it under which a step's promised gain ends the fit. With
  // that promise added, this default gives about ten digits, or seven if some rows are separated.
  double tolerance = 1e-7;
  std::span<const Id> clusters = {};  // by row, numbered from 0
};

// Of the intercept alone.
double null_log_likelihood(const ModelRows& rows);

// The rows have both outcomes, and no term repeats the others.
RegressionFit fit_logistic(const ModelRows& rows, const TermList& terms, const FitOptions& options,
                           Cancellation& cancellation);
// The rows have no events, and their response follows the terms. The model's covariance is (XᵀX)⁻¹,
// and the log likelihood is minus half the residual sum of squares.
RegressionFit fit_linear(const ModelRows& rows, const TermList& terms, const FitOptions& options,
                         Cancellation& cancellation);

}  // namespace covary
