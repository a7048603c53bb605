#include "models/scorecard/monitoring.hpp"
#include "table_functions/by_group.hpp"
#include "table_functions/card_arguments.hpp"

namespace covary::table::validate_card {

struct Arguments : SourceOptions {
  Card card;
};

constexpr auto parameters =
    std::to_array<Binding<Arguments>>({arg::card, arg::source, arg::optional_target, arg::weight,
                                       arg::decimal, arg::group_by, arg::date_order, arg::count});

using In = const CardCheck&;
constexpr auto columns = std::to_array<ResultColumn<CardCheck>>({
    {"n", "INTEGER", [](In row) { return row.n; }},
    {"events", "INTEGER", [](In row) { return row.events; }},
    {"observed_rate", "REAL", [](In row) { return row.observed_rate; }},
    {"expected_rate", "REAL", [](In row) { return row.expected_rate; }},
    {"calibration_p", "REAL", [](In row) { return row.calibration_p; }},
    {"slope", "REAL", [](In row) { return row.slope; }},
    {"auc", "REAL", [](In row) { return row.auc; }},
    {"auc_low", "REAL", [](In row) { return row.auc_low; }},
    {"auc_high", "REAL", [](In row) { return row.auc_high; }},
    {"gini", "REAL",
     [](In row) { return part_of(row.auc, [](double auc) { return 2 * auc - 1; }); }},
    {"ks", "REAL", [](In row) { return row.ks; }},
    {"brier", "REAL", [](In row) { return row.brier; }},
    {"psi", "REAL", [](In row) { return part_of(row.stability, &Stability::psi); }},
    {"verdict", "TEXT", [](In row) { return row.verdict(); }},
    {"note", "TEXT", [](In row) { return row.notes; }},
});

std::unique_ptr<Result> compute(const Arguments& arguments, ExecutionContext context) {
  Monitor monitor{arguments.card};
  const Dataset whole = read_monitored_rows(monitor, arguments.create_request(), arguments.target,
                                            arguments.weight, context);
  return run_on_groups(whole, context, [&](const Dataset& data, ExecutionContext local) {
    return result_of<columns>(
        Vector<CardCheck>{monitor.check(data, arguments.card.development, local.cancellation)});
  });
}

extern constexpr TableFunction function =
    define_grouped<parameters, columns, compute>("validate_card");

}  // namespace covary::table::validate_card
