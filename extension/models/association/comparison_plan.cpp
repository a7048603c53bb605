#include "models/association/comparison_plan.hpp"

#include "columns/column_checks.hpp"
#include "columns/excluded_columns.hpp"
#include "columns/label_matcher.hpp"

namespace covary {

ComparisonPlan::ComparisonPlan(Dataset& whole, Measure compared, const Cell& specified_control,
                               const Cell& specified_event, Cancellation& cancellation)
    : measure(compared) {
  const Column& values = whole.columns[0];
  const Column& labels = whole.columns[1];
  if (specified_control.type != Cell::Type::null) {
    const auto id = find_level(specified_control, labels, "control");
    if (!id)
      throw InputError("control is ", describe(specified_control),
                       ", which no row with a value has in ", quote(labels.name()));
    control = labels.labels()[*id].key;
  } else if (labels.labels().size() > max_level_count) {
    throw InputError(quote(labels.name()), " has ", labels.labels().size(),
                     " levels, over the limit of 1,000 for all pairs; give a control");
  }
  diagnostics.add(describe_in_column(labels.name(), labels.diagnostics()));
  const bool has_event = specified_event.type != Cell::Type::null;
  if (measure == Measure::ranks) {
    if (has_event) throw InputError("compare = 'ranks' takes no event; omit it to compare rates");
    require_numbers(values, "missing_values");
    diagnostics.add(DiagnosticCode::means_are_ranks);
  } else if (has_event || !(values.holds_numbers() || values.format() == Format::mixed)) {
    code_outcomes(whole, specified_event, cancellation);
  } else {
    require_finite(values, "missing_values");
    const auto is_flag_value = [](std::uint64_t key) {
      return key == OrderKey::of_double(0) || key == OrderKey::of_double(1) ||
             Column::is_missing_key(key);
    };
    if (!std::ranges::all_of(values.keys(), is_flag_value)) return;
    event.emplace(Label::integer(1));
    whole.outcomes.resize(values.size());
    std::ranges::transform(values.keys(), whole.outcomes.begin(),
                           [](std::uint64_t key) { return key == OrderKey::of_double(1) ? 1 : 0; });
  }
}

void ComparisonPlan::code_outcomes(Dataset& whole, const Cell& specified_event,
                                   Cancellation& cancellation) {
  const Column& values = whole.columns[0];
  Vector<Id> rows;
  for (Id row = 0; row < values.size(); ++row) {
    if (!values.is_missing(row)) rows.push_back(row);
  }
  if (rows.empty()) return;
  Column present(values, 0, values.size());
  present.keep_rows(rows);
  // A part of `present` counts its labels and missing values afresh.
  const Target target(Column(present, 0, rows.size()), Weights(present.counts()), specified_event,
                      cancellation);
  target.require_event();
  event = target.event;
  whole.outcomes.resize(values.size());
  for (std::size_t i = 0; i < rows.size(); ++i) whole.outcomes[rows[i]] = target.coding.codes[i];
  diagnostics.add(DiagnosticCode::means_are_rates, describe(event.value_or(OwnedLabel())));
  diagnostics.add(target.notes);
}

}  // namespace covary
