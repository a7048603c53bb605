// Whether a card still holds on a sample. Every verdict on a card's use is made here.
#pragma once

#include "models/scorecard/scorer.hpp"
#include "models/scorecard/stability.hpp"
#include "statistics/gains.hpp"

namespace covary {

// The rows that share each score. The lowest, which is the riskiest, comes first.
Vector<ScoreRun> runs_by_score(std::span<const std::int32_t> scores, std::span<const Id> events,
                               const Weights& effective_weights, Cancellation& cancellation);

// The rows that have an outcome and a weight above 0.
struct ObservedRows {
  ObservedRows(const Scorer::Scores& scores, std::span<const Id> outcomes, Weights row_weights);

  Vector<std::int32_t> points;
  Vector<double> log_odds;
  Vector<Id> events;
  Weights weights;
};

// Counts the rows that ObservedRows omits for a missing outcome.
std::optional<Diagnostic> detect_missing_outcomes(std::span<const Id> outcomes,
                                                  const Weights& weights);

// The logistic fit of the outcome on the card's log odds (Cox 1958).
struct Calibration {
  double intercept;
  double slope;
  double slope_error;
};
// The rows have both outcomes, and scores that differ. None if the score separates the outcomes.
std::optional<Calibration> fit_calibration(const ObservedRows& rows, Cancellation& cancellation);

struct CardCheck {
  // An alarm needs a size that matters, and evidence at this level.
  static constexpr double alarm_level = 0.01;
  static constexpr double level_that_matters = 1.25;  // a factor in the odds of the event
  static constexpr double slope_that_matters = 1.5;   // a factor from 1
  static constexpr double loss_that_matters = 0.03;   // of AUC
  // With less, the lack of an alarm shows little.
  static constexpr std::size_t fewest_rows = 100;
  static constexpr Count fewest_of_each_outcome = 20;

  // `outcomes` is as find_events() gives it, or empty. A group key is constant by design, so the
  // inputs of `group_predictors` are not checked.
  CardCheck(const Card& card, const std::optional<Development>& development,
            const Scorer::Scores& scores, std::span<const Id> outcomes, const Weights& weights,
            Cancellation& cancellation, std::span<const std::size_t> group_predictors = {});

  bool is_shifted() const { return stability && stability->shift >= Stability::Shift::moderate; }
  bool has_alarm() const {
    return is_empty_card || !broken_inputs.empty() || is_shifted() || is_miscalibrated || is_weaker;
  }
  // None if there was nothing to check.
  std::optional<String> verdict() const;

  std::uint64_t n;  // the rows that have an outcome, if any has
  std::optional<Count> events;
  double expected_rate = 0;
  std::optional<double> observed_rate, calibration_p, slope, brier;
  std::optional<double> auc, auc_low, auc_high, ks;

  std::optional<Stability> stability;
  bool is_empty_card = false;
  Diagnostics broken_inputs;  // they are among the notes too
  bool is_miscalibrated = false;
  bool is_weaker = false;
  bool has_too_few_rows = false;
  Diagnostics notes;
};

// A source that is to be checked against a card, as a whole or by group.
struct Monitor {
  // The columns are the card's, and then the target if there is one. It throws what would be an
  // error in any group, and codes the outcomes.
  void bind(Dataset& whole) const;
  CardCheck check(const Dataset& data, const std::optional<Development>& development,
                  Cancellation& cancellation) const;
  Scorer::Scores score_rows(const Dataset& data, Cancellation& cancellation) const;

  const Card& card;
  Scorer scorer{card};
  bool has_target = false;
  ColumnList group_predictors = {};  // indexes in the card
  Diagnostics notes = {};
};

}  // namespace covary
