// Bands of a score, and what each adds to the events that it finds.
#pragma once

#include <span>

#include "statistics/roc.hpp"

namespace covary {

// Counts are of rows. Rates, shares and means are weighted.
struct GainsBand {
  std::size_t number;  // from 1
  Number low;          // its least score
  Number high;
  std::uint64_t n;
  std::uint64_t events;
  double event_rate;
  std::optional<double> mean_score;  // unless some score is infinite
  double lift;                       // its event rate over the whole sample's
  double cumulative_share;           // of all rows, in this band and the riskier ones
  double cumulative_events;          // the same share of the events
  double ks;                         // that, less the same share of the non-events
  // If this band and the safer ones are approved: their share of all rows, and their event rate.
  double approval_rate;
  double approved_event_rate;
};

// Up to so many bands of about equal weight. The runs are riskiest first, and have both outcomes.
Vector<GainsBand> gains_bands(std::span<const ScoreRun> runs, double odds_factor, std::size_t bands,
                              Cancellation& cancellation);
// The same for ascending scores, in the bands of another sample. A band may be empty, with NaN
// rates.
Vector<GainsBand> compute_gains_in_bands(std::span<const ScoreRun> runs, double odds_factor,
                                         std::span<const GainsBand> bands,
                                         Cancellation& cancellation);

}  // namespace covary
