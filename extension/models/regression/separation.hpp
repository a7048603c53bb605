// The errors for a logistic model that has no finite estimates.
#pragma once

#include "columns/column.hpp"
#include "models/regression/logistic.hpp"

namespace covary {

// Throws if this column alone separates the events from the rest. It has no missing value.
void refuse_separation(const Column& column, std::span<const Id> events,
                       Cancellation& cancellation);

// Throws unless the fit converged. Its terms, with these names, were standardised.
void require_convergence(const RegressionFit& fit, std::span<const String> names);

}  // namespace covary
