// From a sample to a scorecard: candidates, a model, and points.
#pragma once

#include "models/scorecard/joint_model.hpp"

namespace covary {

struct CardOptions : ClassOptions {
  enum class Method { joint, woe };

  Method method = Method::joint;
  ColumnList keep;
  Binning binning;
  Scale scale;
};

struct CardRow : NamedBin {
  std::optional<FittedCard::Coefficient> coefficient = {};
  std::optional<double> log_odds = {};  // of a class, 0 is the average applicant's
  std::optional<Count> points = {};

  const Column* column = nullptr;  // of a class
};

struct NewCard {
  Vector<CardRow> rows;  // the base, the classes, and then the columns that were left out
  Development development;
  Vector<double> fallbacks;  // by predictor: the log odds of a value that training never saw
};

NewCard fit_scorecard(const TrainingData& sample, const CardOptions& options,
                      ExecutionContext context);

}  // namespace covary
