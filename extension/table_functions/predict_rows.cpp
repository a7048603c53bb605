#include "columns/names.hpp"
#include "models/regression/predictions.hpp"
#include "models/scorecard/scorer.hpp"
#include "serialization/saved_regression.hpp"
#include "table_functions/arguments.hpp"

namespace covary::table::predict_rows {

struct Arguments : SourceOptions {
  StoredRegression model;
  std::optional<std::size_t> key;
};

constexpr auto parameters = std::to_array<Binding<Arguments>>(
    {{"model",
      [](Arguments& to, arg::In given) {
        to.model = read_regression(given.table(), given.call, given.call.context().cancellation);
      },
      arg::required},
     arg::source,
     {"key_column", [](Arguments& to, arg::In given) { to.key = given.column(); }},
     arg::decimal,
     arg::date_order});

// SQLite stores NaN as NULL.
using In = const Predictions::Row&;
constexpr auto columns = std::to_array<ResultColumn<Predictions::Row>>({
    {"key", "", [](In row) { return row.key(); }},
    {"prediction", "REAL", [](In row) { return row.batch.predictions[row.index]; }},
    {"residual", "REAL", [](In row) { return row.batch.residuals[row.index]; }},
    {"note", "TEXT", [](In row) { return row.diagnostics; }},
});

std::unique_ptr<Result> compute(const Arguments& arguments, ExecutionContext context) {
  const StoredRegression& model = arguments.model;
  const auto names = arguments.source->column_names();
  ScanRequest request = arguments.create_request();
  for (const SavedColumn& column : std::span(model.columns).subspan(1)) {
    request.columns.emplace_back(get_scoring_options(column, request.hints)).index =
        find_name(column.name, names, "column", ". The model needs it");
  }
  if (const auto target = place_of_name(model.columns[0].name, names)) {
    ColumnParseOptions& options =
        request.columns.emplace_back(get_scoring_options(model.columns[0], request.hints));
    options.index = *target;
    if (model.event)
      options = {
          .format = Format::labels, .missing_values = options.missing_values, .index = *target};
    if (!model.event && options.format == Format::labels)
      throw InputError("the model is linear, but its target has the format 'labels'");
  }
  request.raw_columns = {arguments.key.value_or(arguments.source->rowid_column())};
  request.allows_no_rows = true;  // the result has a row for each of the source's
  return result_of<columns>(
      std::move(execute_sink<PredictionSink>(request, context, model, arguments.key.has_value())
                    ->predictions));
}

extern constexpr TableFunction function = define<parameters, columns, compute>("predict_rows");

}  // namespace covary::table::predict_rows
