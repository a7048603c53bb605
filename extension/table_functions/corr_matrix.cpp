// The correlation or association of every pair of columns.
#include "models/association/associations.hpp"
#include "models/association/correlations.hpp"
#include "statistics/multiple_tests.hpp"
#include "table_functions/term_scans.hpp"

namespace covary::table::corr_matrix {

struct Arguments : SourceOptions {
  CorrelationMethod method = CorrelationMethod::pearson;
};

constexpr auto parameters = std::to_array<Binding<Arguments>>(
    {arg::source,
     {"method",
      [](Arguments& to, arg::In given) {
        to.method = static_cast<CorrelationMethod>(
            given.choice({"pearson", "spearman", "kendall", "partial", "association"}));
      }},
     arg::columns,
     arg::ignored,
     arg::missing_values,
     arg::decimal,
     arg::date_order,
     arg::group_by,
     arg::weight,
     arg::labels});

struct Rows;
struct Row {
  Rows& all;
  std::size_t a;
  std::size_t b;
};

struct Rows {
  std::size_t size() const { return matrix.size() * matrix.size(); }
  Row operator[](std::size_t index) {
    return {*this, index / matrix.size(), index % matrix.size()};
  }

  // Over the distinct pairs.
  std::optional<double> q_value(std::size_t a, std::size_t b) {
    if (q.empty()) {
      PValues p(matrix.pairs.size());
      for (std::size_t i = 0; i < matrix.size(); ++i) {
        cancellation.advance(256 * i);
        for (std::size_t j = 0; j < i; ++j) p[triangle_index(i, j)] = matrix.p_value(i, j);
      }
      q = q_values(std::move(p), cancellation);
    }
    return q[triangle_index(a, b)];
  }

  Diagnostics get_diagnostics(std::size_t a, std::size_t b) const {
    const Count row_count = matrix.design.row_count;
    Diagnostics diagnostics = describe_incomplete_pairs(
        method != CorrelationMethod::partial ? row_count - matrix(a, b).n : 0, row_count);
    diagnostics.add(matrix.notes(a));
    return diagnostics;
  }

  const char* get_measure(std::size_t a, std::size_t b) const {
    constexpr std::array by_method{"pearson", "spearman", "kendall", "partial"};
    constexpr std::array by_label_count{"pearson", "correlation_ratio", "cramers_v"};
    if (method != CorrelationMethod::association)
      return by_method[static_cast<std::size_t>(method)];
    return by_label_count[(matrix.is_label[a] ? 1U : 0U) + (matrix.is_label[b] ? 1U : 0U)];
  }

  Correlations matrix;
  CorrelationMethod method;
  Cancellation& cancellation;
  PValues q = {};
};

using In = const Row&;
constexpr auto columns = std::to_array<ResultColumn<Row>>({
    {"a", "TEXT", [](In row) { return row.all.matrix.name(row.a); }},
    {"b", "TEXT", [](In row) { return row.all.matrix.name(row.b); }},
    {"n", "INTEGER", [](In row) { return row.all.matrix(row.a, row.b).n; }},
    {"r", "REAL", [](In row) { return row.all.matrix(row.a, row.b).r; }},
    {"p_value", "REAL", [](In row) { return row.all.matrix.p_value(row.a, row.b); }},
    {"q_value", "REAL", [](In row) { return row.all.q_value(row.a, row.b); }},
    {"note", "TEXT", [](In row) { return row.all.get_diagnostics(row.a, row.b); }},
    {"measure", "TEXT", [](In row) { return row.all.get_measure(row.a, row.b); }},
});

std::unique_ptr<Result> compute(const Arguments& arguments, ExecutionContext context) {
  const bool is_partial = arguments.method == CorrelationMethod::partial;
  const bool is_association = arguments.method == CorrelationMethod::association;
  const TermRules rules =
      is_association ? association_rules
                     : TermRules{is_partial ? TermRules::Rows::complete : TermRules::Rows::all,
                                 TermRules::Labels::refused};
  if (arguments.weight && arguments.method != CorrelationMethod::pearson)
    throw InputError("weight needs the method 'pearson'");

  const auto create_result = [&](Correlations matrix, ExecutionContext /*local*/) {
    return result_of<columns>(Rows{std::move(matrix), arguments.method, context.cancellation});
  };
  if (!is_association && !arguments.weight)
    return run_on_correlations(arguments, rules, arguments.method, context, create_result);
  Dataset whole = read_dataset(arguments.create_terms_request(rules), context);
  bind_reference_levels(whole.columns, rules);  // for the errors that any group would have
  return run_on_groups(whole, context, [&](const Dataset& data, ExecutionContext local) {
    return create_result(is_association ? compute_associations(data.columns, local)
                                        : correlate_with_weights(data, rules, local),
                         local);
  });
}

extern constexpr TableFunction function =
    define_grouped<parameters, columns, compute>("corr_matrix");

}  // namespace covary::table::corr_matrix
