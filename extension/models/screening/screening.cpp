#include "models/screening/screening.hpp"

namespace covary {

Vector<RankedScore> screen(const TrainingData& sample, const ScreenOptions& options,
                           ExecutionContext context) {
  const RankedTarget target(sample.target, context.cancellation);
  Vector<ScoredColumn> scores(sample.predictors.size());
  for_each_predictor(
      sample, context, [&](std::size_t i, SortedColumn* values, Cancellation& cancellation) {
        ScoredColumn& score =
            scores[i] = {target, sample.predictors[i], values, options.bins, cancellation};
        if (values != nullptr) score.add_pearson(*values, sample.target);

        score.check_missing_values(sample.target, cancellation);
        score.drop_rows();
      });
  sort_strongest_first(scores);
  Vector<Score::Measure> p_values;
  for (const Score& score : scores) p_values.push_back(part_of(score.tail(), &Tail::p));
  const Vector<Score::Measure> q = q_values(std::move(p_values));
  Vector<RankedScore> ranked;
  for (std::size_t i = 0; i < scores.size(); ++i)
    ranked.push_back({i + 1, std::move(scores[i]), q[i]});
  return ranked;
}

void sort_strongest_first(std::span<ScoredColumn> scores) {
  const auto order = [](const ScoredColumn& score) {
    return std::tuple(!score.appraisal.is_usable(),
                      -score.strength.value_or(-std::numeric_limits<double>::infinity()),
                      score.test ? score.test->tail.log10_p : 0, score.column);
  };
  std::ranges::sort(scores, [&](const auto& a, const auto& b) { return order(a) < order(b); });
}

}  // namespace covary
