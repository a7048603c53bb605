// Applies a card to the columns of a table.
#pragma once

#include "models/scorecard/card.hpp"
#include "models/scorecard/classifier.hpp"

namespace covary {

// How to parse a predictor's column as in training. The index is left to the caller.
ColumnParseOptions get_scoring_options(const SavedColumn& column, Hints hints);

class Scorer {
 public:
  explicit Scorer(const Card& card);

  // Throws unless the columns, now that all their rows are read, could be read so.
  void check(std::span<const Column> columns) const;

  // Of the rows that the columns hold.
  struct Scores {
    Vector<std::int32_t> points;
    Vector<double> log_odds;
    Vector<Vector<Id>> classes;  // by column
  };
  void score(std::span<const Column> columns, std::size_t rows, Scores& scores,
             Cancellation& cancellation) const;

  std::uint64_t rows_with_unseen(const Scores& scores, const Weights& weights) const;

  // The unseen class of a column follows its others.

  std::span<const std::int32_t> points(std::size_t column) const {
    return predictors_[column].points;
  }

 private:
  struct Predictor {
    Classifier classifier;
    Vector<std::int32_t> points;
    Vector<double> log_odds;
  };

  const Card& card_;
  Vector<Predictor> predictors_;
};

// The scores that the card gave before any edit or recalibration.
Vector<std::int32_t> compute_development_scores(const Card& card, const Scorer::Scores& scores,
                                                Cancellation& cancellation);

// Orders all classes by how far their points fall short of the average applicant's. A row's reasons
// are the predictors of its highest ranks.
struct ReasonRanks {
  static constexpr std::size_t max_reason_count = 4;

  explicit ReasonRanks(const Card& card);

  Vector<Vector<std::uint32_t>> ranks;  // by predictor and class; 0 if there is no shortfall
  Vector<std::size_t> predictors;       // by rank, from 1
};

inline double probability_of(double log_odds) { return 1 / (1 + std::exp(-log_odds)); }

}  // namespace covary
