// All that a card's page shows of one or two samples.
#pragma once

#include "models/scorecard/monitoring.hpp"

namespace covary {

// Up to so many bands of a score, riskiest first whichever way it runs.
Vector<GainsBand> gains_of(const Target& target, const Column& score, std::size_t bands,
                           Cancellation& cancellation);

Development development_of(const Target& target, std::span<const std::int32_t> scores,
                           Cancellation& cancellation);

// A table that has been scored.
struct ScoredSample {
  // The predictors are the card's, and the target has the card's event.
  ScoredSample(const Card& card, String table_name, TrainingData data, Cancellation& cancellation);

  String table;
  Scorer::Scores scores;
  Target target;
  Vector<ScoreRun> runs;
};

struct Validation {
  struct Point {
    double x;
    double y;
  };

  enum class Ranking { too_few_rows, reversed, as_chance, weak, fair, good, very_good };

  struct Sample {
    String table;
    CardCheck check;
    std::uint64_t rows_with_unseen;  // a label or blank that training never saw
    Ranking ranking;
    // Shares of the non-events (x) and events (y) at or under a score, from (0, 0) to (1, 1).
    Vector<Point> roc = {};
    // Mean probability (x) and event rate (y) of about ten bands.
    Vector<Point> calibration = {};
    // Of the events, and of the non-events, in each bar of the score's histogram.
    Vector<double> event_shares = {};
    Vector<double> non_event_shares = {};
    Vector<GainsBand> gains = {};  // riskiest first, in the first sample's bands
  };

  struct Period {
    Figure key;
    CardCheck check;
  };

  // The training sample, and perhaps a test sample.
  Validation(const Card& validated, std::span<const ScoredSample> scored,
             Cancellation& cancellation);

  // The data are grouped by period, and the monitor has bound them.
  void add_periods(const Monitor& monitor, const Dataset& data, Cancellation& cancellation);

  const Card& card;
  String target;
  Diagnostics notes;  // on the card as a whole

  // Bar i holds the whole scores from histogram_start + i × histogram_step, up to the next bar's.
  Count histogram_start = 0;
  Count histogram_step = 1;

  Vector<Sample> samples;
  std::optional<Development> development;  // the card's, or else that of the first of two samples
  bool is_test_the_training = false;
  Vector<Period> periods;         // of the last sample
  Vector<Stability> stabilities;  // by predictor
  Vector<double> score_shifts;    // likewise: its part of the change in the mean score
};

}  // namespace covary
