#include "models/association/associations.hpp"

#include "columns/column_checks.hpp"
#include "kernels/cross_counts.hpp"
#include "statistics/anova.hpp"
#include "statistics/chi_square.hpp"

namespace covary {
namespace {

Correlation relate_labels(const Column& a, const Coding& coding_a, const Column& b,
                          const Coding& coding_b, Cancellation& cancellation) {
  const Contingency table =
      cross(coding_a, coding_b, {}, cancellation, a.labels().size(), b.labels().size());
  if (table.rows.size() < 2 || table.columns.size() < 2) return {table.n, {}, {}};
  const ChiSquare test(table, cancellation);
  return {table.n, &a == &b ? std::optional(1.0) : test.corrected_v(), test.tail().p};
}

Correlation relate_number_to_label(const Column& numbers, const Column& labels,
                                   const Coding& coding, Cancellation& cancellation) {
  Vector<Univariate> levels(coding.levels);
  for_each_index(numbers.size(), cancellation, [&](std::size_t row) {
    if (!numbers.is_missing(row)) levels[coding.codes[row]].add(numbers.number(row), 1);
  });
  Groups groups;
  for (Id id = 0; id < labels.labels().size(); ++id) {
    cancellation.advance(16);
    if (levels[id].n > 0) groups.add_group(Label::integer(id), levels[id].n).add(levels[id].x);
  }
  if (groups.groups.size() < 2) return {groups.n, {}, {}};
  const Anova test(groups, cancellation);
  if (test.total().is_zero()) return {groups.n, {}, {}};
  return {groups.n, sqrt(test.between / test.total()).to_double(),
          test.df_within > 0 ? std::optional(test.tail().p) : std::nullopt};
}

Count count_complete_rows(const Column& a, const Column& b) {
  Count count = 0;
  for (std::size_t row = 0; row < a.size(); ++row)
    count += a.is_missing(row) || b.is_missing(row) ? 0 : 1;
  return count;
}

// The rows that have both values and a weight, as deviations that cannot overflow when squared.
struct WeightedPair {
  WeightedPair(const Column& a, const Column& b, const Weights& row_weights) {
    rows.extend(a.size());
    std::size_t count = 0;
    for (Id row = 0; row < a.size(); ++row) {
      rows[count] = {OrderKey::to_double(a.keys()[row]), OrderKey::to_double(b.keys()[row]),
                     row_weights[row]};
      count += a.is_missing(row) || b.is_missing(row) || row_weights[row] == 0 ? 0U : 1U;
    }
    rows.resize(count);
    if (count == 0) return;
    std::array<double, 2> factors{0x1p-1000, 0x1p-1000};
    for (const auto& row : rows)
      factors = {std::max(factors[0], std::abs(row[0])), std::max(factors[1], std::abs(row[1]))};
    for (double& factor : factors) factor = std::ldexp(1.0, -std::ilogb(factor));
    const std::array origins{rows[0][0] * factors[0], rows[0][1] * factors[1]};
    for (auto& [x, y, weight] : rows) {
      x = x * factors[0] - origins[0];
      y = y * factors[1] - origins[1];
      total_weight += weight;
      means = {means[0] + weight * x, means[1] + weight * y};
    }
    for (double& mean : means) mean /= total_weight;
  }

  Buffer<std::array<double, 3>> rows;  // x, y and the weight
  std::array<double, 2> means{};
  double total_weight = 0;
};

// The covariance's variance is linearised, as in R's survey::svyvar.
Correlation correlate_weighted_pair(const Column& a, const Column& b, const Weights& weights) {
  const WeightedPair pair(a, b, weights);
  std::array<double, 3> sums{};     // of w x², w y² and w x y
  std::array<double, 3> squares{};  // of w², w² x y and w² x² y²
  for (const auto& [raw_x, raw_y, weight] : pair.rows) {
    const double x = raw_x - pair.means[0];
    const double y = raw_y - pair.means[1];
    const double product = weight * x * y;
    sums = {sums[0] + weight * x * x, sums[1] + weight * y * y, sums[2] + product};
    squares = {squares[0] + weight * weight, squares[1] + weight * product,
               squares[2] + product * product};
  }
  Correlation result{count_complete_rows(a, b), {}, {}};
  if (!(sums[0] > 0 && sums[1] > 0)) return result;
  result.r =
      &a == &b ? 1 : std::clamp(sums[2] / std::sqrt(sums[0]) / std::sqrt(sums[1]), -1.0, 1.0);
  const double covariance = sums[2] / pair.total_weight;
  const auto n = static_cast<double>(a.size());
  const double variance =
      n / (n - 1) *
      (squares[2] - 2 * covariance * squares[1] + covariance * covariance * squares[0]);
  if (pair.rows.size() > 2)
    result.p_value = &a == &b || !(variance > 0)
                         ? 0
                         : two_sided_t_tail(sums[2] / std::sqrt(variance),
                                            static_cast<double>(pair.rows.size() - 2))
                               .p;
  return result;
}

Correlations create_empty_matrix(std::span<const Column> columns, const TermRules& rules) {
  Correlations matrix{choose_terms(columns, rules), {}};
  if (matrix.size() == 0) throw UndefinedResultError("there is no column to use");
  return matrix;
}

}  // namespace

Correlations compute_associations(std::span<const Column> columns, ExecutionContext context) {
  Correlations matrix = create_empty_matrix(columns, association_rules);
  const Vector<Term>& terms = matrix.design.terms();
  Vector<Term> number_terms;
  ColumnList number_indexes;  // by term
  Vector<Coding> codings;
  for (const Term& term : terms) {
    const Column& column = columns[term.column];
    context.cancellation.advance(column.size());
    matrix.is_label.push_back(!column.holds_numbers());
    codings.push_back(column.holds_numbers() ? Coding() : Coding::of_labels(column));
    number_indexes.push_back(number_terms.size());
    if (column.holds_numbers()) number_terms.push_back(term);
  }
  const Vector<Correlation> pearson =
      number_terms.empty()
          ? Vector<Correlation>()
          : correlate_terms(columns, number_terms, TermRules::Rows::all, context.cancellation);
  const auto relate = [&](std::size_t i, std::size_t j, Cancellation& cancellation) -> Correlation {
    if (matrix.is_label[i] && !matrix.is_label[j]) std::swap(i, j);
    const Column& a = columns[terms[i].column];
    const Column& b = columns[terms[j].column];
    if (terms[i].has_infinity || terms[j].has_infinity) return {count_complete_rows(a, b), {}, {}};
    if (matrix.is_label[i]) return relate_labels(a, codings[i], b, codings[j], cancellation);
    if (matrix.is_label[j]) return relate_number_to_label(a, b, codings[j], cancellation);
    return pearson[triangle_index(number_indexes[i], number_indexes[j])];
  };
  fill_pairs(matrix, get_column_context(columns, context), std::cref(relate));
  return matrix;
}

Correlations correlate_with_weights(const Dataset& data, const TermRules& rules,
                                    ExecutionContext context) {
  Correlations matrix = create_empty_matrix(data.columns, rules);
  const Vector<Term>& terms = matrix.design.terms();
  const auto relate = [&](std::size_t i, std::size_t j, Cancellation& cancellation) -> Correlation {
    const Column& a = data.columns[terms[i].column];
    const Column& b = data.columns[terms[j].column];
    cancellation.advance(4 * a.size());
    if (terms[i].has_infinity || terms[j].has_infinity) return {count_complete_rows(a, b), {}, {}};
    return correlate_weighted_pair(a, b, data.weights);
  };
  fill_pairs(matrix, get_column_context(data.columns, context), std::cref(relate));
  return matrix;
}

}  // namespace covary
