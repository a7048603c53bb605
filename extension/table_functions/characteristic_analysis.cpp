#include "models/scorecard/characteristics.hpp"
#include "table_functions/card_arguments.hpp"

namespace covary::table::characteristic_analysis {

struct Arguments : SourceOptions {
  Card card;
};

constexpr auto parameters =
    std::to_array<Binding<Arguments>>({arg::card, arg::source, arg::optional_target, arg::weight,
                                       arg::decimal, arg::group_by, arg::date_order, arg::count});

struct Row : ClassShare {
  String name;
  std::optional<Count> bin;
  std::optional<String> label;
  Diagnostics notes;
};

using In = const Row&;
constexpr auto columns = std::to_array<ResultColumn<Row>>({
    {"name", "TEXT", [](In row) { return row.name; }},
    {"bin", "INTEGER", [](In row) { return row.bin; }},
    {"label", "TEXT", [](In row) { return row.label; }},
    {"expected_share", "REAL", [](In row) { return row.expected_share; }},
    {"share", "REAL", [](In row) { return row.share; }},
    {"n", "INTEGER", [](In row) { return row.n; }},
    {"event_rate", "REAL", [](In row) { return row.event_rate; }},
    {"points", "INTEGER", [](In row) { return row.points; }},
    {"score_shift", "REAL", [](In row) { return row.compute_score_shift(); }},
    {"note", "TEXT", [](In row) { return row.notes; }},
});

void append_rows(const SavedColumn& column, std::span<const ClassShare> shares,
                 const Diagnostics& notes, Vector<Row>& rows) {
  for (std::size_t i = 0; i < column.bins.size(); ++i) {
    const SavedBin& bin = column.bins[i];
    rows.push_back({shares[i], column.name,
                    bin.number ? Number::real(*bin.number).whole() : std::nullopt,
                    bin.label.empty() ? std::nullopt : std::optional(bin.label), notes});
  }
  if (shares.back().n > 0) rows.push_back({shares.back(), column.name, {}, "(unseen)", notes});
}

std::unique_ptr<Result> compute(const Arguments& arguments, ExecutionContext context) {
  const Card& card = arguments.card;
  if (card.predictors.empty())
    return std::make_unique<NoteResult>(Diagnostic(DiagnosticCode::card_has_no_predictor));
  Monitor monitor{card};
  const Dataset whole = read_monitored_rows(monitor, arguments.create_request(), arguments.target,
                                            arguments.weight, context);
  const auto analyse_group = [&](const Dataset& data, ExecutionContext local) {
    const Scorer::Scores scores = monitor.score_rows(data, local.cancellation);
    const double row_count = data.weights.effective().totals(scores.points.size())[0];
    Vector<Row> rows;
    for (std::size_t i = 0; i < card.predictors.size(); ++i) {
      local.cancellation.advance(scores.points.size());
      const SavedColumn& column = card.predictors[i];
      const Vector<ClassShare> shares =
          compute_class_shares(column, scores.classes[i], data.outcomes, data.weights);
      append_rows(column, shares,
                  contains(monitor.group_predictors, i)
                      ? std::nullopt
                      : detect_broken_inputs(column, shares, row_count),
                  rows);
    }
    return with_diagnostics(result_of<columns>(std::move(rows)),
                            detect_missing_outcomes(data.outcomes, data.weights));
  };
  return with_diagnostics(run_on_groups(whole, context, std::cref(analyse_group)), monitor.notes);
}

extern constexpr TableFunction function =
    define_grouped<parameters, columns, compute>("characteristic_analysis");

}  // namespace covary::table::characteristic_analysis
