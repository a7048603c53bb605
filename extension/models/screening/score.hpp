// How well one predictor tells the target.
#pragma once

#include "columns/column_diagnostics.hpp"
#include "kernels/column_ranks.hpp"
#include "models/screening/bin_table.hpp"
#include "numeric/distributions/tails.hpp"

namespace covary {

// Figures that do not apply are absent.
struct Score {
  using Measure = std::optional<double>;

  struct Test {
    const char* name;
    double statistic;
    Count df;
    Tail tail;
  };

  std::optional<Tail> tail() const { return part_of(test, &Test::tail); }

  String name;
  std::uint64_t n = 0;
  std::uint64_t missing = 0;
  ColumnDiagnostics appraisal;
  std::optional<std::size_t> levels;
  std::optional<Test> test;  // on the levels
  Measure trend_p_value;     // on the ranks of more than two numbers
  Measure strength, iv, auc, ks, cramers_v, pearson, spearman;
  bool determines_target = false;
  Diagnostics warnings;  // of a leak
};

// A target, with what scores need if it is numbers.
struct RankedTarget {
  RankedTarget(const Target& outcome, Cancellation& cancellation);

  const Target& target;
  ColumnRanks ranks;
  double kurtosis = 0;
};

// A score, with the rows that it came from.
struct ScoredColumn : Score {
  ScoredColumn() = default;
  // `values` are the predictor's, tagged with the target's codes, if it holds numbers.
  ScoredColumn(const RankedTarget& ranked, const Column& predictor, const SortedColumn* values,
               std::size_t most_bins, Cancellation& cancellation);

  // With an event. No verdict rests on it, so the constructor spares its other users the pass.
  void add_pearson(const SortedColumn& values, const Target& target);

  // Adds a diagnostic if most of a significant strength comes from which values are missing.
  void check_missing_values(const Target& target, Cancellation& cancellation);

  void drop_rows() {
    bins = {};
    ranks = {};
  }

  const Column* column = nullptr;
  BinTable bins;
  ColumnRanks ranks;  // of numbers, unless the target is an event
};

}  // namespace covary
