#include "models/association/comparisons.hpp"
#include "table_functions/by_group.hpp"

namespace covary::table::compare_groups {

struct Arguments : SourceOptions {
  std::size_t label = 0;
  OwnedCell control;
  ComparisonPlan::Measure measure = ComparisonPlan::Measure::means;
};

constexpr auto parameters = std::to_array<Binding<Arguments>>(
    {arg::source,
     {"value", [](Arguments& to, arg::In given) { to.target = given.column(); }, arg::required},
     {"label", [](Arguments& to, arg::In given) { to.label = given.column(); }, arg::required},
     {"control", [](Arguments& to, arg::In given) { to.control = OwnedCell(given.cell); }},
     arg::event,
     arg::missing_values,
     arg::decimal,
     arg::date_order,
     arg::group_by,
     arg::count,
     arg::weight,
     {"compare", [](Arguments& to, arg::In given) {
        to.measure = static_cast<ComparisonPlan::Measure>(given.choice({"means", "ranks"}));
      }}});

using In = const Comparisons::Pair&;
constexpr auto columns = std::to_array<ResultColumn<Comparisons::Pair>>({
    {"a", "", [](In row) { return row.get_level(0).label; }},
    {"b", "", [](In row) { return row.get_level(1).label; }},
    {"n_a", "INTEGER", [](In row) { return row.get_level(0).n; }},
    {"n_b", "INTEGER", [](In row) { return row.get_level(1).n; }},
    {"mean_a", "REAL", [](In row) { return row.get_level(0).mean.to_double(); }},
    {"mean_b", "REAL", [](In row) { return row.get_level(1).mean.to_double(); }},
    {"difference", "REAL", [](In row) { return row.compute_difference().to_double(); }},
    {"ci_low", "REAL", [](In row) { return row.compute_interval_end(-1); }},
    {"ci_high", "REAL", [](In row) { return row.compute_interval_end(1); }},
    {"lift", "REAL", [](In row) { return row.compute_lift(); }},
    {"p_value", "REAL", [](In row) { return row.compute_p_value(); }},
    {"method", "TEXT", [](In row) { return row.get_method(); }},
    {"note", "TEXT", [](In row) { return row.get_diagnostics(); }},
    {"missing_a", "INTEGER", [](In row) { return row.get_level(0).missing_count; }},
    {"missing_b", "INTEGER", [](In row) { return row.get_level(1).missing_count; }},
    {"lift_low", "REAL", [](In row) { return row.compute_lift_end(-1); }},
    {"lift_high", "REAL", [](In row) { return row.compute_lift_end(1); }},
});

std::unique_ptr<Result> compute(const Arguments& arguments, ExecutionContext context) {
  ScanRequest request = arguments.create_training_request({arguments.label});
  request.columns[1].format = Format::labels;
  request.requires_first = false;  // the rows without a value are counted by level
  Dataset whole = read_dataset(request, context);
  const ComparisonPlan plan(whole, arguments.measure, arguments.control.view(),
                            arguments.event.view(), context.cancellation);
  const auto ranges = std::allocate_shared<RangeDistributions>(Allocator<RangeDistributions>());
  AnyResult result =
      run_on_groups(whole, context, [&](const Dataset& data, ExecutionContext local) {
        return result_of<columns>(
            Comparisons(data, plan, ranges, local.cancellation, context.cancellation));
      });
  result->event = to_figure(plan.event);
  return result;
}

extern constexpr TableFunction function =
    define_grouped<parameters, columns, compute>("compare_groups");

}  // namespace covary::table::compare_groups
