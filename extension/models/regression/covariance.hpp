// A fit with the covariance that the user chose, and the distribution of its statistics.
#pragma once

#include "models/regression/model_data.hpp"

namespace covary {

enum class Covariance { classical, hc1, hc3 };

// With sampling weights or clusters, even `classical` is a sandwich.
struct Inference {
  Inference(const ModelData& data, const TermList& terms, Covariance covariance,
            Cancellation& cancellation);

  // Of a combination of the standardised coefficients. None if `diagnostics` says why.
  std::optional<double> compute_std_error(std::span<const double> combination) const {
    if (!variance_factor) return std::nullopt;
    return std::sqrt(*variance_factor * fit.variance_of(combination));
  }

  RegressionFit fit;
  bool is_sandwich;
  std::optional<double> variance_factor;  // by which the fit's covariance is to be multiplied
  std::optional<double> df;               // of t; none for the normal distribution
  double residual_df;
  // Of a standardised response. The residual sum is 0 if it is only rounding.
  double total_squares = 0;
  double residual_squares = 0;
  Diagnostics diagnostics;
};

}  // namespace covary
