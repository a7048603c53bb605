#include "models/association/components.hpp"
#include "table_functions/term_scans.hpp"

namespace covary::table::pca {

constexpr auto parameters = std::to_array<Binding<SourceOptions>>(
    {arg::source, arg::columns, arg::ignored, arg::missing_values, arg::decimal, arg::date_order,
     arg::group_by});

using Row = Components::Row;
using Component = Components::Component;
using In = const Row&;
constexpr auto columns = std::to_array<ResultColumn<Row>>({
    {"component", "INTEGER", [](In row) { return part_of(row.component, &Component::number); }},
    {"eigenvalue", "REAL", [](In row) { return part_of(row.component, &Component::eigenvalue); }},
    {"explained", "REAL", [](In row) { return part_of(row.component, &Component::explained); }},
    {"cumulative", "REAL", [](In row) { return part_of(row.component, &Component::cumulative); }},
    {"name", "TEXT", [](In row) { return row.correlations.name(row.term); }},
    {"weight", "REAL", [](In row) { return row.weight; }},
    {"loading", "REAL", [](In row) { return row.loading(); }},
    {"n", "INTEGER", [](In row) { return row.correlations(row.term, row.term).n; }},
    {"note", "TEXT", [](In row) { return row.correlations.notes(row.term); }},
});

std::unique_ptr<Result> compute(const SourceOptions& options, ExecutionContext context) {
  return run_on_correlations(
      options, {.labels = TermRules::Labels::refused}, CorrelationMethod::pearson, context,
      [](Correlations matrix, ExecutionContext local) {
        return result_of<columns>(Components(std::move(matrix), local.cancellation));
      });
}

extern constexpr TableFunction function = define_grouped<parameters, columns, compute>("pca");

}  // namespace covary::table::pca
