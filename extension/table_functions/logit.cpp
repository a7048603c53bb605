#include "table_functions/regression_arguments.hpp"

namespace covary::table::logit {

constexpr auto parameters = std::to_array<Binding<RegressionArguments>>(
    {arg::source,
     arg::y_or_formula,
     arg::columns,
     arg::event,
     arg::ignored,
     arg::missing_values,
     arg::labels,
     arg::decimal,
     arg::weight,
     arg::date_order,
     arg::group_by,
     arg::count,
     arg::reference,
     {"method",
      [](RegressionArguments& to, arg::In given) {
        to.method = static_cast<LogisticMethod>(given.choice({"ml", "firth"}));
      }},
     arg::covariance,
     arg::cluster});

using Row = RowsWithModel<Regression>::Row;
using In = const Row&;
constexpr auto columns = std::to_array<ResultColumn<Row>>({
    {"term", "TEXT", [](In row) { return row.get_name(); }},
    {"estimate", "REAL", [](In row) { return row.get_estimate(); }},
    {"std_error", "REAL", [](In row) { return row.get_std_error(); }},
    {"z", "REAL", [](In row) { return row.get_statistic(); }},
    {"p_value", "REAL", [](In row) { return row.compute_p_value(); }},
    {"ci_low", "REAL", [](In row) { return row.get_interval_end(-1); }},
    {"ci_high", "REAL", [](In row) { return row.get_interval_end(1); }},
    {"odds_ratio", "REAL",
     [](In row) {
       return part_of(row.get_estimate(), [](double value) { return std::exp(value); });
     }},
    {"n", "INTEGER", [](In row) { return row.get_n(); }},
    {"log_likelihood", "REAL", [](In row) { return row.get_log_likelihood(); }},
    {"aic", "REAL", [](In row) { return row.get_aic(); }},
    {"note", "TEXT", [](In row) { return row.get_diagnostics(); }},
    {"model", "TEXT", [](In row) { return row.write_model(); }},
});

AnyResult compute(const RegressionArguments& input, ExecutionContext context) {
  if (input.method == LogisticMethod::firth && input.weight)
    throw InputError(
        "Firth's penalty is not defined for sampling weights; if the column counts rows, give it "
        "as count");
  if (input.method == LogisticMethod::firth &&
      (input.cluster || input.covariance != Covariance::classical))
    throw InputError(
        "Firth's tests come from the penalised likelihood, so they take no covariance or cluster");

  const RegressionOptions options = input.get_options();
  std::shared_ptr<const ModelInputs> inputs;
  const auto bind = [&](TrainingData& whole) {
    whole.target.require_event();
    if (input.group_by) bind_reference_levels(whole.predictors, options.rules, &whole.target);
    inputs = share_inputs(whole.target.column, whole.predictors, to_figure(whole.target.event));
  };
  return run_on_training_data(
      input.create_model_request(), input.event.view(), context, bind,
      [&](TrainingData sample, ExecutionContext local) {
        if (!input.group_by) bind(sample);
        return result_of<columns>(RowsWithModel<Regression>{
            Regression(std::move(sample), options, local.cancellation), inputs});
      });
}

extern constexpr TableFunction function = define_grouped<parameters, columns, compute>("logit");

}  // namespace covary::table::logit
