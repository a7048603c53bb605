#include "statistics/roc.hpp"

#include <cmath>

#include "statistics/ranks.hpp"

namespace covary {

// A row's placement is the share of the other outcome that it beats. The AUC is their mean, and its
// variance follows from theirs (DeLong, DeLong and Clarke-Pearson 1988), in which a row counts by
// the square of its weight.
Roc::Roc(std::span<const ScoreRun> runs, Cancellation& cancellation) {
  for (const ScoreRun& run : runs) all += run.effective;
  if (all.events == 0 || all.non_events == 0) return;
  Contest<double, double> contest{all.events, all.non_events};
  std::array<EffectiveOutcomes, 2> powers;  // of the placements: sums of the first and the second
  double rank_squares = 0;
  double rank_fourths = 0;
  for (const ScoreRun& run : runs) {
    cancellation.advance(4);
    const auto tie = contest.add(run.effective.events, run.effective.non_events);
    const double of_event = tie.twice_wins_1() / 2 / all.non_events;
    const double of_other = 1 - tie.twice_wins_2() / 2 / all.events;
    const double rank = (tie.below() + tie.size() / 2) / all.total() - 0.5;
    powers[0] += {run.squares.events * of_event, run.squares.non_events * of_other};
    powers[1] +=
        {run.squares.events * of_event * of_event, run.squares.non_events * of_other * of_other};
    rank_squares += tie.size() * rank * rank;
    rank_fourths += tie.size() * rank * rank * rank * rank;
  }
  auc = std::min(contest.auc().to_double(), 1.0);
  ks = contest.ks().to_double();
  // Effective weights add up to the same as their squares.
  const auto part = [&](double EffectiveOutcomes::* outcome) {
    const double n = all.*outcome;
    return std::max(0.0, (powers[1].*outcome - 2 * auc * powers[0].*outcome) / n + auc * auc) /
           (n - 1);
  };
  if (std::min(all.events, all.non_events) >= 2) {
    std_error = std::sqrt(part(&EffectiveOutcomes::events) + part(&EffectiveOutcomes::non_events));
  }
  if (runs.size() < 2 || rank_squares == 0) return;
  rank_r2 = all.events * all.non_events / all.total() * (auc - 0.5) * (auc - 0.5) / rank_squares;
  rank_kurtosis = all.total() * rank_fourths / (rank_squares * rank_squares);
}

}  // namespace covary
