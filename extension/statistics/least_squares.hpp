// The least-squares fit of the first column on an intercept and the other columns.
#pragma once

#include <optional>

#include "base/failure.hpp"
#include "summaries/cross_products.hpp"

namespace covary {

// The one rule for collinearity in exact sums: a predictor repeats earlier ones if the rounding of
// the stored values could make its residual. numeric/linear/collinearity.hpp has that for doubles.
//
// Relative to a column's uncentred norm: the rounding of doubles, or of 15 printed digits, with
// room to spare. Squared.
constexpr double rounding_of_fractions = 1e-28;
// Whole numbers have none. This is far below one unit, and far above the solver's own errors.
constexpr double rounding_of_whole_numbers = 1e-70;

struct Fit {
  struct Term {
    WideFloat estimate;
    WideFloat variance_factor;  // its diagonal element of (XᵀX)⁻¹
  };

  // The intercept first. A predictor that repeats earlier ones has none.
  Vector<std::optional<Term>> terms;
  Count df_model = 0;
  Count df_residual = 0;
  WideFloat tss;
  WideFloat ess;
  WideFloat rss;
};

// Needs at least one row.
Fit fit_least_squares(const CrossProducts& sums, Cancellation& cancellation);

}  // namespace covary
