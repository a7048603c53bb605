#include "table_functions/card_arguments.hpp"

#include "columns/names.hpp"

namespace covary {

void add_card_columns(const Card& card, ScanRequest& request, Cancellation& cancellation) {
  const auto names = request.source->column_names();
  request.columns.reserve(request.columns.size() + card.predictors.size());
  for (const SavedColumn& column : card.predictors) {
    cancellation.advance(names.size());
    request.columns.emplace_back(get_scoring_options(column, request.hints)).index =
        find_name(column.name, names, "column", ". The card needs it");
  }
}

Dataset read_monitored_rows(Monitor& monitor, ScanRequest request,
                            std::optional<std::size_t> target, std::optional<std::size_t> weight,
                            ExecutionContext context) {
  const Card& card = monitor.card;
  add_card_columns(card, request, context.cancellation);
  for (std::size_t i = 0; i < request.columns.size(); ++i) {
    if (contains(request.group_by.columns, request.columns[i].index))
      monitor.group_predictors.push_back(i);
  }
  monitor.has_target = target.has_value();
  if (target) request.columns.push_back(card.outcome_reading(*target));
  if (!weight && card.weight) {
    weight = place_of_name(*card.weight, request.source->column_names());
    if (weight) monitor.notes.add(DiagnosticCode::weighted_as_card, quote(*card.weight));
    if (!weight) monitor.notes.add(DiagnosticCode::weight_not_in_source, quote(*card.weight));
  }
  if (weight) request.columns.emplace_back().index = *weight;
  request.ends_with_weight = weight.has_value();
  if (request.columns.empty())
    throw InputError("the card is empty, so without a target there is nothing to check");
  Dataset data = read_dataset(request, context);
  monitor.bind(data);
  return data;
}

ScanRequest create_second_request(const SourceOptions& options, Source& table,
                                  std::string_view argument) {
  ScanRequest request{.source = &table, .hints = options.hints, .argument = argument};
  if (options.count_column)
    request.count_column =
        find_name(options.source->column_names()[*options.count_column], table.column_names(),
                  "column", ". Both tables need the count");
  return request;
}

}  // namespace covary
