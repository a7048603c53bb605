#include "columns/names.hpp"
#include "rendering/scorecard_page.hpp"
#include "table_functions/card_arguments.hpp"

namespace covary::table::scorecard_html {

struct Arguments : SourceOptions {
  Card card;
  String target_name;
  Source* test = nullptr;
  GroupBy period;  // in the last table
};

constexpr auto parameters = std::to_array<Binding<Arguments>>(
    {arg::card,
     arg::source,
     {"target", [](Arguments& to, arg::In given) { to.target_name = given.text(); }, arg::required},
     {"test", [](Arguments& to, arg::In given) { to.test = &given.table(); }},
     arg::decimal,
     arg::date_order,
     {"group_by",
      [](Arguments& to, arg::In given) {
        to.period = BoundArgument{given.call, given.name, given.cell,
                                  to.test != nullptr ? to.test : to.source}
                        .group_by();
      }},
     arg::count});

constexpr auto columns = std::to_array<ResultColumn<String>>(
    {{"html", "TEXT", [](const String& page) { return page; }}});

// The request has no columns yet. The card gives the event and the weight.
ScoredSample read_scored_sample(const Arguments& arguments, ScanRequest request,
                                ExecutionContext context) {
  const Card& card = arguments.card;
  const auto names = request.source->column_names();
  try {
    request.columns = {card.outcome_reading(find_name(arguments.target_name, names, "column"))};
    request.requires_first = true;
    add_card_columns(card, request, context.cancellation);
    if (card.weight) {
      request.columns.emplace_back().index =
          find_name(*card.weight, names, "column",
                    ". It is the card's weight; for a sample without one, add a column of 1s in a "
                    "query given to rows_of()");
      request.ends_with_weight = true;
    }
    return {card, request.source->name(), read_training_data(request, card.event.view(), context),
            context.cancellation};
  } catch (const EmptySourceError&) {
    throw;
  } catch (const InputError& error) {
    throw InputError("in ", request.argument, " ", quote(request.source->name()), ", ",
                     error.what());
  }
}

String create_page(const Arguments& arguments, ExecutionContext context) {
  ScanRequest request = arguments.create_request();
  Vector<ScoredSample> samples;
  samples.push_back(read_scored_sample(arguments, request, context));
  if (arguments.test != nullptr) {
    request = create_second_request(arguments, *arguments.test, "test");
    samples.push_back(read_scored_sample(arguments, request, context));
  }
  Validation validation(arguments.card, samples, context.cancellation);
  if (arguments.period) {
    request.group_by = arguments.period;
    const std::size_t target =
        find_name(arguments.target_name, request.source->column_names(), "column");
    Monitor monitor{arguments.card};
    const Dataset data = read_monitored_rows(monitor, request, target, {}, context);
    validation.add_periods(monitor, data, context.cancellation);
  }
  return scorecard_page(validation, context.cancellation);
}

std::unique_ptr<Result> compute(const Arguments& arguments, ExecutionContext context) {
  try {
    return result_of<columns>(Vector<String>{create_page(arguments, context)});
  } catch (const EmptySourceError& error) {
    return result_of<columns>(Vector<String>{render_note_page(arguments.card, error.diagnostic)});
  }
}

extern constexpr TableFunction function = define<parameters, columns, compute>("scorecard_html");

}  // namespace covary::table::scorecard_html
