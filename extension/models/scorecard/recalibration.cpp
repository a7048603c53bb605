#include "models/scorecard/recalibration.hpp"

namespace covary {

RecalibratedCard recalibrate_card(const Monitor& monitor, const Dataset& data,
                                  Cancellation& cancellation) {
  const ObservedRows rows(monitor.score_rows(data, cancellation), data.outcomes, data.weights);
  const std::uint64_t row_count = rows.weights.count_observations(rows.events.size());
  const Count event_count = rows.weights.count_observations(rows.events, 1);
  const Count non_event_count = static_cast<Count>(row_count) - event_count;
  if (std::min(event_count, non_event_count) < CardCheck::fewest_of_each_outcome)
    throw InputError("the source has ", event_count, " events and ", non_event_count,
                     " other rows with an outcome; recalibration needs ",
                     CardCheck::fewest_of_each_outcome, " of each");
  if (std::ranges::adjacent_find(rows.log_odds, std::not_equal_to()) == rows.log_odds.end())
    throw InputError("every row has the same score, so there is no slope to fit");
  const std::optional<Calibration> calibration = fit_calibration(rows, cancellation);
  if (!calibration)
    throw InputError("the score separates the outcomes, so the slope has no finite estimate");
  const auto [intercept, slope, slope_error] = *calibration;
  if (slope <= 0)
    throw InputError("the slope is ", to_digits(slope, 2),
                     ", so the card does not rank these rows; fit a new card");

  RecalibratedCard result{monitor.card, *calibration, {}};
  Card& card = result.card;
  const auto scale_bin = [&](SavedBin& bin) {
    bin.log_odds *= slope;
    bin.points = round_points(card.scale.points_for(bin.log_odds));
  };
  for (SavedColumn& column : card.predictors) {
    std::ranges::for_each(column.bins, scale_bin);
    scale_bin(column.fallback);
    column.fallback.log_odds = round_fallback(column.fallback.log_odds);
  }
  card.log_odds = intercept + slope * card.log_odds;
  card.base_points = round_points(card.scale.base_for(card.log_odds));
  result.notes.add(DiagnosticCode::recalibrated, row_count, to_digits(slope, 3),
                   to_digits(intercept, 3));
  result.notes.add(CardCheck(monitor.card, {}, monitor.score_rows(data, cancellation), {},
                             data.weights, cancellation)
                       .broken_inputs);
  result.notes.add(detect_missing_outcomes(data.outcomes, data.weights));
  result.notes.add(monitor.notes);
  return result;
}

}  // namespace covary
