// The complete rows of a target and its predictors, held in memory for models that pass over them
// many times.
#pragma once

#include "columns/terms.hpp"
#include "kernels/standardised.hpp"
#include "models/regression/logistic.hpp"
#include "models/regression/sparse_terms.hpp"

namespace covary {

inline constexpr TermRules subset_rules{.max_term_count = 300};
inline constexpr TermRules regression_rules{.max_term_count = 500};

class ModelData {
 public:
  // An indicator whose rows all have one outcome. Its estimate is infinite.
  struct Certain {
    std::size_t term;
    std::uint64_t rows;
    bool are_events;
    bool is_on_high;     // whether those are the rows with its higher value
    double other_value;  // of the rows that remain
  };

  // The target is an event or numbers, and flags are read as numbers.
  ModelData(TrainingData sample, const TermRules& rules, Cancellation& cancellation);
  ModelData(const ModelData&) = delete;
  ModelData& operator=(const ModelData&) = delete;

  // Takes out the rows whose outcome an indicator tells for certain, as Stata does. The other terms
  // then get the limits of their estimates.
  Vector<Certain> set_certain_rows_aside();

  const Target& target() const { return target_; }
  const Vector<Term>& terms() const { return design_.terms(); }
  const Design& get_design() const { return design_; }
  // By row, numbered from 0. Empty unless the rules end with a cluster.
  Vector<Id> find_clusters() const;
  // Whether the term is the indicator of a cluster, whose residuals sum to 0 and so give no error.
  bool is_cluster_term(std::size_t term) const {
    return has_cluster_ && terms()[term].level &&
           column_of(term).reading().index == predictors_.back().reading().index;
  }
  // A number is standardised, and any other term is only scaled. A target of numbers follows as one
  // more. Weights have a mean of 1.
  const ModelRows& rows() const { return rows_; }
  // A term's standardised value is (value - centre) × factor.
  double centre(std::size_t term) const { return scales_[term].centre; }
  double factor(std::size_t term) const { return scales_[term].factor; }
  // With those of weight 0, which are not among rows().
  std::uint64_t complete_rows() const { return complete_rows_; }
  const Diagnostics& notes() const { return notes_; }
  // Whether it has at most two values.
  bool is_indicator(std::size_t term) const { return sides_of(term).has_value(); }

  // The terms that are neither constant nor collinear with earlier ones.
  TermList independent_terms() const { return select_independent(indexes_below(terms().size())); }
  TermList select_independent(TermList candidates) const;
  // Anything but convergence is an error that names the cause.
  RegressionFit fit_events(const TermList& terms, const FitOptions& options) const;

 private:
  struct Scale {
    double centre;
    double factor;
    std::optional<Standardised> numbers;
  };

  // The rows with an indicator's lower and higher value.
  struct Sides {
    std::array<Outcomes, 2> outcomes;
    std::array<OrderKey, 2> keys;
  };

  const Column& column_of(std::size_t term) const;
  bool is_sparse(std::size_t term) const { return term < terms().size() && rows_.effects[term]; }
  bool is_on_high_side(std::size_t term, const Sides& sides, std::size_t row) const;
  TermList select_exactly(const TermList& candidates) const;
  std::optional<Sides> sides_of(std::size_t term) const;
  void keep_rows(Vector<Id> rows);
  void standardise();
  bool is_plainly_independent(const TermList& terms, std::size_t stride) const;

  Cancellation& cancellation_;
  Target target_;
  Vector<Column> predictors_;
  bool has_cluster_;
  Design design_;
  std::optional<SparseTerms> sparse_;
  Diagnostics notes_;
  std::uint64_t complete_rows_ = 0;
  Outcomes outcomes_;  // of rows()
  Vector<Scale> scales_;
  ModelRows rows_{0, {}, target_.weights};
};

}  // namespace covary
