#include "models/screening/selection.hpp"
#include "table_functions/by_group.hpp"

namespace covary::table::select_features {

struct Arguments : SourceOptions, ScreenOptions, Limits {};

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr auto parameters = std::to_array<Binding<Arguments>>(
    {arg::source,
     arg::target,
     arg::event,
     arg::bins,
     arg::labels,
     arg::columns,
     arg::ignored,
     arg::missing_values,
     {"min_strength",
      [](Limits& to, arg::In given) {
        to.min_strength = given.number(-infinity, infinity, "a number");
      }},
     {"max_corr",
      [](Limits& to, arg::In given) { to.max_corr = given.number(0, 1, "a number from 0 to 1"); }},
     {"max_vif",
      [](Limits& to, arg::In given) {
        to.max_vif = given.number(1, infinity, "a number from 1 up");
      }},
     arg::decimal,
     arg::weight,
     arg::date_order,
     arg::group_by,
     arg::count});

using In = const Verdict&;
constexpr auto columns = std::to_array<ResultColumn<Verdict>>({
    {"rank", "INTEGER", [](In row) { return row.rank; }},
    {"name", "TEXT", [](In row) { return row.name; }},
    {"strength", "REAL", [](In row) { return row.strength; }},
    {"keep", "INTEGER", [](In row) { return row.is_kept; }},
    {"reason", "TEXT", [](In row) { return row.reason; }},
    {"note", "TEXT", [](In row) { return row.notes; }},
});

std::unique_ptr<Result> compute(const Arguments& arguments, ExecutionContext context) {
  ScanRequest request = arguments.create_training_request(arguments.get_predictors());
  request.excludes_unnamed_dates = true;
  return run_on_training_data(
      request, arguments.event.view(), context, [](TrainingData& /*whole*/) {},
      [&](const TrainingData& data, ExecutionContext local) {
        return with_diagnostics(
            result_of<columns>(covary::select_features(data, arguments, arguments, local)),
            data.target.describe_dropped_rows());
      });
}

extern constexpr TableFunction function =
    define_grouped<parameters, columns, compute>("select_features");

}  // namespace covary::table::select_features
