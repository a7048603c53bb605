#include "models/scorecard/validation.hpp"

#include "columns/column_checks.hpp"
#include "columns/excluded_columns.hpp"
#include "models/scorecard/characteristics.hpp"
#include "numeric/distributions/tails.hpp"

namespace covary {
namespace {

using Ranking = Validation::Ranking;

// Each row's place among these bands.
Vector<Id> band_of_rows(const ScoredSample& scored, std::span<const GainsBand> gains) {
  Vector<Id> places;
  for (const std::int32_t score : scored.scores.points) {
    const auto band = std::find_if(gains.begin(), gains.end() - 1, [&](const GainsBand& each) {
      return score <= each.high.as_integer();
    });
    places.push_back(static_cast<Id>(band - gains.begin()));
  }
  return places;
}

Ranking judge_ranking(const CardCheck& check) {
  if (check.has_too_few_rows) return Ranking::too_few_rows;
  const double auc = check.auc.value_or(0.5);
  if (check.auc_high.value_or(1) < 0.5) return Ranking::reversed;
  if (!(check.auc_low.value_or(auc) > 0.5)) return Ranking::as_chance;
  if (auc >= 0.8) return auc >= 0.9 ? Ranking::very_good : Ranking::good;
  return auc >= 0.7 ? Ranking::fair : Ranking::weak;
}

void add_curves(const ScoredSample& scored, const Validation& report, std::size_t bars,
                Validation::Sample& sample) {
  const EffectiveOutcomes all = scored.target.effective;
  sample.event_shares.resize(bars);
  sample.non_event_shares.resize(bars);
  sample.roc = {{0, 0}};
  EffectiveOutcomes so_far;
  for (const ScoreRun& run : scored.runs) {
    const auto bar = static_cast<std::size_t>((run.score.as_integer() - report.histogram_start) /
                                              report.histogram_step);
    sample.event_shares[bar] += run.effective.events / all.events;
    sample.non_event_shares[bar] += run.effective.non_events / all.non_events;
    so_far += run.effective;
    const Validation::Point point{so_far.non_events / all.non_events, so_far.events / all.events};
    const bool is_visible = point.x + point.y > sample.roc.back().x + sample.roc.back().y + 0.004;
    if (is_visible || &run == &scored.runs.back()) sample.roc.push_back(point);
  }
}

void add_calibration(const ScoredSample& scored, Validation::Sample& sample) {
  const Vector<Id> places = band_of_rows(scored, sample.gains);
  Vector<double> weights(sample.gains.size());
  sample.calibration.resize(weights.size());
  for (std::size_t row = 0; row < places.size(); ++row) {
    weights[places[row]] += scored.target.weights[row];
    sample.calibration[places[row]].x +=
        scored.target.weights[row] * probability_of(scored.scores.log_odds[row]);
  }
  for (std::size_t i = 0; i < weights.size(); ++i)
    sample.calibration[i] = {sample.calibration[i].x / weights[i], sample.gains[i].event_rate};
}

Validation::Sample validate(const ScoredSample& scored, const Validation& report, std::size_t bars,
                            Cancellation& cancellation) {
  const Target& target = scored.target;
  const CardCheck check(report.card, report.development, scored.scores, target.coding.codes,
                        target.weights, cancellation);
  Validation::Sample sample{scored.table, check,
                            Scorer(report.card).rows_with_unseen(scored.scores, target.weights),
                            judge_ranking(check)};
  sample.gains = report.samples.empty()
                     ? gains_bands(scored.runs, target.odds_factor, 10, cancellation)
                     : compute_gains_in_bands(scored.runs, target.odds_factor,
                                              report.samples[0].gains, cancellation);
  add_curves(scored, report, bars, sample);
  add_calibration(scored, sample);
  return sample;
}

// Bars of a round width. Returns their number.
std::size_t choose_bars(std::span<const ScoredSample> samples, Validation& report) {
  Count lowest = samples[0].runs.front().score.as_integer();
  Count highest = lowest;
  for (const ScoredSample& sample : samples) {
    lowest = std::min(lowest, sample.runs.front().score.as_integer());
    highest = std::max(highest, sample.runs.back().score.as_integer());
  }
  Count step = 1;
  for (int turn = 0; (highest - lowest) / step >= 30; ++turn)
    step = turn % 3 == 1 ? step * 5 / 2 : step * 2;
  report.histogram_step = step;
  report.histogram_start = lowest - (lowest % step + step) % step;
  return static_cast<std::size_t>((highest - report.histogram_start) / step) + 1;
}

void add_stability(const ScoredSample& before, const ScoredSample& after, Validation& report,
                   Cancellation& cancellation) {
  const auto compare = [&](std::span<const Id> earlier, std::span<const Id> later,
                           std::size_t size) {
    cancellation.advance(earlier.size() + later.size());
    return Stability(count_classes(earlier, size, before.target.weights),
                     count_classes(later, size, after.target.weights), cancellation);
  };

  for (std::size_t i = 0; i < report.card.predictors.size(); ++i) {
    report.stabilities.push_back(compare(before.scores.classes[i], after.scores.classes[i],
                                         report.card.predictors[i].classes.size() + 1));
    double& shift = report.score_shifts.emplace_back();
    for (const ClassShare& share : compute_class_shares(
             report.card.predictors[i], after.scores.classes[i], {}, after.target.weights))
      shift += share.compute_score_shift();
  }
}

}  // namespace

Vector<GainsBand> gains_of(const Target& target, const Column& score, std::size_t bands,
                           Cancellation& cancellation) {
  target.require_event();
  require_numbers(score, "missing_values");
  Vector<ScoreRun> runs = target.runs_of(SortedColumn(score, target.coding.codes, cancellation));
  const Roc roc(runs, cancellation);
  if (roc.all.events == 0 || roc.all.non_events == 0) {
    throw UndefinedResultError("the rows that have a score do not have both events and non-events");
  }
  if (roc.auc > 0.5) std::ranges::reverse(runs);
  return gains_bands(runs, target.odds_factor, bands, cancellation);
}

ScoredSample::ScoredSample(const Card& card, String table_name, TrainingData data,
                           Cancellation& cancellation)
    : table(std::move(table_name)), target(std::move(data.target)) {
  const Scorer scorer(card);
  scorer.check(data.predictors);
  scorer.score(data.predictors, target.column.size(), scores, cancellation);
  runs = runs_by_score(scores.points, target.coding.codes, target.effective_weights, cancellation);
}

Development development_of(const Target& target, std::span<const std::int32_t> scores,
                           Cancellation& cancellation) {
  const Vector<ScoreRun> runs =
      runs_by_score(scores, target.coding.codes, target.effective_weights, cancellation);
  const Roc roc(runs, cancellation);
  Development development{{}, {}, 1 - roc.auc, roc.std_error};
  const double rows = target.weights.effective().totals(scores.size())[0];
  double before = 0;
  for (const GainsBand& band : gains_bands(runs, target.odds_factor, 10, cancellation)) {
    development.highs.push_back(band.high.as_double());
    development.rows.push_back(to_digits(
        rows * (band.cumulative_share - std::exchange(before, band.cumulative_share)), 10));
  }
  return development;
}

Validation::Validation(const Card& validated, std::span<const ScoredSample> scored,
                       Cancellation& cancellation)
    : card(validated),
      target(scored[0].target.column.name()),

      development(card.development) {
  if (!development && scored.size() > 1)
    development = development_of(scored[0].target,
                                 compute_development_scores(card, scored[0].scores, cancellation),
                                 cancellation);
  // A card stores its note as text. The page shows the start of that elsewhere.
  std::string_view stored_note = card.note;
  if (const String meaning = describe_points(target, card.event.view()).render();
      stored_note.starts_with(meaning))
    stored_note.remove_prefix(std::min(meaning.size() + 2, stored_note.size()));
  if (!stored_note.empty()) notes.add(DiagnosticCode::stored_note, stored_note);
  const std::size_t bars = choose_bars(scored, *this);
  for (const ScoredSample& each : scored) {
    if (!card.note.contains(each.target.notes.render()))
      notes.add(describe_in_column(each.table, each.target.notes));
    samples.push_back(validate(each, *this, bars, cancellation));
  }
  if (scored.size() == 1) return;
  add_stability(scored[0], scored[1], *this, cancellation);
  is_test_the_training = equal_ignoring_case(scored[0].table, scored[1].table);
}

void Validation::add_periods(const Monitor& monitor, const Dataset& data,
                             Cancellation& cancellation) {
  constexpr std::size_t most_periods = 240;
  if (data.groups.size() > most_periods)
    throw InputError("group_by has ", data.groups.size(), " values, and a page shows at most ",
                     most_periods);
  for (const Dataset::Group& group : data.groups) {
    try {
      periods.push_back(
          {group.key, monitor.check(data.get_part(group), development, cancellation)});
    } catch (const UndefinedResultError& error) {
      notes.add(DiagnosticCode::period_excluded, error.what());
    }
  }
}

}  // namespace covary
