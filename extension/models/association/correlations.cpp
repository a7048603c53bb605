#include "models/association/correlations.hpp"

#include "base/workers.hpp"
#include "columns/column_checks.hpp"
#include "columns/names.hpp"
#include "kernels/column_ranks.hpp"
#include "models/association/pearson_sums.hpp"
#include "numeric/linear/collinearity.hpp"
#include "statistics/exact_tails.hpp"
#include "statistics/kendall.hpp"
#include "statistics/spearman.hpp"

namespace covary {
namespace {

// A column's distinct values, numbered in order.
struct Levels {
  static constexpr Id none = ~Id{0};
  static constexpr Id starts_level = Id{1} << 31;

  Levels() = default;
  explicit Levels(const SortedColumn& values)
      : count(values.distinct_values()),
        by_row(values.column().size(), none),
        order(to_index(values.size())) {
    Id level = 0;
    values.for_each_run([&](SortedColumn::Run run) {
      for (std::size_t i = to_index(run.start); i < run.end; ++i)
        by_row[order[i] = values.row(i)] = level;
      order[to_index(run.start)] |= starts_level;
      ++level;
    });
  }

  // The levels in the rows that both have, in the order of this one's.
  Buffer<SingleRow> beside(const Levels& other, Cancellation& cancellation) const {
    Buffer<SingleRow> rows;
    rows.extend(order.size());
    std::size_t kept = 0;
    std::uint64_t level = 0;
    for_each_index(order.size(), cancellation, [&](std::size_t i) {
      level += order[i] / starts_level;
      const Id partner = other.by_row[order[i] % starts_level];
      rows[kept] = {level, partner};
      kept += partner == none ? 0 : 1;
    });
    rows.resize(kept);
    return rows;
  }

  std::size_t count = 0;
  Vector<Id> by_row;
  Vector<Id> order;  // the rows by value
};

// By column, for those in the design.
template <class Ranking>
Vector<Ranking> from_each_sorted(std::span<const Column> columns, const Design& design,
                                 ExecutionContext context) {
  Vector<Ranking> rankings(columns.size());
  const auto sort = [&](std::size_t term, Cancellation& cancellation) {
    const std::size_t column = design.terms()[term].column;
    rankings[column] = Ranking(SortedColumn(columns[column], {}, cancellation));
  };
  run_tasks(design.terms().size(), context, std::cref(sort));
  return rankings;
}

// correlate(a, b, cancellation) takes the places of two columns.
template <class Correlate>
Correlations each_pair(Design design, ExecutionContext context, Correlate correlate) {
  Correlations matrix{std::move(design), {}};
  const Vector<Term>& terms = matrix.design.terms();
  const auto correlate_pair = [&](std::size_t i, std::size_t j, Cancellation& cancellation) {
    return correlate(terms[i].column, terms[j].column, cancellation);
  };
  fill_pairs(matrix, context, std::cref(correlate_pair));
  return matrix;
}

Correlations rank_matrix(std::span<const Column> columns, Design design, CorrelationMethod method,
                         ExecutionContext context) {
  if (method == CorrelationMethod::kendall) {
    const auto levels = from_each_sorted<Levels>(columns, design, context);
    return each_pair(std::move(design), context,
                     [&](std::size_t a, std::size_t b, Cancellation& cancellation) {
                       return kendall_correlation(levels[b].beside(levels[a], cancellation).span(),
                                                  levels[a].count, cancellation);
                     });
  }
  const auto ranks = from_each_sorted<ColumnRanks>(columns, design, context);
  return each_pair(
      std::move(design), context,
      [&](std::size_t a, std::size_t b, Cancellation& cancellation) -> Correlation {
        const auto [n, variation] = ColumnRanks::join(ranks[a], ranks[b], cancellation);
        if (n > largest_exact_spearman_n) return {n, variation.r(), {}};
        return exact_spearman_correlation(collect_pairs(columns[a], columns[b]), cancellation);
      });
}

// From the inverse P of the correlations, r = -P_ij / sqrt(P_ii P_jj). A column that the others
// determine has nothing left to correlate.
void take_out_other_columns(Correlations& matrix, Cancellation& cancellation) {
  const ColumnList terms = matrix.varying();
  Collinearity collinearity(matrix.among(terms));
  Count rank = 0;
  for (std::size_t i = 0; i < terms.size(); ++i) rank += collinearity.add(i, cancellation) ? 1 : 0;
  matrix.held_constant = std::max<Count>(0, rank - 2);
  Vector<bool> is_free;
  Vector<String> determined;
  const SweptMatrix<double>& swept = collinearity.swept();
  for (std::size_t i = 0; i < terms.size(); ++i) {
    cancellation.advance(8 * terms.size());
    is_free.push_back(std::isfinite(collinearity.vif(i).value_or(0)));
    if (!is_free[i]) determined.push_back(quote(matrix.name(terms[i])));
    for (std::size_t j = 0; j < i; ++j) {
      matrix.pairs[triangle_index(terms[i], terms[j])].r =
          is_free[i] && is_free[j]
              ? std::optional(
                    std::clamp(swept(i, j) / std::sqrt(swept(i, i) * swept(j, j)), -1.0, 1.0))
              : std::nullopt;
    }
  }
  if (!determined.empty())
    matrix.design.diagnostics.add(DiagnosticCode::determined_columns, list_some(determined));
}

}  // namespace

void fill_pairs(
    Correlations& matrix, ExecutionContext context,
    const std::function<Correlation(std::size_t, std::size_t, Cancellation&)>& correlate) {
  matrix.pairs.resize(triangle_size(matrix.size()));
  const auto pair_with_earlier = [&](std::size_t task, Cancellation& cancellation) {
    const std::size_t j = matrix.size() - 1 - task;  // the longest first
    cancellation.advance(256 * j);
    for (std::size_t i = 0; i <= j; ++i)
      matrix.pairs[triangle_index(i, j)] = correlate(i, j, cancellation);
  };
  run_tasks(matrix.size(), context, std::cref(pair_with_earlier));
}

Vector<Correlation> correlate_terms(std::span<const Column> columns, std::span<const Term> terms,
                                    TermRules::Rows kept, Cancellation& cancellation) {
  PearsonSums::Workspace workspace;
  return correlate_stored_rows(terms.size(), cancellation, [&](PearsonSums& sums) {
    for_each_term_block(columns, terms, kept, cancellation,
                        [&](const TermRows& rows) { sums.add(rows, workspace, cancellation); });
  });
}

std::optional<double> Correlations::p_value(std::size_t i, std::size_t j) const {
  const Correlation& pair = (*this)(i, j);
  const bool has_label = !is_label.empty() && (is_label[i] || is_label[j]);
  if (pair.p_value || !pair.r || has_label || pair.n - held_constant < 3) return pair.p_value;
  return correlation_p_value(*pair.r, pair.n - held_constant);
}

ColumnList Correlations::varying() const {
  ColumnList terms;
  for (std::size_t i = 0; i < size(); ++i) {
    if ((*this)(i, i).r) terms.push_back(i);
  }
  return terms;
}

SweptMatrix<double> Correlations::among(const ColumnList& terms) const {
  SweptMatrix<double> matrix(terms.size());
  for (std::size_t i = 0; i < terms.size(); ++i) {
    for (std::size_t j = 0; j <= i; ++j) matrix(i, j) = (*this)(terms[i], terms[j]).r.value_or(0);
  }
  return matrix;
}

Diagnostics Correlations::notes(std::size_t i) const {
  const Correlation& own = (*this)(i, i);
  Diagnostics notes;
  if (!own.r && own.n > 0)
    notes.add(own.n == 1                       ? Diagnostic(DiagnosticCode::one_complete_row)
              : design.terms()[i].has_infinity ? Diagnostic(DiagnosticCode::infinite_value)
                                               : Diagnostic(DiagnosticCode::constant_column));
  notes.add(design.diagnostics);
  return notes;
}

Correlations create_pearson_matrix(Design design, Vector<Correlation> pairs,
                                   CorrelationMethod method, Cancellation& cancellation) {
  Correlations matrix{std::move(design), std::move(pairs)};
  for (std::size_t i = 0; i < matrix.size(); ++i) {
    for (std::size_t j = 0; matrix.design.terms()[i].has_infinity && j < matrix.size(); ++j)
      matrix.pairs[triangle_index(i, j)] = {matrix(i, j).n, {}, {}};
  }
  if (method == CorrelationMethod::partial) take_out_other_columns(matrix, cancellation);
  return matrix;
}

Correlations correlate(std::span<const Column> columns, const TermRules& rules,
                       ExecutionContext context, CorrelationMethod method) {
  Design design = choose_terms(columns, rules);
  if (design.terms().empty()) throw UndefinedResultError("there is no column of numbers to use");
  if (method == CorrelationMethod::spearman || method == CorrelationMethod::kendall)
    return rank_matrix(columns, std::move(design), method, get_column_context(columns, context));
  Cancellation& cancellation = context.cancellation;
  Vector<Correlation> pairs = correlate_terms(columns, design.terms(), rules.rows, cancellation);
  return create_pearson_matrix(std::move(design), std::move(pairs), method, cancellation);
}

}  // namespace covary
