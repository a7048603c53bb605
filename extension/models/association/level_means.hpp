// The mean of a value at each level of a label, with its standard error.
#pragma once

#include "columns/target.hpp"
#include "statistics/studentized_permutation.hpp"
#include "statistics/t_tests.hpp"

namespace covary {

// The dataset's columns are the value and the label. Its outcomes, if it has any, replace the
// value.
class LevelMeans {
 public:
  struct Level {
    OwnedLabel label;
    Count n = 0;
    Count missing_count = 0;  // of rows with this label and no value
    Count df = 0;             // with weights: its rows of a weight above 0, less 1
    Count event_count = 0;    // of outcomes without weights
    WideFloat mean = {};
    std::optional<WideFloat> variance = {};  // of the mean
    std::optional<double> skewness = {};     // of numbers that vary, without weights
    Vector<Stratum> strata = {};             // after create_strata()
  };

  // With `uses_ranks`, the means are those of the ranks among all levels, and have Dunn's errors.
  LevelMeans(const Dataset& data, bool uses_ranks, Cancellation& cancellation);

  // In label order. A level without any value is not among them.
  const Vector<Level>& get_levels() const { return levels_; }
  WideFloat compute_difference(Id a, Id b) const;
  void create_strata(const Dataset& data, Cancellation& cancellation);

  Diagnostics diagnostics;

 private:
  // Calls visit(row, level) for each row that has a value and a label.
  template <class Visitor>
  void for_each_row(const Dataset& data, Cancellation& cancellation, Visitor visit) const;
  void sum_values(const Dataset& data, Cancellation& cancellation);
  void compute_skewness(const Dataset& data, Cancellation& cancellation);
  // `values` is by row, in units of `unit` from `origin`.
  void set_weighted_means(const Dataset& data, std::span<const double> values, WideFloat origin,
                          WideFloat unit, Cancellation& cancellation);
  void set_mean_ranks(const Dataset& data, Cancellation& cancellation);

  Vector<Level> levels_;
  Vector<Id> indexes_;      // in levels_, by the label's id
  Vector<PowerSums> sums_;  // by level, unless the means are weighted or of ranks
};

}  // namespace covary
