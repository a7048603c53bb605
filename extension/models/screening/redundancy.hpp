// How far the predictors of a target repeat each other.
#pragma once

#include "models/screening/score.hpp"
#include "numeric/linear/sweep.hpp"

namespace covary {

// The correlations of the columns as they would enter a model. For an event target each level is
// its weight of evidence. Otherwise blanks are the column's mean, and labels count as constant. A
// constant column has 0 throughout.
SweptMatrix<double> model_correlations(const Target& target,
                                       std::span<const ScoredColumn* const> scores,
                                       Cancellation& cancellation);

struct Association {
  const char* measure;
  double size;  // from 0 to 1
};

// For other targets than events: how far `kept` tells `candidate`. It may be 0 instead of anything
// up to `limit`.
Association association(const ScoredColumn& candidate, const ScoredColumn& kept, double limit,
                        Cancellation& cancellation);

// Whether each of the many labels of `fine` lies inside one level of `coarse`, as an aircraft does
// inside its airline, and they tell no more of the target than chance would add.
bool is_only_a_refinement(const ScoredColumn& fine, const ScoredColumn& coarse,
                          const RankedTarget& ranked, Cancellation& cancellation);

}  // namespace covary
