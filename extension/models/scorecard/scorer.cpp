#include "models/scorecard/scorer.hpp"

#include "columns/column_checks.hpp"
#include "execution/keyed_rows.hpp"

namespace covary {

Scorer::Scorer(const Card& card) : card_(card) {
  predictors_.reserve(card.predictors.size());
  for (const SavedColumn& column : card.predictors) {
    Predictor& predictor = predictors_.emplace_back(Predictor{Classifier(column.classes), {}, {}});
    predictor.points.reserve(column.bins.size() + 1);
    predictor.log_odds.reserve(column.bins.size() + 1);
    for (std::size_t i = 0; i <= column.bins.size(); ++i) {
      predictor.points.push_back(column.get_bin(i).points);
      predictor.log_odds.push_back(column.get_bin(i).log_odds);
    }
  }
}

ColumnParseOptions get_scoring_options(const SavedColumn& column, Hints hints) {
  ColumnParseOptions options = column.reading;
  options.merges_levels = false;
  // No value may depend on another, so what the card leaves open the hints resolve, or nothing.
  if (!options.format) {
    options.is_open = column.holds_dates ? !hints.date_order : !hints.mark;
    options.format = column.holds_dates ? get_date_format(hints.date_order.value_or(DateOrder::dmy))
                                        : hints.mark.value_or(Format::decimal_point);
  }
  return options;
}

void Scorer::check(std::span<const Column> columns) const {
  for (std::size_t i = 0; i < predictors_.size(); ++i) {
    require_parsed(columns[i], card_.predictors[i].holds_dates);
  }
}

void Scorer::score(std::span<const Column> columns, std::size_t rows, Scores& scores,
                   Cancellation& cancellation) const {
  scores.points.assign(rows, card_.base_points);
  scores.log_odds.assign(rows, card_.log_odds);
  scores.classes.resize(predictors_.size());
  for (std::size_t i = 0; i < predictors_.size(); ++i) {
    cancellation.advance(rows);
    Vector<Id>& classes = scores.classes[i];
    classes.resize(rows);
    const Predictor& predictor = predictors_[i];
    predictor.classifier.classify(columns[i], classes);
    for (std::size_t row = 0; row < rows; ++row) {
      scores.points[row] += predictor.points[classes[row]];
      scores.log_odds[row] += predictor.log_odds[classes[row]];
    }
  }
}

Vector<std::int32_t> compute_development_scores(const Card& card, const Scorer::Scores& scores,
                                                Cancellation& cancellation) {
  Vector<std::int32_t> totals = scores.points;
  for (std::int32_t& total : totals) total += card.development_base_points - card.base_points;
  for (std::size_t i = 0; i < card.predictors.size(); ++i) {
    const SavedColumn& column = card.predictors[i];
    Vector<std::int32_t> changes;
    for (std::size_t bin = 0; bin <= column.bins.size(); ++bin)
      changes.push_back(column.get_bin(bin).development_points - column.get_bin(bin).points);
    if (std::ranges::count(changes, 0) == std::ssize(changes)) continue;
    cancellation.advance(totals.size());
    for (std::size_t row = 0; row < totals.size(); ++row)
      totals[row] += changes[scores.classes[i][row]];
  }
  return totals;
}

// A reason is a predictor on which the row falls below the average applicant (the commentary to
// Regulation B). Ties go by name.
ReasonRanks::ReasonRanks(const Card& card) : predictors{0} {
  struct Shortfall {
    double points;
    std::size_t predictor;
    std::size_t bin;
  };
  Vector<Shortfall> shortfalls;
  for (std::size_t i = 0; i < card.predictors.size(); ++i) {
    const SavedColumn& column = card.predictors[i];
    const double mean = column.compute_mean_points();
    ranks.emplace_back(column.bins.size() + 1);
    for (std::size_t bin = 0; bin <= column.bins.size(); ++bin) {
      if (column.get_bin(bin).points < mean)
        shortfalls.push_back({mean - column.get_bin(bin).points, i, bin});
    }
  }
  std::ranges::sort(shortfalls, [&](const Shortfall& a, const Shortfall& b) {
    return a.points != b.points
               ? a.points < b.points
               : card.predictors[a.predictor].name > card.predictors[b.predictor].name;
  });
  for (const Shortfall& shortfall : shortfalls) {
    ranks[shortfall.predictor][shortfall.bin] = static_cast<std::uint32_t>(predictors.size());
    predictors.push_back(shortfall.predictor);
  }
}

std::uint64_t Scorer::rows_with_unseen(const Scores& scores, const Weights& weights) const {
  Vector<Id> marks(scores.points.size());
  for (std::size_t i = 0; i < predictors_.size(); ++i) {
    const Id unseen = predictors_[i].classifier.unseen();
    const std::span<const Id> classes = scores.classes[i];
    if (std::count(classes.begin(), classes.end(), unseen) == 0) continue;
    for (std::size_t row = 0; row < marks.size(); ++row)
      if (classes[row] == unseen) marks[row] = 1;
  }
  return static_cast<std::uint64_t>(weights.count_observations(marks, 1));
}

}  // namespace covary
