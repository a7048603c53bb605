#include "models/scorecard/validation.hpp"
#include "table_functions/by_group.hpp"

namespace covary::table::gains_table {

struct Arguments : SourceOptions {
  std::size_t score = 0;
  std::size_t bins = 10;
};

constexpr auto parameters = std::to_array<Binding<Arguments>>(
    {arg::source,
     arg::target,
     {"score", [](Arguments& to, arg::In given) { to.score = given.column(); }, arg::required},
     arg::event,
     arg::bins,
     arg::weight,
     arg::missing_values,
     arg::decimal,
     arg::date_order,
     arg::group_by,
     arg::count});

using Row = GainsBand;

using In = const Row&;
constexpr auto columns = std::to_array<ResultColumn<Row>>({
    {"band", "INTEGER", [](In row) { return row.number; }},
    {"low", "REAL", [](In row) { return row.low; }},
    {"high", "REAL", [](In row) { return row.high; }},
    {"n", "INTEGER", [](In row) { return row.n; }},
    {"events", "INTEGER", [](In row) { return row.events; }},
    {"event_rate", "REAL", [](In row) { return row.event_rate; }},
    {"mean_score", "REAL", [](In row) { return row.mean_score; }},
    {"lift", "REAL", [](In row) { return row.lift; }},
    {"cumulative_share", "REAL", [](In row) { return row.cumulative_share; }},
    {"cumulative_events", "REAL", [](In row) { return row.cumulative_events; }},
    {"ks", "REAL", [](In row) { return row.ks; }},
});

std::unique_ptr<Result> compute(const Arguments& arguments, ExecutionContext context) {
  ScanRequest request = arguments.create_training_request({arguments.score});
  request.columns[1] = arguments.get_parse_options(arguments.score);
  return run_on_training_data(
      request, arguments.event.view(), context,
      [](TrainingData& whole) { whole.target.require_event(); },
      [&](const TrainingData& data, ExecutionContext local) {
        const Column& score = data.predictors[0];
        return with_diagnostics(
            result_of<columns>(gains_of(data.target, score, arguments.bins, local.cancellation)),
            data.target.notes, data.target.describe_dropped_rows(),
            describe_missing_rows(score.missing(), score.count_observations(), score.name()));
      });
}

extern constexpr TableFunction function =
    define_grouped<parameters, columns, compute>("gains_table");

}  // namespace covary::table::gains_table
