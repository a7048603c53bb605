#include "models/association/inflation.hpp"
#include "table_functions/term_scans.hpp"

namespace covary::table::vif {

constexpr auto parameters = std::to_array<Binding<SourceOptions>>(
    {arg::source, arg::columns, arg::ignored, arg::missing_values, arg::decimal, arg::labels,
     arg::date_order, arg::group_by});

using Row = Inflation;
using In = const Row&;
constexpr auto columns = std::to_array<ResultColumn<Row>>({
    {"name", "TEXT", [](In row) { return row.name; }},
    {"vif", "REAL", [](In row) { return row.vif; }},
    {"r2", "REAL",
     [](In row) { return row.vif && row.terms == 1 ? Figure{1 - 1 / *row.vif} : Figure(); }},
    {"n", "INTEGER", [](In row) { return row.n; }},
    {"note", "TEXT", [](In row) { return row.notes; }},
});

std::unique_ptr<Result> compute(const SourceOptions& options, ExecutionContext context) {
  return run_on_correlations(options, {}, CorrelationMethod::pearson, context,
                             [](const Correlations& matrix, ExecutionContext local) {
                               return result_of<columns>(inflations(matrix, local.cancellation));
                             });
}

extern constexpr TableFunction function = define_grouped<parameters, columns, compute>("vif");

}  // namespace covary::table::vif
