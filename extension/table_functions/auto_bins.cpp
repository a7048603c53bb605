#include "table_functions/by_group.hpp"
#include "table_functions/class_columns.hpp"

namespace covary::table::auto_bins {

struct Arguments : SourceOptions, ClassOptions {};

constexpr auto parameters = std::to_array<Binding<Arguments>>(
    {arg::source, arg::target, arg::event, arg::bins, arg::labels, arg::columns, arg::ignored,
     arg::missing_values, arg::decimal, arg::weight, arg::min_share, arg::trend, arg::special,
     arg::date_order, arg::count});

constexpr auto columns =
    joined(class_columns<NamedBin>,
           std::to_array<ResultColumn<NamedBin>>(
               {{"note", "TEXT", [](const NamedBin& row) { return row.notes; }}}));

std::unique_ptr<Result> compute(const Arguments& arguments, ExecutionContext context) {
  const TrainingData data =
      read_training_data(arguments.create_training_request(arguments.get_predictors()),
                         arguments.event.view(), context)
          .with_one_encoding();
  const Target& target = data.target;
  return with_diagnostics(
      result_of<columns>(covary::auto_bins(data, arguments, context), to_figure(target.event)),
      target.notes, target.describe_dropped_rows(), target.describe_event());
}

extern constexpr TableFunction function = define<parameters, columns, compute>("auto_bins");

}  // namespace covary::table::auto_bins
