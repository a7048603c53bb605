// Matrices of correlations between the terms of a design.
#pragma once

#include "base/execution_context.hpp"
#include "columns/terms.hpp"
#include "numeric/linear/sweep.hpp"
#include "statistics/correlation.hpp"

namespace covary {

struct Correlations {
  std::size_t size() const { return design.terms().size(); }
  const String& name(std::size_t i) const { return design.terms()[i].name; }
  const Correlation& operator()(std::size_t i, std::size_t j) const {
    return pairs[triangle_index(i, j)];
  }
  // The terms that are not constant, and the matrix of some terms.
  ColumnList varying() const;
  SweptMatrix<double> among(const ColumnList& terms) const;
  // For the row of a term: why it has no correlations, if it has none, and what was left out.
  Diagnostics notes(std::size_t i) const;

  // It takes longer than r, so it is worked out only when it is asked for.
  std::optional<double> p_value(std::size_t i, std::size_t j) const;

  Design design;
  Vector<Correlation> pairs;   // by triangle_index()
  Vector<bool> is_label = {};  // by term, in a matrix of associations
  Count held_constant = 0;     // the other columns, given which each pair is taken
};

enum class CorrelationMethod { pearson, spearman, kendall, partial, association };

// Fills a matrix with correlate(a, b, cancellation), which takes the indexes of two terms, a <= b.
void fill_pairs(
    Correlations& matrix, ExecutionContext context,
    const std::function<Correlation(std::size_t, std::size_t, Cancellation&)>& correlate);

// Pearson's r of number terms whose columns contain their rows.
Vector<Correlation> correlate_terms(std::span<const Column> columns, std::span<const Term> terms,
                                    TermRules::Rows kept, Cancellation& cancellation);

// For columns that contain their rows. Pearson's takes one pass in doubles. There is another if a
// column drifts far from its first values, and another with exact sums if there are pairs that
// doubles cannot resolve. Those of ranks equal the aggregates' results. Partial ones need complete
// rows.
Correlations correlate(std::span<const Column> columns, const TermRules& rules,
                       ExecutionContext context,
                       CorrelationMethod method = CorrelationMethod::pearson);

// The same, given Pearson's r for the design's terms.
Correlations create_pearson_matrix(Design design, Vector<Correlation> pairs,
                                   CorrelationMethod method, Cancellation& cancellation);

}  // namespace covary
