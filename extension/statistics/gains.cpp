#include "statistics/gains.hpp"

namespace covary {
namespace {

// Forms one band after another, from the riskiest.
class BandBuilder {
 public:
  BandBuilder(std::span<const ScoreRun> runs, double odds_factor) : odds_factor_(odds_factor) {
    for (const ScoreRun& run : runs) all_ += get_weights(run);
  }

  EffectiveOutcomes get_weights(const ScoreRun& run) const {
    return {run.effective.events * odds_factor_, run.effective.non_events};
  }
  // Of the runs so far, with `added_weight` more.
  double get_cumulative_share(double added_weight) const {
    return (so_far_.total() + added_weight) / all_.total();
  }
  bool is_band_weightless() const { return band_.total() == 0; }

  void add_run(const ScoreRun& run) {
    const EffectiveOutcomes weights = get_weights(run);
    rows_ += run.rows;
    band_ += weights;
    so_far_ += weights;
    if (std::isfinite(run.score.as_double()))
      score_sum_ = score_sum_ + WideFloat(run.score.as_double()) * weights.total();
  }

  void end_band(Number low, Number high) {
    const double rate = band_.events / band_.total();
    const bool has_mean =
        std::isfinite(low.as_double()) && std::isfinite(high.as_double()) && band_.total() > 0;
    const EffectiveOutcomes approved = all_ - std::exchange(before_band_, so_far_);
    bands.push_back(
        {bands.size() + 1, low, high, static_cast<std::uint64_t>(rows_.total()),
         static_cast<std::uint64_t>(rows_.events), rate,
         has_mean ? std::optional((score_sum_ / band_.total()).to_double()) : std::nullopt,
         rate / (all_.events / all_.total()), get_cumulative_share(0), so_far_.events / all_.events,
         std::abs(so_far_.events / all_.events - so_far_.non_events / all_.non_events),
         approved.total() / all_.total(), approved.events / approved.total()});
    rows_ = {};
    band_ = {};
    score_sum_ = {};
  }

  Vector<GainsBand> bands;

 private:
  double odds_factor_;
  EffectiveOutcomes all_;
  EffectiveOutcomes so_far_;
  EffectiveOutcomes before_band_;
  Outcomes rows_;
  EffectiveOutcomes band_;
  WideFloat score_sum_;
};

}  // namespace

Vector<GainsBand> gains_bands(std::span<const ScoreRun> runs, double odds_factor, std::size_t bands,
                              Cancellation& cancellation) {
  BandBuilder builder(runs, odds_factor);
  for (std::size_t first = 0, end = 0; first < runs.size(); first = end) {
    // It ends at the next multiple of 1 / bands, or after the tie that holds that point. A tie that
    // holds two such points starts a band, so that it does not swallow a small tail.
    const auto get_progress = [&](double added_weight) {
      return std::floor(builder.get_cumulative_share(added_weight) * static_cast<double>(bands) +
                        1e-9);
    };
    for (const double start = get_progress(0); end < runs.size(); ++end) {
      cancellation.advance(8);
      const double weight = builder.get_weights(runs[end]).total();
      const bool is_full = get_progress(0) > start || get_progress(weight) > start + 1;
      if (is_full && !builder.is_band_weightless() && weight > 0) break;
      builder.add_run(runs[end]);
    }
    const auto [low, high] = std::minmax(runs[first].score, runs[end - 1].score);
    builder.end_band(low, high);
  }
  return std::move(builder.bands);
}

Vector<GainsBand> compute_gains_in_bands(std::span<const ScoreRun> runs, double odds_factor,
                                         std::span<const GainsBand> bands,
                                         Cancellation& cancellation) {
  BandBuilder builder(runs, odds_factor);
  cancellation.advance(8 * runs.size());
  auto run = runs.begin();
  for (const GainsBand& band : bands) {
    for (; run != runs.end() && (&band == &bands.back() || !(band.high < run->score)); ++run)
      builder.add_run(*run);
    builder.end_band(band.low, band.high);
  }
  return std::move(builder.bands);
}

}  // namespace covary
