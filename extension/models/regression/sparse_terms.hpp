// The terms of labels and of interactions, stored as one entry a row for each effect.
#pragma once

#include "columns/terms.hpp"
#include "kernels/model_rows.hpp"

namespace covary {

class SparseTerms {
 public:
  // The columns contain only complete rows, and `events` may be empty. It refers to its arguments,
  // and sets the design's has_rows.
  SparseTerms(std::span<const Column> columns, Design& design, const Weights& weights,
              std::span<const Id> events, Cancellation& cancellation);

  // By term. These three are as in ModelRows.
  std::span<const std::optional<std::size_t>> get_effects() const { return effects_; }
  void fill_effect(std::size_t effect, std::size_t first, std::span<Id> terms,
                   std::span<double> values) const;
  void fill(std::size_t term, std::size_t first, std::span<double> values) const;

  // From a term's value to the filled one, whose mean square is 1. It is 0 for a constant term.
  double get_factor(std::size_t term) const { return factors_[term]; }
  // Of the rows in which the term is its effect's.
  Outcomes get_outcomes(std::size_t term) const { return outcomes_[term]; }

 private:
  struct Entries {
    Buffer<Id> terms;                                  // by row
    Vector<std::pair<const Column*, double>> numbers;  // each with a scale that avoids overflow
  };

  void find_terms(std::span<const Column> columns, std::span<const Levels> levels,
                  DesignEffect& effect, Entries& entries) const;
  void scale_terms(const DesignEffect& effect, std::size_t index, const Weights& weights,
                   std::span<const Id> events);

  Vector<std::optional<std::size_t>> effects_;
  Vector<Entries> entries_;     // by effect
  Vector<double> multipliers_;  // by term, and last 0 for no term
  Vector<double> factors_;
  Vector<Outcomes> outcomes_;
};

}  // namespace covary
