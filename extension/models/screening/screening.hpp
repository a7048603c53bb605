// Scores every predictor of a target.
#pragma once

#include <functional>

#include "base/workers.hpp"
#include "columns/column_checks.hpp"
#include "models/screening/score.hpp"
#include "statistics/multiple_tests.hpp"

namespace covary {

struct ScreenOptions {
  std::size_t bins = 10;
};

struct RankedScore {
  std::size_t rank;
  Score score;
  Score::Measure q_value;
};

// Strongest first.
Vector<RankedScore> screen(const TrainingData& sample, const ScreenOptions& options,
                           ExecutionContext context);

// Calls visit(its place, its values if it holds numbers, a cancellation) for each predictor, on
// several threads at once. The values are tagged with the target's codes.
template <class Visitor>
void for_each_predictor(const TrainingData& sample, ExecutionContext context, Visitor visit) {
  const auto task = [&](std::size_t i, Cancellation& cancellation) {
    std::optional<SortedColumn> values;
    if (sample.predictors[i].holds_numbers())
      values.emplace(sample.predictors[i], sample.target.coding.codes, cancellation);
    visit(i, values ? &*values : nullptr, cancellation);
  };
  run_tasks(sample.predictors.size(), get_column_context(sample.predictors, context),
            std::cref(task));
}

// Ties stay in the order of the columns.
void sort_strongest_first(std::span<ScoredColumn> scores);

}  // namespace covary
