// How well a score ranks events, where rows may have sampling weights.
#pragma once

#include <optional>

#include "base/tally.hpp"
#include "numeric/number.hpp"
#include "statistics/evidence.hpp"

namespace covary {

// The rows that share one score.
struct ScoreRun {
  // `code` is 1 for an event, and `weight` is one observation's effective weight.
  void add(Id code, double weight, Count count) {
    const double total = weight * static_cast<double>(count);
    const EffectiveOutcomes row{total * code, total * (1 - code)};
    rows += {count * code, count * (1 - code)};
    effective += row;
    squares += {weight * row.events, weight * row.non_events};
  }
  Number score;
  Outcomes rows;
  EffectiveOutcomes effective;
  EffectiveOutcomes squares;  // of the effective weights
};

struct Roc {
  // The runs are in order of score.
  Roc(std::span<const ScoreRun> runs, Cancellation& cancellation);

  EffectiveOutcomes all;
  // The rest needs both outcomes.
  double auc = 0;  // the chance that an event scores higher
  double ks = 0;
  std::optional<double> std_error;  // of the AUC
  double rank_r2 = 0;               // between the ranks and the event
  double rank_kurtosis = 0;
};

}  // namespace covary
