#include "models/scorecard/monitoring.hpp"

#include "columns/column_checks.hpp"
#include "models/regression/logistic.hpp"
#include "models/scorecard/characteristics.hpp"
#include "numeric/distributions/distributions.hpp"

namespace covary {

namespace {

double two_sided_p(double z) { return 2 * normal_probability(Side::upper, std::abs(z)); }

// For normal scores AUC is Φ(z). This is z in the development sample, and its standard error. A
// card that was fitted on few rows is somewhat off on all others, which is no sign of change.
struct Separation {
  explicit Separation(const std::optional<Development>& development) {
    if (!development || !(development->auc > 0.5 && development->auc < 1)) return;
    z = normal_quantile(development->auc);
    error =
        development->auc_error.value_or(0) * std::sqrt(2 * std::numbers::pi) * std::exp(z * z / 2);
  }

  // The errors of the card's own intercept, which is about √(1/events + 1/others), and slope.
  double level_error() const { return std::numbers::sqrt2 * error; }
  double slope_error() const { return error > 0 ? error / z : 0; }

  double z = 0;
  double error = 0;
};

// The score test that the card's odds need no common factor (Cox 1958). Its variance is the one
// that the card predicts, for weights that depend on the outcome alone. Others can only add to it.
double check_level(const ObservedRows& rows, double card_error, CardCheck& check) {
  const std::array totals = rows.weights.totals(rows.events.size(), rows.events);
  const double total = totals[0] + totals[1];
  std::array<double, 2> squares{};
  std::array<double, 2> spreads{};  // to be multiplied by each outcome's typical weight
  double expected = 0;
  double brier = 0;
  double sandwich = 0;
  for (std::size_t row = 0; row < rows.events.size(); ++row) {
    const double weight = rows.weights[row];
    const double p = probability_of(rows.log_odds[row]);
    const double error = weight * (rows.events[row] - p) * (rows.events[row] - p);
    expected += weight * p;
    brier += error;
    sandwich += rows.weights.get_unit_weight(row) * error;
    squares[rows.events[row]] += rows.weights.get_unit_weight(row) * weight;
    spreads[0] += weight * p * (1 - p) * p;
    spreads[1] += weight * p * (1 - p) * (1 - p);
  }
  const auto typical = [&](std::size_t outcome) {
    return totals[outcome] > 0 ? squares[outcome] / totals[outcome]
                               : (squares[0] + squares[1]) / total;
  };
  const double variance = std::max(spreads[0] * typical(0) + spreads[1] * typical(1),
                                   rows.weights.are_sampling() ? sandwich : 0);
  const double gap = std::max(0.0, std::abs(totals[1] - expected) - typical(1) / 2);
  const double p_value = gap > 0 ? two_sided_p(gap / std::sqrt(variance)) : 1;
  check.observed_rate = totals[1] / total;
  check.expected_rate = expected / total;
  check.brier = brier / total;
  const double factor = totals[1] / totals[0] / (expected / (total - expected));
  const double noise =
      add_in_quadrature(std::sqrt(variance), card_error * (spreads[0] + spreads[1]));
  if (gap > 0 && two_sided_p(gap / noise) < CardCheck::alarm_level &&
      std::max(factor, 1 / factor) >= CardCheck::level_that_matters) {
    check.is_miscalibrated = true;
    check.notes.add(DiagnosticCode::event_rate_differs, to_digits(totals[1] / expected, 2));
  }
  return p_value;
}

// The coefficient of the card's log odds in a logistic fit, which should be 1. Returns its p-value.
std::optional<double> check_slope(const ObservedRows& rows, double card_error, CardCheck& check,
                                  Cancellation& cancellation) {
  const std::optional<Calibration> calibration = fit_calibration(rows, cancellation);
  if (!calibration) return std::nullopt;
  const double slope = check.slope.emplace(calibration->slope);
  const double error = calibration->slope_error;
  if (two_sided_p((slope - 1) / add_in_quadrature(error, card_error)) < CardCheck::alarm_level &&
      (slope >= CardCheck::slope_that_matters || slope <= 1 / CardCheck::slope_that_matters)) {
    check.is_miscalibrated = true;
    check.notes.add(slope < 1 ? Diagnostic(DiagnosticCode::slope_too_flat)
                              : Diagnostic(DiagnosticCode::slope_too_steep));
  }
  return two_sided_p((slope - 1) / error);
}

// A card flatters the rows that it was fitted on: k parameters add about 2k Var(z) to the gap in z²
// between those rows and new ones.
double auc_on_new_rows(const Card& card, const Development& development) {
  const auto [z, error] = Separation(development);
  if (z == 0) return development.auc;
  double parameters = 0;
  for (const SavedColumn& column : card.predictors)
    parameters += static_cast<double>(column.classes.size() - 1);

  return normal_probability(Side::lower,
                            std::sqrt(std::max(0.0, z * z - 2 * parameters * error * error)));
}

void check_ranking(const Roc& roc, const Card& card, const std::optional<Development>& development,
                   CardCheck& check) {
  const double auc = check.auc.emplace(1 - roc.auc);  // more points are safer
  check.ks = roc.ks;
  if (!roc.std_error) return;
  check.auc_low = std::max(0.0, auc - normal_critical_value * *roc.std_error);
  check.auc_high = std::min(1.0, auc + normal_critical_value * *roc.std_error);
  if (!development) return;
  const double expected = auc_on_new_rows(card, *development);
  const double noise = add_in_quadrature(*roc.std_error, development->auc_error.value_or(0));
  check.is_weaker =
      expected - auc >= CardCheck::loss_that_matters &&
      normal_probability(Side::upper, (expected - auc) / noise) < CardCheck::alarm_level;
  if (check.is_weaker)
    check.notes.add(DiagnosticCode::auc_dropped, to_digits(auc, 3), to_digits(development->auc, 3));
}

Stability shift_of_scores(const Development& development, std::span<const std::int32_t> scores,
                          const Weights& weights, Cancellation& cancellation) {
  Vector<Id> bands(scores.size());
  for (std::size_t band = 0; band + 1 < development.highs.size(); ++band) {
    cancellation.advance(scores.size());
    for (std::size_t row = 0; row < scores.size(); ++row)
      bands[row] += scores[row] > development.highs[band] ? 1U : 0U;
  }
  return {development.rows, count_classes(bands, development.rows.size(), weights), cancellation};
}

}  // namespace

ObservedRows::ObservedRows(const Scorer::Scores& scores, std::span<const Id> outcomes,
                           Weights row_weights)
    : weights(std::move(row_weights)) {
  Vector<Id> known;
  for (Id row = 0; row < outcomes.size(); ++row) {
    if (outcomes[row] == no_outcome || !(weights[row] > 0)) continue;
    known.push_back(row);
    points.push_back(scores.points[row]);
    log_odds.push_back(scores.log_odds[row]);
    events.push_back(outcomes[row]);
  }
  weights.keep_rows(known);
}

std::optional<Diagnostic> detect_missing_outcomes(std::span<const Id> outcomes,
                                                  const Weights& weights) {
  if (outcomes.empty()) return std::nullopt;
  const Count missing_count = weights.count_observations(outcomes, no_outcome);
  if (missing_count == 0) return std::nullopt;
  return Diagnostic(DiagnosticCode::rows_without_outcome, missing_count,
                    weights.count_observations(outcomes.size()));
}

std::optional<Calibration> fit_calibration(const ObservedRows& rows, Cancellation& cancellation) {
  const auto [min, max] = std::ranges::minmax(rows.log_odds);
  const double centre = (min + max) / 2;
  const auto fill = [&](std::size_t /*term*/, std::size_t first, std::span<double> values) {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = rows.log_odds[first + i] - centre;
  };
  FitOptions options{.start = {centre, 1}};
  if (rows.weights.are_sampling()) options.output = FitOptions::Output::sandwich_errors;
  const RegressionFit fit = fit_logistic(
      {rows.events.size(), std::cref(fill), rows.weights, rows.events}, {0}, options, cancellation);
  if (fit.outcome != RegressionFit::Outcome::converged) return std::nullopt;
  const double slope = fit.coefficients[1];
  return Calibration{fit.coefficients[0] - slope * centre, slope, std::sqrt(fit.variance_of(1))};
}

Vector<ScoreRun> runs_by_score(std::span<const std::int32_t> scores, std::span<const Id> events,
                               const Weights& effective_weights, Cancellation& cancellation) {
  // Scores are whole numbers, and few differ.
  Tally<OwnedLabel, ScoreRun> by_score;
  for (std::size_t row = 0; row < scores.size(); ++row) {
    cancellation.advance(4);
    ScoreRun& run = by_score[by_score.add(Label::integer(scores[row]), 1)].payload;
    run.score = Number::integer(scores[row]);
    run.add(events[row], effective_weights.get_unit_weight(row), effective_weights.get_count(row));
  }
  Vector<ScoreRun> runs;
  for_each_in_label_order(by_score, cancellation,
                          [&](const auto& entry) { runs.push_back(entry.payload); });
  return runs;
}

CardCheck::CardCheck(const Card& card, const std::optional<Development>& development,
                     const Scorer::Scores& scores, std::span<const Id> outcomes,
                     const Weights& weights, Cancellation& cancellation,
                     std::span<const std::size_t> group_predictors)
    : n(weights.count_observations(scores.points.size())), is_empty_card(card.predictors.empty()) {
  if (is_empty_card) notes.add(DiagnosticCode::card_has_no_predictor);
  const double effective_count = weights.effective().totals(scores.points.size())[0];
  for (std::size_t i = 0; i < card.predictors.size(); ++i) {
    cancellation.advance(scores.points.size());
    if (contains(group_predictors, i)) continue;
    const SavedColumn& column = card.predictors[i];
    broken_inputs.add(detect_broken_inputs(
        column, compute_class_shares(column, scores.classes[i], {}, weights), effective_count));
  }
  notes.add(broken_inputs);
  if (development)
    stability =
        shift_of_scores(*development, compute_development_scores(card, scores, cancellation),
                        weights, cancellation);
  if (stability && is_shifted())
    notes.add(stability->shift == Stability::Shift::large
                  ? Diagnostic(DiagnosticCode::scores_shifted_far)
                  : Diagnostic(DiagnosticCode::scores_shifted));
  if (!development) notes.add(DiagnosticCode::no_development_sample);
  const ObservedRows rows(scores, outcomes, weights);
  has_too_few_rows = n < fewest_rows;
  if (rows.events.empty()) {
    for (std::size_t row = 0; row < scores.points.size(); ++row)
      expected_rate += weights[row] * probability_of(scores.log_odds[row]);
    expected_rate /= weights.totals(scores.points.size())[0];
    notes.add(DiagnosticCode::no_outcomes);
    return;
  }
  notes.add(detect_missing_outcomes(outcomes, weights));
  n = rows.weights.count_observations(rows.events.size());
  const Count ones = events.emplace(rows.weights.count_observations(rows.events, 1));
  const Count of_rarer = std::min(ones, static_cast<Count>(n) - ones);
  has_too_few_rows = n < fewest_rows || of_rarer < fewest_of_each_outcome;
  const Separation separation(development);
  const double level_p = calibration_p.emplace(check_level(rows, separation.level_error(), *this));
  if (of_rarer == 0) return;
  const Vector<ScoreRun> runs =
      runs_by_score(rows.points, rows.events, rows.weights.effective(rows.events), cancellation);
  check_ranking(Roc(runs, cancellation), card, development, *this);
  // Bonferroni's bound joins the two tests.
  if (const auto slope_p = runs.size() > 1
                               ? check_slope(rows, separation.slope_error(), *this, cancellation)
                               : std::nullopt)
    calibration_p = std::min(1.0, 2 * std::min(level_p, *slope_p));
}

std::optional<String> CardCheck::verdict() const {
  String alarms;
  for (const auto& [is_raised, word] :
       {std::pair(is_empty_card, "empty card"), std::pair(!broken_inputs.empty(), "broken inputs"),
        std::pair(is_shifted(), "shifted"), std::pair(is_miscalibrated, "miscalibrated"),
        std::pair(is_weaker, "weaker")}) {
    if (is_raised) alarms += concat(alarms.empty() ? "" : ", ", word);
  }
  if (!alarms.empty()) return alarms;
  if (!stability && !events) return std::nullopt;
  return has_too_few_rows ? "too few rows to tell" : "holds";
}

void Monitor::bind(Dataset& whole) const {
  scorer.check(whole.columns);
  if (!has_target) return;
  const Column& target = whole.columns.back();
  if (target.format() == Format::mixed) require_numbers(target, "nullif()");
  // One value may be a period with no event yet. Two without the event are another coding.
  const Vector<Id>& codes = whole.outcomes = find_events(target, card.event.view());
  if (std::count(codes.begin(), codes.end(), 1) > 0) return;
  const auto first = static_cast<std::size_t>(std::ranges::find(codes, 0) - codes.begin());
  for (std::size_t row = first; row < codes.size(); ++row) {
    if (codes[row] == 0 && target.value(row) != target.value(first))
      throw InputError("the card's event is ", describe(card.event.view()),
                       ", which no row has; the target has ", describe(target.value(first)),
                       " and ", describe(target.value(row)));
  }
}

Scorer::Scores Monitor::score_rows(const Dataset& data, Cancellation& cancellation) const {
  Scorer::Scores scores;
  scorer.score(data.columns, data.columns.empty() ? 0 : data.columns[0].size(), scores,
               cancellation);
  return scores;
}

CardCheck Monitor::check(const Dataset& data, const std::optional<Development>& development,
                         Cancellation& cancellation) const {
  const Scorer::Scores scores = score_rows(data, cancellation);
  CardCheck result(card, development, scores, data.outcomes, data.weights, cancellation,
                   group_predictors);
  if (const std::uint64_t unseen = scorer.rows_with_unseen(scores, data.weights); unseen > 0)
    result.notes.add(DiagnosticCode::unseen_values, unseen);
  if (has_target && data.columns.back().labels().size() > 2)
    result.notes.add(DiagnosticCode::target_has_other_values, data.columns.back().labels().size(),
                     describe(card.event.view()));
  result.notes.add(notes);
  return result;
}

}  // namespace covary
