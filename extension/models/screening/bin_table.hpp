// A column's levels: its bins or its labels, with the missing last.
#pragma once

#include "columns/target.hpp"
#include "kernels/cross_counts.hpp"

namespace covary {

struct BinTable {
  BinTable() = default;
  // Bins are closed on the right. The cuts increase.
  BinTable(const SortedColumn& values, Vector<Number> cut_points);
  // A level is the label's id in the column.
  explicit BinTable(const Column& labels)
      : has_missing(labels.missing() > 0), coding(Coding::of_labels(labels)) {}

  std::size_t levels() const { return coding.levels; }
  bool is_missing(std::size_t level) const { return has_missing && level + 1 == levels(); }

  // For an event target. The rest need it.
  void count_outcomes(const Target& target);
  // At the same odds, but of the size that the level's own weights are worth.
  EffectiveOutcomes for_tests(std::size_t level) const;
  Evidence evidence(std::size_t level) const {
    return weigh_evidence(effective[level], counted_for->effective);
  }
  Vector<double> weights_of_evidence() const;
  std::optional<double> event_rate(std::size_t level) const;

  Vector<Number> cuts;
  bool has_missing = false;
  Coding coding;
  Vector<Outcomes> outcomes;            // by level
  Vector<EffectiveOutcomes> effective;  // the same, with the weights
  Vector<EffectiveOutcomes> squares;    // of the weights, if there are any
  const Target* counted_for = nullptr;
};

}  // namespace covary
