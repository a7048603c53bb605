// Matrices over columns of any kind, and over rows with sampling weights.
#pragma once

#include "columns/dataset.hpp"
#include "models/association/correlations.hpp"

namespace covary {

inline constexpr TermRules association_rules{
    .rows = TermRules::Rows::all,
    .labels = TermRules::Labels::single_term,
    .max_unnamed_level_count = std::numeric_limits<std::size_t>::max()};

// Pearson's r of two numbers, the correlation ratio of a number and a label, and the bias-corrected
// Cramér's V of two labels.
Correlations compute_associations(std::span<const Column> columns, ExecutionContext context);

// Pearson's r in the weighted population. Its p-value is the design-based test of the covariance.
Correlations correlate_with_weights(const Dataset& data, const TermRules& rules,
                                    ExecutionContext context);

}  // namespace covary
