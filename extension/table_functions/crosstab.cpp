#include "columns/excluded_columns.hpp"
#include "models/association/accumulator_sink.hpp"
#include "models/association/cross_table.hpp"
#include "table_functions/by_group.hpp"

namespace covary::table::crosstab {

struct Arguments : SourceOptions {
  ColumnList pair{0, 0};
};

constexpr auto parameters = std::to_array<Binding<Arguments>>(
    {arg::source,
     {"a", [](Arguments& to, arg::In given) { to.pair[0] = given.column(); }, arg::required},
     {"b", [](Arguments& to, arg::In given) { to.pair[1] = given.column(); }, arg::required},
     arg::count,
     arg::decimal,
     arg::date_order,
     arg::group_by,
     arg::weight,
     arg::missing_values});

using In = const CrossCell&;
constexpr auto columns = std::to_array<ResultColumn<CrossCell>>({
    {"a_label", "", [](In row) { return row.a->key; }},
    {"b_label", "", [](In row) { return row.b->key; }},
    {"observed", "INTEGER", [](In row) { return row.get_observed(); }},
    {"expected", "REAL", [](In row) { return row.compute_expected(); }},
    {"residual", "REAL", [](In row) { return row.compute_residual(); }},
    {"note", "TEXT", [](In /*row*/) { return Figure(); }},
    {"row_share", "REAL", [](In row) { return row.compute_row_share(); }},
    {"column_share", "REAL", [](In row) { return row.compute_column_share(); }},
});

// Weights and missing values need decoded columns.
AnyResult tabulate_rows(const Arguments& arguments, ExecutionContext context) {
  ScanRequest request = arguments.create_training_request(arguments.pair);
  request.columns[0].format = request.columns[1].format = Format::labels;
  return run_on_groups(
      read_dataset(request, context), context, [](const Dataset& data, ExecutionContext local) {
        CrossTable table = tabulate_columns(data, local.cancellation);
        const auto row_count = static_cast<Count>(data.columns[0].count_observations());
        const Diagnostics excluded =
            describe_incomplete_pairs(count_incomplete_pairs(data), row_count);
        return with_diagnostics(result_of<columns>(std::move(table)), excluded,
                                data.columns[0].diagnostics(), data.columns[1].diagnostics());
      });
}

std::unique_ptr<Result> compute(const Arguments& arguments, ExecutionContext context) {
  const auto has_missing_values = [&](std::size_t column) {
    return !arguments.missing_values.of(column).is_empty();
  };
  if (arguments.weight || std::ranges::any_of(arguments.pair, has_missing_values))
    return tabulate_rows(arguments, context);
  ScanRequest request = arguments.create_request();
  request.raw_columns = arguments.pair;
  request.has_raw_labels = true;
  const auto sink = execute_sink<AccumulatorSink<TwoLabels>>(request, context, "crosstab");
  const auto tabulate = [&](std::size_t index, ExecutionContext local) {
    const Id group = sink->order[index];
    Contingency& table = sink->groups.get_accumulator(group, local.cancellation).summary();
    const Count row_count = sink->groups.table().get_row_count(group);
    const Diagnostics excluded = describe_incomplete_pairs(row_count - table.n, row_count);
    return with_diagnostics(result_of<columns>(CrossTable(std::move(table), local.cancellation)),
                            excluded);
  };
  if (!arguments.group_by) return with_diagnostics(tabulate(0, context), sink->diagnostics);
  Vector<Figure> keys;
  for (const Id group : sink->order) keys.push_back(sink->groups.table().get_key(group));
  return with_diagnostics(join_groups(std::move(keys), {context.cancellation}, tabulate),
                          sink->diagnostics);
}

extern constexpr TableFunction function = define_grouped<parameters, columns, compute>("crosstab");

}  // namespace covary::table::crosstab
