#include "models/screening/description.hpp"
#include "table_functions/by_group.hpp"

namespace covary::table::describe_columns {

constexpr auto parameters = std::to_array<Binding<SourceOptions>>(
    {arg::source, arg::columns, arg::ignored, arg::missing_values, arg::labels, arg::decimal,
     arg::date_order, arg::group_by});

using In = const Description&;
constexpr auto columns = std::to_array<ResultColumn<Description>>({
    {"name", "TEXT", [](In row) { return row.name; }},
    {"kind", "TEXT", [](In row) { return name_of(row.appraisal.kind); }},
    {"format", "TEXT", [](In row) { return row.format; }},
    {"n", "INTEGER", [](In row) { return row.n; }},
    {"missing", "INTEGER", [](In row) { return row.missing; }},
    {"distinct_values", "INTEGER", [](In row) { return row.appraisal.distinct_values; }},
    {"mean", "REAL", [](In row) { return row.mean; }},
    {"stddev", "REAL", [](In row) { return row.stddev; }},
    {"min", "REAL", [](In row) { return row.quartiles[0]; }},
    {"p25", "REAL", [](In row) { return row.quartiles[1]; }},
    {"median", "REAL", [](In row) { return row.quartiles[2]; }},
    {"p75", "REAL", [](In row) { return row.quartiles[3]; }},
    {"max", "REAL", [](In row) { return row.quartiles[4]; }},
    {"mode", "", [](In row) { return row.mode; }},
    {"mode_count", "INTEGER", [](In row) { return row.mode_count; }},
    {"note", "TEXT", [](In row) { return row.appraisal.notes; }},
    {"scan", "TEXT", [](In row) { return row.scan; }},

});

std::unique_ptr<Result> compute(const SourceOptions& options, ExecutionContext context) {
  ScanRequest request = options.create_training_request(options.get_predictors());
  request.reports_ambiguity = true;
  const Dataset whole = read_dataset(request, context);
  return run_on_groups(whole, context, [&](const Dataset& data, ExecutionContext local) {
    Vector<Description> rows =
        covary::describe_columns(data.columns, options.source->column_names(), local);
    const bool is_data_frame = options.source->get_data_frame() != nullptr;
    for (Description& row : rows)
      row.scan = !options.source->was_direct() ? "sql" : is_data_frame ? "dataframe" : "direct";
    return result_of<columns>(std::move(rows));
  });
}

extern constexpr TableFunction function =
    define_grouped<parameters, columns, compute>("describe_columns");

}  // namespace covary::table::describe_columns
