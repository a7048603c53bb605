// How the rows of a sample fall into each predictor's classes, beside the development sample.
#pragma once

#include "models/scorecard/scorer.hpp"

namespace covary {

struct ClassShare {
  // Over all classes of a card, these add up to the change in the mean score.
  double compute_score_shift() const { return (share - expected_share) * points; }

  std::int32_t points = 0;
  double expected_share = 0;
  double share = 0;  // weighted, as is the rate
  Count n = 0;
  std::optional<double> event_rate = {};  // of the rows that have an outcome
};

// By class, with the unseen last. `outcomes` is as find_events() gives it, or empty.
Vector<ClassShare> compute_class_shares(const SavedColumn& column, std::span<const Id> classes,
                                        std::span<const Id> outcomes, const Weights& weights);

// Says so if the predictor's values are lost or stuck, so that it can no longer rank the rows.
// `row_count` is the sample's effective size.
std::optional<Diagnostic> detect_broken_inputs(const SavedColumn& column,
                                               std::span<const ClassShare> shares,
                                               double row_count);

}  // namespace covary
