#include "models/screening/screening.hpp"
#include "table_functions/by_group.hpp"

namespace covary::table::screen {

struct Arguments : SourceOptions, ScreenOptions {};

constexpr auto parameters = std::to_array<Binding<Arguments>>(
    {arg::source, arg::target, arg::event, arg::bins, arg::labels, arg::columns, arg::ignored,
     arg::missing_values, arg::decimal, arg::weight, arg::date_order, arg::group_by, arg::count});

using Row = RankedScore;
using In = const Row&;
using Test = Score::Test;
constexpr auto columns = std::to_array<ResultColumn<Row>>({
    {"rank", "INTEGER", [](In row) { return row.rank; }},
    {"name", "TEXT", [](In row) { return row.score.name; }},
    {"kind", "TEXT", [](In row) { return name_of(row.score.appraisal.kind); }},
    {"n", "INTEGER", [](In row) { return row.score.n; }},
    {"missing", "INTEGER", [](In row) { return row.score.missing; }},
    {"levels", "INTEGER", [](In row) { return row.score.levels; }},
    {"strength", "REAL", [](In row) { return row.score.strength; }},
    {"test", "TEXT", [](In row) { return part_of(row.score.test, &Test::name); }},
    {"statistic", "REAL", [](In row) { return part_of(row.score.test, &Test::statistic); }},
    {"df", "INTEGER", [](In row) { return part_of(row.score.test, &Test::df); }},
    {"p_value", "REAL", [](In row) { return part_of(row.score.tail(), &Tail::p); }},
    {"log10_p", "REAL", [](In row) { return part_of(row.score.tail(), &Tail::log10_p); }},
    {"q_value", "REAL", [](In row) { return row.q_value; }},
    {"iv", "REAL", [](In row) { return row.score.iv; }},
    {"auc", "REAL", [](In row) { return row.score.auc; }},
    {"ks", "REAL", [](In row) { return row.score.ks; }},
    {"cramers_v", "REAL", [](In row) { return row.score.cramers_v; }},
    {"pearson", "REAL", [](In row) { return row.score.pearson; }},
    {"spearman", "REAL", [](In row) { return row.score.spearman; }},
    {"note", "TEXT", [](In row) { return row.score.appraisal.notes; }},
});

std::unique_ptr<Result> compute(const Arguments& arguments, ExecutionContext context) {
  return run_on_training_data(
      arguments.create_training_request(arguments.get_predictors()), arguments.event.view(),
      context, [](TrainingData& /*whole*/) {},
      [&](const TrainingData& data, ExecutionContext local) {
        return with_diagnostics(result_of<columns>(covary::screen(data, arguments, local)),
                                data.target.describe_dropped_rows());
      });
}

extern constexpr TableFunction function = define_grouped<parameters, columns, compute>("screen");

}  // namespace covary::table::screen
