#include "models/association/factors.hpp"
#include "table_functions/term_scans.hpp"

namespace covary::table::factor_analysis {

struct Arguments : SourceOptions, FactorOptions {};

constexpr auto parameters = std::to_array<Binding<Arguments>>(
    {arg::source,
     arg::columns,
     arg::ignored,
     arg::missing_values,
     arg::decimal,
     arg::labels,
     {"count",
      [](Arguments& to, arg::In given) { to.count = given.whole(1, Arguments::max_term_count); }},
     {"rotation",
      [](Arguments& to, arg::In given) {
        to.rotation = static_cast<Rotation>(given.choice({"varimax", "promax", "none"}));
      }},
     arg::date_order,
     arg::group_by});

using In = const Factors::Row&;
constexpr auto columns = std::to_array<ResultColumn<Factors::Row>>({
    {"factor", "INTEGER", [](In row) { return row.factor + 1; }},
    {"name", "TEXT", [](In row) { return row.term.name; }},
    {"loading", "REAL",
     [](In row) { return row.term.uniqueness ? Figure{row.term.loadings[row.factor]} : Figure(); }},
    {"uniqueness", "REAL", [](In row) { return row.term.uniqueness; }},
    {"explained", "REAL", [](In row) { return row.all.explained[row.factor]; }},
    {"n", "INTEGER", [](In row) { return row.all.n; }},
    {"p_value", "REAL", [](In row) { return row.all.p_value; }},
    {"note", "TEXT", [](In row) { return row.term.notes; }},
});

std::unique_ptr<Result> compute(const Arguments& arguments, ExecutionContext context) {
  return run_on_correlations(
      arguments, {.max_term_count = Arguments::max_term_count, .max_unnamed_level_count = 0},
      CorrelationMethod::pearson, context, [&](const Correlations& matrix, ExecutionContext local) {
        return result_of<columns>(Factors(matrix, arguments, local.cancellation));
      });
}

extern constexpr TableFunction function =
    define_grouped<parameters, columns, compute>("factor_analysis");

}  // namespace covary::table::factor_analysis
