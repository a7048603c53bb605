// Applies a least-squares fit to one row.
#pragma once

#include "statistics/report.hpp"
#include "values/cell.hpp"

namespace covary {

// A fit's coefficients, the intercept first. The predictors that it left out have none.
using Coefficients = Vector<std::optional<double>>;

// The predictors are arguments 2 and up. The sum is rounded once.
Scalar predict(const Coefficients& coefficients, std::span<const Cell> predictors);

}  // namespace covary
