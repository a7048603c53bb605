// The best subset of predictors of each size, for a target of numbers or an event.
#pragma once

#include "columns/target.hpp"
#include "statistics/report.hpp"

namespace covary {

struct BestSubset {
  struct Figures {
    double r2;
    double log_likelihood;
    double aic;
    double bic;
  };

  FigureList names;
  std::optional<Figures> figures;  // unless it separates the events
  bool is_best;
  const char* method;
  Diagnostics notes;
};

Vector<BestSubset> best_subsets(TrainingData sample, std::optional<std::size_t> max_size,
                                Cancellation& cancellation);

}  // namespace covary
