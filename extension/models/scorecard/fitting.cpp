#include "models/scorecard/fitting.hpp"

#include <numeric>

#include "models/scorecard/validation.hpp"
#include "models/scorecard/woe_model.hpp"
#include "models/screening/selection.hpp"

namespace covary {
namespace {

// Those that may enter the model. The others get their reasons.
Vector<Candidate*> eligible(std::span<Candidate> candidates, const ColumnList& keep) {
  Vector<Candidate*> usable;
  double factors = 0;
  const Candidate* leak = nullptr;
  for (Candidate& candidate : candidates) {
    const Column& column = *candidate.bins.column;
    candidate.must_stay = contains(keep, column.reading().index);
    if (candidate.must_stay && !candidate.alone)
      throw InputError("keep has ", quote(column.name()), ", which cannot be used. ",
                       Diagnostics(candidate.reason).render());
    if (!candidate.reason && !candidate.must_stay)
      candidate.reason = get_exclusion_reason(candidate.score, column);
    if (candidate.reason) continue;
    const Score& score = candidate.score;
    if (score.determines_target && (leak == nullptr || &column < leak->bins.column))
      leak = &candidate;
    if (!score.warnings.empty() && !column.reading().is_named) {
      candidate.reason = Diagnostic(DiagnosticCode::excluded_as_leak,
                                    to_digits(score.iv.value_or(0), 2), score.warnings.render());
      continue;
    }
    usable.push_back(&candidate);
    factors += std::exp(std::min(candidate.evidence, 100.0));
  }
  if (leak != nullptr)
    throw InputError("the column ", quote(leak->score.name),
                     " determines the target, so it is a probable leak; leave it out with ignored");
  // The mean Bayes factor is that of "one of them has an effect". Noise has a mean of 1.
  if (factors >= 3 * static_cast<double>(usable.size())) return usable;
  const double mean_factor = to_digits(factors / static_cast<double>(usable.size()), 2);
  std::erase_if(usable, [&](Candidate* candidate) {
    if (!candidate->must_stay)
      candidate->reason = Diagnostic(DiagnosticCode::all_noise, mean_factor);
    return !candidate->must_stay;
  });
  return usable;
}

// A column's own effect on some of the rows, centred and of length 1.
Vector<double> direction_of(const Candidate& candidate) {
  constexpr std::size_t enough_rows = 2000;
  const Vector<Id>& codes = candidate.bins.table.coding.codes;
  const Column& column = *candidate.bins.column;
  const std::uint64_t n = column.count_observations();
  const std::size_t size = to_index(std::min<std::uint64_t>(n, enough_rows));
  Vector<double> values(size);
  std::uint64_t before = 0;
  for (std::size_t i = 0, row = 0; candidate.alone && i < size; ++i) {
    const auto position = static_cast<std::uint64_t>((UInt128{i} * n + mix(i, size) % n) / size);
    if (!column.has_counts()) row = to_index(position);
    while (column.has_counts() &&
           before + static_cast<std::uint64_t>(column.get_count(row)) <= position)
      before += static_cast<std::uint64_t>(column.get_count(row++));
    values[i] = candidate.alone->values[codes[row]];
  }
  const double mean = std::reduce(values.begin(), values.end()) / static_cast<double>(size);
  for (double& value : values) value -= mean;
  const double length =
      std::sqrt(std::transform_reduce(values.begin(), values.end(), values.begin(), 0.0));
  for (double& value : values) value = length > 0 ? value / length : 0;
  return values;
}

// For a column that the model left out: noise, or the one in the card that it is most like.
void explain(std::span<Candidate* const> offered, const FittedCard& card,
             Cancellation& cancellation) {
  Vector<Vector<double>> directions;
  for (const FittedCard::Predictor& predictor : card.predictors)
    directions.push_back(direction_of(*predictor.candidate));
  for (Candidate* candidate : offered) {
    if (!candidate->reason || candidate->reason->code == DiagnosticCode::one_class) continue;
    if (candidate->evidence <= 0) {
      candidate->reason = Diagnostic(DiagnosticCode::may_be_noise, candidate->get_bayes_factor());
      continue;
    }
    const Vector<double> own = direction_of(*candidate);
    cancellation.advance(own.size() * directions.size());
    std::pair<double, const Candidate*> closest{0.5, nullptr};
    for (std::size_t i = 0; i < directions.size(); ++i) {
      const double correlation =
          std::transform_reduce(own.begin(), own.end(), directions[i].begin(), 0.0);
      if (correlation > closest.first) closest = {correlation, card.predictors[i].candidate};
    }
    if (closest.second != nullptr)
      candidate->reason =
          Diagnostic(DiagnosticCode::repeats_predictor, quote(closest.second->score.name),
                     to_digits(closest.first, 2));
  }
}

// Returns the mean, in the population, that it takes off.
double centre(FittedCard::Predictor& predictor, const Target& target) {
  double sum = 0;
  for (std::size_t i = 0; i < predictor.log_odds.size(); ++i) {
    const auto [events, others] = predictor.classes.table.effective[i];
    sum += (events * target.odds_factor + others) * predictor.log_odds[i];
  }
  const double mean =
      sum / (target.effective.events * target.odds_factor + target.effective.non_events);
  for (std::size_t i = 0; i < predictor.log_odds.size(); ++i)
    predictor.log_odds[i] =
        predictor.classes.table.effective[i].total() > 0 ? predictor.log_odds[i] - mean : 0;
  return mean;
}

// Finds two neighbouring classes of which the riskier has more points. Specified classes of labels
// have no order, so they are taken in that of their rates.
Diagnostics describe_reversal(const FineBins& classes, std::span<const std::int32_t> points) {
  const bool has_ranges = std::ranges::any_of(
      classes.classes, [](const ValueClass& each) { return each.range.has_value(); });
  Vector<std::tuple<double, double, std::int32_t>> ordered;  // the sort key, the rate, the points
  for (std::size_t i = 0; i < (classes.is_specified ? classes.size() : classes.mergeable); ++i) {
    const ValueClass& values = classes.classes[i];
    const std::optional<double> rate = classes.table.event_rate(i);
    if (!rate || (has_ranges ? !values.range : values.members.empty())) continue;
    ordered.emplace_back(values.range         ? values.range->high.as_double()
                         : classes.is_ordered ? static_cast<double>(i)
                                              : *rate,
                         *rate, points[i]);
  }
  std::ranges::sort(ordered);
  for (std::size_t i = 1; i < ordered.size(); ++i) {
    const auto [key, rate, score] = ordered[i];
    const auto [previous_key, previous_rate, previous_score] = ordered[i - 1];
    if ((rate - previous_rate) * (score - previous_score) > 0)
      return Diagnostic(DiagnosticCode::points_against_rates, previous_score,
                        to_digits(100 * previous_rate, 3), score, to_digits(100 * rate, 3));
  }
  return {};
}

// The log odds that, in place of a predictor's own in every row, leave the mean risk unchanged.
// `odds` are the card's, by row.
double find_fallback(const FittedCard::Predictor& predictor, std::span<const double> odds,
                     const Weights& weights, double expected_events, Cancellation& cancellation) {
  const Id* const codes = predictor.classes.table.coding.codes.data();
  double fallback = 0;
  for (int step = 0; step < 30; ++step) {
    cancellation.advance(odds.size());
    Vector<double> factors;
    for (const double log_odds : predictor.log_odds)
      factors.push_back(std::exp(fallback - log_odds));
    double events = 0;
    double non_events = 0;
    double information = 0;
    for (std::size_t row = 0; row < odds.size(); ++row) {
      const double q = 1 / (1 + odds[row] * factors[codes[row]]);
      const double weight = weights[row];
      events += weight * (1 - q);
      non_events += weight * q;
      information += weight * q * (1 - q);
    }
    // Newton's method on the logit of the mean risk, which is nearly linear in the fallback.
    const double total = events + non_events;
    const double error =
        std::log(events / non_events) - std::log(expected_events / (total - expected_events));
    const double change =
        std::clamp(error * events * non_events / (information * total), -2.0, 2.0);
    if (!std::isfinite(change)) break;
    fallback -= change;
    if (std::abs(change) < 1e-2) break;
  }
  return round_fallback(fallback);
}

Vector<double> find_fallbacks(const FittedCard& card, const Target& target,
                              Cancellation& cancellation) {
  Vector<double> odds(target.column.size(), std::exp(card.log_odds));
  for (const FittedCard::Predictor& predictor : card.predictors) {
    cancellation.advance(odds.size());
    Vector<double> factors;
    for (const double log_odds : predictor.log_odds) factors.push_back(std::exp(log_odds));
    for (std::size_t row = 0; row < odds.size(); ++row)
      odds[row] *= factors[predictor.classes.table.coding.codes[row]];
  }
  double expected_events = 0;
  for (std::size_t row = 0; row < odds.size(); ++row)
    expected_events += target.weights[row] * (1 - 1 / (1 + odds[row]));
  Vector<double> fallbacks;
  for (const FittedCard::Predictor& predictor : card.predictors)
    fallbacks.push_back(
        find_fallback(predictor, odds, target.weights, expected_events, cancellation));
  return fallbacks;
}

}  // namespace

NewCard fit_scorecard(const TrainingData& sample, const CardOptions& options,
                      ExecutionContext context) {
  const Target& target = sample.target;
  Vector<Candidate> candidates = create_candidates(sample, options, options.binning, context);
  const Vector<Candidate*> offered = eligible(candidates, options.keep);
  FittedCard card = options.method == CardOptions::Method::woe
                        ? fit_woe_model(target, offered, options, context.cancellation)
                        : fit_joint_model(target, offered, options, context);
  explain(offered, card, context.cancellation);

  Vector<CardRow> rows(1);
  Vector<std::int32_t> scores(target.column.size());
  for (FittedCard::Predictor& predictor : card.predictors) {
    card.log_odds += centre(predictor, target);
    const FineBins& classes = predictor.classes;
    Vector<std::int32_t> points;
    for (const double log_odds : predictor.log_odds)
      points.push_back(round_points(options.scale.points_for(log_odds)));
    for (std::size_t i = 0; i < classes.size(); ++i) {
      const BinRow bin(i, classes.classes[i], *classes.column, classes.table, i);
      Diagnostics notes = i == 0 ? predictor.candidate->score.warnings : Diagnostics();
      if (i == 0) notes.add(classes.column->diagnostics());
      if (i == 0) notes.add(describe_reversal(classes, points));
      if (bin.n > 0 && bin.n < 20) notes.add(DiagnosticCode::small_bin);
      rows.push_back({{classes.column->name(), bin, notes},
                      predictor.coefficient,
                      predictor.log_odds[i],
                      points[i],
                      classes.column});
    }
    context.cancellation.advance(scores.size());
    for (std::size_t row = 0; row < scores.size(); ++row)
      scores[row] += points[classes.table.coding.codes[row]];
  }
  for (const Candidate& candidate : candidates) {
    if (candidate.reason) rows.push_back({{candidate.score.name, {}, candidate.reason}});
  }

  Diagnostics notes{
      describe_points(target.column.name(), Cell::of(target.event.value_or(OwnedLabel())))};
  if (card.predictors.empty()) notes.add(DiagnosticCode::empty_scorecard);
  notes.add(card.notes);
  notes.add(target.notes);
  notes.add(target.describe_dropped_rows());
  const std::int32_t base = round_points(options.scale.base_for(card.log_odds));
  rows[0] = {{"(intercept)", {}, notes}, card.intercept, card.log_odds, base};
  for (std::int32_t& score : scores) score += base;
  return {std::move(rows), development_of(target, scores, context.cancellation),
          find_fallbacks(card, target, context.cancellation)};
}

}  // namespace covary
