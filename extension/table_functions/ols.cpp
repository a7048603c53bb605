#include "columns/column_checks.hpp"
#include "models/regression/linear_model.hpp"
#include "table_functions/regression_arguments.hpp"
#include "table_functions/term_scans.hpp"

namespace covary::table::ols {

constexpr auto parameters = std::to_array<Binding<RegressionArguments>>(
    {arg::source, arg::y_or_formula, arg::columns, arg::ignored, arg::missing_values, arg::decimal,
     arg::labels, arg::date_order, arg::group_by, arg::count, arg::reference, arg::weight,
     arg::covariance, arg::cluster});

template <class Model, class Row = RowsWithModel<Model>::Row, class In = const Row&>
constexpr auto columns = std::to_array<ResultColumn<Row>>({
    {"term", "TEXT", [](In row) { return row.get_name(); }},
    {"estimate", "REAL", [](In row) { return row.get_estimate(); }},
    {"std_error", "REAL", [](In row) { return row.get_std_error(); }},
    {"t", "REAL", [](In row) { return row.get_statistic(); }},
    {"p_value", "REAL", [](In row) { return row.compute_p_value(); }},
    {"ci_low", "REAL", [](In row) { return row.get_interval_end(-1); }},
    {"ci_high", "REAL", [](In row) { return row.get_interval_end(1); }},
    {"n", "INTEGER", [](In row) { return row.get_n(); }},
    {"r2", "REAL", [](In row) { return row.get_r2(); }},
    {"note", "TEXT", [](In row) { return row.get_diagnostics(); }},
    {"adjusted_r2", "REAL", [](In row) { return row.get_adjusted_r2(); }},
    {"model", "TEXT", [](In row) { return row.write_model(); }},
});

using Inputs = std::shared_ptr<const ModelInputs>;

template <class Model>
AnyResult create_result(Model model, const Inputs& inputs) {
  return result_of<columns<Model>>(RowsWithModel<Model>{std::move(model), inputs});
}

// Exact sums serve main effects with classical errors, up to linear_rules' limit on terms.
bool allows_exact_sums(const RegressionArguments& arguments) {
  const auto is_main_effect = [](const ColumnList& effect) { return effect.size() == 1; };
  return !arguments.weight && !arguments.cluster && arguments.covariance == Covariance::classical &&
         (!arguments.formula || std::ranges::all_of(arguments.formula->effects, is_main_effect));
}

AnyResult fit_rows(Dataset whole, const RegressionArguments& arguments, ExecutionContext context) {
  const RegressionOptions options = arguments.get_options();
  TermRules rules = options.rules;
  rules.starts_with_target = true;
  const Inputs inputs = share_inputs(whole.columns[0], std::span(whole.columns).subspan(1));
  require_finite(whole.columns[0], "missing_values or ignored");
  const auto fit_exactly = [&](const Dataset& data, ExecutionContext local) -> AnyResult {
    if (!allows_exact_sums(arguments)) return nullptr;
    Design design = choose_terms(data.columns, rules);
    if (design.terms().size() > linear_rules.max_term_count + 1) return nullptr;
    return create_result(fit_linear_model(data.columns, std::move(design), local.cancellation),
                         inputs);
  };
  const auto fit_in_doubles = [&](Dataset data, ExecutionContext local) {
    Target target(std::move(data.columns[0]), std::move(data.weights));
    data.columns.erase(data.columns.begin());
    return create_result(
        Regression({std::move(target), std::move(data.columns)}, options, local.cancellation),
        inputs);
  };
  if (!arguments.group_by) {
    AnyResult result = fit_exactly(whole, context);
    return result ? std::move(result) : fit_in_doubles(std::move(whole), context);
  }
  bind_reference_levels(whole.columns, rules);
  return run_on_groups(whole, context, [&](const Dataset& data, ExecutionContext local) {
    if (AnyResult result = fit_exactly(data, local)) return result;
    const Column& y = data.columns[0];
    return fit_in_doubles(data.get_part({{}, 0, y.size(), y.dropped_rows()}), local);
  });
}

AnyResult compute(const RegressionArguments& arguments, ExecutionContext context) {
  using Sink = DesignMatrixSink<LeastSquaresSums>;
  const ScanRequest request = arguments.create_terms_request(linear_rules);
  if (!allows_exact_sums(arguments) || request.columns.size() > linear_rules.max_term_count + 1)
    return fit_rows(read_dataset(request, context), arguments, context);
  const auto scan =
      scan_terms<LeastSquaresSums>(request, linear_rules, {&request.columns[0].spared}, context);
  if (scan.retained) return fit_rows(std::move(scan.retained->dataset), arguments, context);
  Sink& sink = *scan.streamed;
  const Inputs inputs = share_inputs(sink.get_columns()[0], sink.get_columns().subspan(1));
  return run_on_streamed_groups(
      sink, static_cast<bool>(request.group_by), context,
      [&](std::size_t index, Sink::Workspace& workspace, ExecutionContext local) {
        const auto sums = sink.take_summary(sink.get_group(index), workspace, local.cancellation);
        return create_result(LinearModel(sink.get_design(index), *sums, local.cancellation),
                             inputs);
      });
}

extern constexpr TableFunction function =
    define_grouped<parameters, columns<LinearModel>, compute>("ols");

}  // namespace covary::table::ols
