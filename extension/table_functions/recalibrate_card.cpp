#include "models/scorecard/recalibration.hpp"
#include "serialization/saved_reading.hpp"
#include "statistics/json.hpp"
#include "table_functions/card_arguments.hpp"
#include "table_functions/card_columns.hpp"

namespace covary::table::recalibrate_card {

struct Arguments : SourceOptions {
  TableFunctionContext* call = nullptr;
  std::unique_ptr<SavedTable> table;
  Card card;
};

constexpr auto parameters =
    std::to_array<Binding<Arguments>>({{"card",
                                        [](Arguments& to, arg::In given) {
                                          Cancellation& cancellation =
                                              given.call.context().cancellation;
                                          to.table = read_card_table(given.table(), cancellation);
                                          to.card = read_card(*to.table, given.call, cancellation);
                                        },
                                        arg::required},
                                       arg::source,
                                       arg::target,
                                       arg::weight,
                                       arg::decimal,
                                       arg::date_order,
                                       arg::count});

// The table may have been through a CSV file, so its numbers are parsed.
BinRow copy_class(const SavedRow& row, std::size_t index) {
  const auto to_count = [](std::optional<double> value) {
    return Number::real(value.value_or(0)).whole().value_or(0);
  };
  BinRow bin;
  bin.number = index + 1;
  bin.label = to_stored_figure(row["label"]);
  if (row.has("members")) bin.members = {JsonText{row.text("members")}};
  bin.low = to_figure(row.bound("low"));
  bin.high = to_figure(row.bound("high"));
  bin.is_missing = row.number("is_missing").value_or(0) != 0;
  bin.n = to_count(row.number("n"));
  bin.events = to_count(row.number("events"));
  bin.non_events = to_count(row.number("non_events"));
  bin.event_rate = row.number("event_rate");
  bin.woe = row.number("woe").value_or(0);
  bin.iv = row.number("iv").value_or(0);
  return bin;
}

Diagnostics copy_note(std::string_view note) {
  return note.empty() ? Diagnostics() : Diagnostic(DiagnosticCode::stored_note, note);
}

std::unique_ptr<Result> compute(const Arguments& arguments, ExecutionContext context) {
  Monitor monitor{arguments.card};
  ScanRequest request = arguments.create_request();
  request.allows_no_rows = true;  // so that they are an error, and no card is stored
  const Dataset data =
      read_monitored_rows(monitor, request, arguments.target, arguments.weight, context);
  const auto [card, calibration, notes] =
      covary::recalibrate_card(monitor, data, context.cancellation);

  const Vector<SavedRow>& saved_rows = arguments.table->rows();
  Vector<StoredCardRow> rows{
      {{{"(intercept)", {}, copy_note(card.note)}, {}, card.log_odds, card.base_points}, {}}};
  rows[0].notes.add(notes);
  const String changes = to_json(write_recalibrated_members(card), context.cancellation);
  rows[0].reading = {JsonText{
      arguments.call->merge_objects(saved_rows[card.base_row - 1].text("reading"), changes)}};
  for (const SavedColumn& column : card.predictors) {
    const String reading = saved_rows[column.bins[0].row - 1].text("reading");
    for (std::size_t i = 0; i < column.bins.size(); ++i) {
      const SavedBin& bin = column.bins[i];
      const SavedRow& saved = saved_rows[bin.row - 1];
      std::optional<FittedCard::Coefficient> coefficient;
      if (const std::optional<double> fitted = column.coefficient)
        coefficient = {calibration.slope * *fitted,
                       calibration.slope * saved.number("std_error").value_or(NAN)};
      rows.push_back({{{column.name, copy_class(saved, i), copy_note(saved.text("note"))},
                       coefficient,
                       bin.log_odds,
                       bin.points},
                      {JsonText{reading}}});
    }
  }
  for (const auto& [name, reason] : card.left_out)
    rows.push_back({{{name, {}, copy_note(reason)}}, {}});
  return result_of<card_columns>(std::move(rows));
}

extern constexpr TableFunction function =
    define<parameters, card_columns, compute>("recalibrate_card");

}  // namespace covary::table::recalibrate_card
