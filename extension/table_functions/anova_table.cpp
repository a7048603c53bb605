#include "models/regression/effect_tests.hpp"
#include "table_functions/regression_arguments.hpp"

namespace covary::table::anova_table {

constexpr auto parameters = std::to_array<Binding<RegressionArguments>>(
    {arg::source, arg::formula, arg::covariance, arg::cluster, arg::weight, arg::event,
     arg::ignored, arg::missing_values, arg::labels, arg::decimal, arg::date_order, arg::group_by,
     arg::count});

using In = const EffectTest&;
constexpr auto columns = std::to_array<ResultColumn<EffectTest>>({
    {"term", "TEXT", [](In row) { return row.name; }},
    {"df", "INTEGER", [](In row) { return row.df; }},
    {"sum_sq", "REAL", [](In row) { return row.sum_of_squares; }},
    {"statistic", "REAL", [](In row) { return row.statistic; }},
    {"p_value", "REAL", [](In row) { return row.p_value; }},
    {"partial_eta_squared", "REAL", [](In row) { return row.partial_eta_squared; }},
    {"n", "INTEGER", [](In row) { return row.n; }},
    {"note", "TEXT", [](In row) { return row.diagnostics; }},
});

AnyResult compute(const RegressionArguments& arguments, ExecutionContext context) {
  const RegressionOptions options = arguments.get_options();
  return run_on_training_data(
      arguments.create_model_request(), arguments.event.view(), context,
      [&](TrainingData& whole) {
        if (whole.target.type == Target::Type::labels) whole.target.require_event();
        bind_reference_levels(whole.predictors, options.rules, &whole.target);
      },
      [&](TrainingData sample, ExecutionContext local) {
        return result_of<columns>(test_effects(std::move(sample), options, local.cancellation));
      });
}

extern constexpr TableFunction function =
    define_grouped<parameters, columns, compute>("anova_table");

}  // namespace covary::table::anova_table
