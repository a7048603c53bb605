#include "columns/column_checks.hpp"
#include "columns/names.hpp"
#include "models/scorecard/stability.hpp"
#include "table_functions/by_group.hpp"
#include "table_functions/card_arguments.hpp"

namespace covary::table::stability_index {

struct Arguments : SourceOptions, StabilityOptions {
  Source* other = nullptr;
  GroupBy period;  // in `other`
};

constexpr auto parameters = std::to_array<Binding<Arguments>>(
    {arg::source,
     {"other", [](Arguments& to, arg::In given) { to.other = &given.table(); }, arg::required},
     arg::bins,
     arg::labels,
     arg::columns,
     arg::ignored,
     arg::missing_values,
     arg::decimal,
     arg::weight,
     arg::binning,
     arg::date_order,
     {"group_by",
      [](Arguments& to, arg::In given) {
        to.period = BoundArgument{given.call, given.name, given.cell, to.other}.group_by(
            ". It is other that group_by splits");
      }},
     arg::count});

using In = const ColumnShift&;
constexpr auto columns = std::to_array<ResultColumn<ColumnShift>>({
    {"name", "TEXT", [](In row) { return row.name; }},
    {"psi", "REAL", [](In row) { return row.psi; }},
    {"note", "TEXT", [](In row) { return row.notes; }},
});

std::unique_ptr<Result> compute(const Arguments& arguments, ExecutionContext context) {
  const auto names = arguments.source->column_names();
  const auto other_names = arguments.other->column_names();
  ColumnList predictors = arguments.get_predictors();
  for (const std::size_t key : arguments.period.columns)
    std::erase(predictors, place_of_name(other_names[key], names));
  ScanRequest first = arguments.create_training_request(predictors);
  apply_binning(first.columns, arguments.binning);
  const Dataset before = read_dataset(first, context);
  const Baseline baseline(before, arguments, context.cancellation);

  ScanRequest second = create_second_request(arguments, *arguments.other, "other");
  second.group_by = arguments.period;
  for (const Column& column : before.columns) {
    const auto index = place_of_name(column.name(), other_names);
    if (index && column.format() != Format::mixed)
      second.columns.emplace_back(get_matching_options(column)).index = *index;
  }
  if (arguments.weight) {
    second.columns.emplace_back(first.columns.back()).index =
        find_name(names[*arguments.weight], other_names, "column", ". Both tables need the weight");
    second.ends_with_weight = true;
  }
  return run_on_groups(read_dataset(second, context), context,
                       [&](const Dataset& after, ExecutionContext local) {
                         return result_of<columns>(baseline.shifts_to(after, local.cancellation));
                       });
}

extern constexpr TableFunction function =
    define_grouped<parameters, columns, compute>("stability_index");

}  // namespace covary::table::stability_index
