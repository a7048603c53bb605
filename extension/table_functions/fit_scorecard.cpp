#include "models/scorecard/fitting.hpp"
#include "serialization/saved_reading.hpp"
#include "table_functions/card_arguments.hpp"
#include "table_functions/card_columns.hpp"

namespace covary::table::fit_scorecard {

struct Arguments : SourceOptions, CardOptions {
  TableFunctionContext* call = nullptr;
};

constexpr auto parameters = std::to_array<Binding<Arguments>>(
    {arg::source,
     arg::target,
     arg::event,
     arg::bins,
     arg::labels,
     arg::columns,
     arg::ignored,
     arg::missing_values,
     arg::decimal,
     arg::weight,
     arg::min_share,
     arg::trend,
     arg::special,
     arg::binning,
     {"base_points",
      [](Arguments& to, arg::In given) {
        to.scale.points = given.number(-1e5, 1e5, "a number from -100000 to 100000");
      }},
     {"odds",
      [](Arguments& to, arg::In given) {
        to.scale.odds = given.number(1e-9, 1e9, "a number from 1e-9 to 1e9");
      }},
     {"pdo",
      [](Arguments& to, arg::In given) {
        to.scale.pdo = given.number(1, 1e4, "a number from 1 to 10000");
      }},
     arg::date_order,
     {"keep", [](Arguments& to, arg::In given) { to.keep = given.columns(); }},
     {"method",
      [](Arguments& to, arg::In given) {
        to.method = static_cast<CardOptions::Method>(given.choice({"joint", "woe"}));
      }},
     arg::count});

// The binned columns are predictors beside `columns` if that names only others.
ColumnList choose_predictors(const Arguments& arguments) {
  SourceOptions options = arguments;
  const Binning& binning = arguments.binning;
  if (options.columns && !binning.empty() &&
      std::ranges::none_of(*options.columns,
                           [&](std::size_t index) { return binning[index].has_value(); })) {
    for (std::size_t index = 0; index < binning.size(); ++index) {
      if (binning[index]) options.columns->push_back(index);
    }
  }
  ColumnList predictors = options.get_predictors();
  for (const std::size_t index : arguments.keep) {
    if (index == arguments.target || index == arguments.weight || index == arguments.count_column ||
        contains(arguments.ignored, index))
      throw InputError("keep has ", quote(arguments.source->column_names()[index]),
                       ", which is the target, the weight, the count or ignored");
    if (!contains(predictors, index)) predictors.push_back(index);
  }
  return predictors;
}

// As they were specified, and the defaults that shape the classes. The source and its count say
// only where the rows were, and the base row has the others under their own keys.
Fields record_arguments(const Arguments& arguments) {
  constexpr auto omitted = std::to_array<std::string_view>({"source", "count", "target", "event",
                                                            "weight", "base_points", "odds", "pdo",
                                                            "method", "bins", "min_share"});
  Fields fields{{"bins", to_figure(arguments.bins)}, {"min_share", {arguments.min_share}}};
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const std::string_view name = parameters[i].name;
    const Cell value = arguments.call->argument(i);
    if (name == "trend" && value.type == Cell::Type::null)
      fields.push_back({name, {String("auto")}});
    if (value.type == Cell::Type::null || contains(omitted, name)) continue;
    const bool is_query = value.type == Cell::Type::blob;
    fields.push_back({name, is_query ? Figure{String("rows_of()")} : to_stored_figure(value)});
  }
  return fields;
}

std::unique_ptr<Result> compute(const Arguments& arguments, ExecutionContext context) {
  ScanRequest request = arguments.create_training_request(choose_predictors(arguments));
  apply_binning(request.columns, arguments.binning);
  request.allows_no_rows = true;  // so that they are an error, and no card is stored
  request.excludes_unnamed_dates = true;
  for (ColumnParseOptions& reading : request.columns) {
    if (!contains(arguments.keep, reading.index)) continue;
    reading.is_named = true;
    if (reading.key == Key::primary) reading.key = Key::none;
  }
  const TrainingData sample =
      read_training_data(request, arguments.event.view(), context).with_one_encoding();
  const NewCard card = covary::fit_scorecard(sample, arguments, context);
  const auto names = arguments.source->column_names();
  Vector<StoredCardRow> rows;
  for (const CardRow& row : card.rows)
    rows.push_back({row, row.column != nullptr ? Figure{write_reading(*row.column)} : Figure()});
  for (const std::size_t index : arguments.ignored) {
    if (index != arguments.target && index != arguments.weight && index != arguments.count_column)
      rows.push_back({{{names[index], {}, Diagnostic(DiagnosticCode::excluded_as_ignored)}}, {}});
  }
  std::optional<String> weight;
  if (arguments.weight) weight = names[*arguments.weight];
  rows[0].reading = {
      write_base_reading(sample.target, weight, arguments, record_arguments(arguments), card)};
  return result_of<card_columns>(std::move(rows), to_figure(sample.target.event));
}

extern constexpr TableFunction function =
    define<parameters, card_columns, compute>("fit_scorecard");

}  // namespace covary::table::fit_scorecard
