// From scored predictors to a short list of those that are strong and do not repeat each other.
#pragma once

#include "models/screening/screening.hpp"

namespace covary {

struct Limits {
  std::optional<double> min_strength;  // by default 0.02 for an event, and otherwise 0
  double max_corr = 0.7;
  double max_vif = 10;
};

struct Verdict {
  std::size_t rank;
  String name;
  Score::Measure strength;
  bool is_kept;
  String reason;
  Diagnostics notes;  // from the scan of the column
};

// Strongest first.
Vector<Verdict> select_features(const TrainingData& sample, const ScreenOptions& options,
                                Limits limits, ExecutionContext context);

// Why the predictor is excluded however strong it is, or nothing.
std::optional<Diagnostic> get_exclusion_reason(const Score& score, const Column& column);

}  // namespace covary
