#include "models/scorecard/scored_rows.hpp"
#include "table_functions/card_arguments.hpp"

namespace covary::table::score_rows {

struct Arguments : SourceOptions {
  Card card;
  std::optional<std::size_t> key;
};

constexpr auto parameters = std::to_array<Binding<Arguments>>(
    {arg::card,
     arg::source,
     {"key_column", [](Arguments& to, arg::In given) { to.key = given.column(); }},
     arg::decimal,
     arg::date_order});

using In = const RowScores::Row&;
constexpr auto columns = std::to_array<ResultColumn<RowScores::Row>>({
    {"key", "", [](In row) { return row.key(); }},
    {"score", "INTEGER", [](In row) { return row.score(); }},
    {"probability", "REAL", [](In row) { return row.probability(); }},
    {"reasons", "TEXT", [](In row) { return JsonText{row.reasons()}; }},
    {"unseen", "TEXT", [](In row) { return JsonText{row.unseen()}; }},
    {"points", "TEXT", [](In row) { return JsonText{row.points()}; }},
});

std::unique_ptr<Result> compute(const Arguments& arguments, ExecutionContext context) {
  ScanRequest request = arguments.create_request();
  add_card_columns(arguments.card, request, context.cancellation);
  request.raw_columns = {arguments.key.value_or(arguments.source->rowid_column())};
  request.allows_no_rows = true;  // the result has a row for each of the source's
  return result_of<columns>(std::move(
      execute_sink<ScoringSink>(request, context, arguments.card, arguments.key.has_value())
          ->scores));
}

extern constexpr TableFunction function = define<parameters, columns, compute>("score_rows");

}  // namespace covary::table::score_rows
