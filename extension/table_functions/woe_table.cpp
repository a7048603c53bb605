#include "models/screening/evidence_table.hpp"
#include "table_functions/by_group.hpp"
#include "table_functions/class_columns.hpp"

namespace covary::table::woe_table {

struct Arguments : SourceOptions, EvidenceOptions {};

constexpr auto parameters = std::to_array<Binding<Arguments>>(
    {arg::source,
     arg::target,
     {"predictor", [](Arguments& to, arg::In given) { to.columns = ColumnList{given.column()}; },
      arg::required},
     arg::event,
     arg::bins,
     arg::labels,
     {"cuts", [](Arguments& to, arg::In given) { to.cuts = given.list(); }},
     arg::missing_values,
     arg::decimal,
     arg::weight,
     arg::date_order,
     arg::group_by,
     arg::count});

constexpr auto columns = bin_columns<NamedBin>;

std::unique_ptr<Result> compute(const Arguments& arguments, ExecutionContext context) {
  return run_on_training_data(
      arguments.create_training_request(arguments.columns.value_or(ColumnList())),
      arguments.event.view(), context, [](TrainingData& whole) { whole.target.require_event(); },
      [&](const TrainingData& data, ExecutionContext local) {
        const Column& predictor = data.predictors[0];
        return with_diagnostics(result_of<columns>(evidence_table(data.target, predictor, arguments,
                                                                  local.cancellation)),
                                predictor.diagnostics(), data.target.notes,
                                data.target.describe_dropped_rows());
      });
}

extern constexpr TableFunction function = define_grouped<parameters, columns, compute>("woe_table");

}  // namespace covary::table::woe_table
