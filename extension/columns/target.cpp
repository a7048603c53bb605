#include "columns/target.hpp"

#include <array>

#include "columns/column_checks.hpp"
#include "columns/column_diagnostics.hpp"
#include "columns/excluded_columns.hpp"
#include "columns/label_matcher.hpp"
#include "values/levels.hpp"

namespace covary {
namespace {

constexpr std::size_t max_listed_value_count = 10;

// The first few values that occur, with all their rows counted.
bool has_just_zeros_and_ones(const Column& column) {
  if (!column.holds_numbers()) return false;
  const auto count_rows = [&](int value) {
    return std::ranges::count(column.keys(), OrderKey::of(Number::integer(value)).key);
  };
  const auto zero_count = count_rows(0);
  const auto one_count = zero_count > 0 ? count_rows(1) : 0;
  return one_count > 0 && std::cmp_equal(zero_count + one_count, column.size());
}

LabelCounts count_first_values(const Column& column) {
  LabelCounts counts;
  if (has_just_zeros_and_ones(column)) {  // the usual target, which needs no lookups
    std::array<Count, 2> totals{};
    const std::uint64_t one = OrderKey::of(Number::integer(1)).key;
    for (std::size_t row = 0; row < column.size(); ++row)
      totals[column.keys()[row] == one ? 1 : 0] += column.get_count(row);
    counts.add(Label::integer(0), totals[0]);
    counts.add(Label::integer(1), totals[1]);
    return counts;
  }
  for (std::size_t row = 0; row < column.size(); ++row) {
    const Label value = column.value(row);
    if (counts.size() < max_listed_value_count || counts.count_of(value) > 0)
      counts.add(value, column.get_count(row));
  }
  return counts;
}

String list_values(const LabelCounts& counts, std::size_t distinct_values,
                   Cancellation& cancellation) {
  String list;
  for (const Id id : ids_in_label_order(counts, cancellation)) {
    list += concat(list.empty() ? "" : ", ", describe(counts[id].key), " (", counts[id].count, ")");
  }
  if (distinct_values > counts.size()) {
    list += concat(" and ", distinct_values - counts.size(), " more");
  }
  return list;
}

bool means_yes(const Label& value) {
  const ParseCandidates readings(Cell::of(value), FormatSet().set());
  return std::ranges::find(readings.values, Number::integer(1)) != readings.values.end();
}

// Spaces make no other value, nor do the spellings of yes, no, true, false, good and bad. Each of
// those takes its commonest spelling.
void merge_spellings(Column& column, Cancellation& cancellation) {
  const LabelCounts& labels = column.labels();
  std::array<std::optional<Id>, 6> commonest;
  const auto commonest_of = [&](FlagWord word) -> std::optional<Id>& {
    return commonest[2 * static_cast<std::size_t>(word.family) + (word.is_event ? 1 : 0)];
  };
  bool has_changes = false;
  for (Id id = 0; id < labels.size(); ++id) {
    cancellation.advance(8);
    has_changes = has_changes || trim_label(labels[id].key) != labels[id].key;
    const auto word = FlagWord::of(Cell::of(labels[id].key));
    if (!word) continue;
    std::optional<Id>& best = commonest_of(*word);
    has_changes = has_changes || best;
    if (!best || labels[id].count > labels[*best].count ||
        (labels[id].count == labels[*best].count && labels[id].key < labels[*best].key))
      best = id;
  }
  if (!has_changes) return;
  Vector<OwnedLabel> merged;
  for (Id id = 0; id < labels.size(); ++id) {
    const auto word = FlagWord::of(Cell::of(labels[id].key));
    merged.emplace_back(trim_label(labels[word ? commonest_of(*word).value_or(id) : id].key));
  }
  column.merge_labels(merged);
}

// Whether `one` is the event by its meaning. Beside 2 the number 1 may as well mean good.
bool means_event(const Label& one, const Label& other) {
  const auto word = FlagWord::of(Cell::of(one));
  if (word && word->family == FlagWord::Family::bad_good)
    return word->is_event && FlagWord::of(Cell::of(other)) == FlagWord{word->family, false};
  Number number;
  return means_yes(one) && !means_yes(other) &&
         !(read_number(Cell::of(other), number) == Reading::value && number.as_double() > 1);
}

const Label& choose_event(const LabelCounts& two, Target& target) {
  const bool is_in_order =
      two[0].count != two[1].count ? two[0].count < two[1].count : two[1].key < two[0].key;
  const auto& rarer = two[is_in_order ? 0 : 1];
  const auto& commoner = two[is_in_order ? 1 : 0];
  if (means_event(commoner.key, rarer.key)) return commoner.key;
  const bool is_rare = 5 * rarer.count <= 2 * (rarer.count + commoner.count);
  target.is_event_in_doubt =
      !means_event(rarer.key, commoner.key) && (!is_rare || means_yes(commoner.key));
  return rarer.key;
}

// `is_event` is asked once for each label, or for each row of numbers.
template <class Predicate>
Vector<Id> code_events(const Column& column, Predicate is_event) {
  Vector<Id> by_label;
  column.labels().for_each(
      [&](const auto& label) { by_label.push_back(is_event(label.key) ? 1 : 0); });
  Vector<Id> codes(column.size());
  for (std::size_t row = 0; row < column.size(); ++row) {
    codes[row] = column.is_missing(row) ? no_outcome
                 : column.holds_numbers()
                     ? static_cast<Id>(is_event(Label::number(column.number(row))))
                     : by_label[column.label_id(row)];
  }
  return codes;
}

// Sets all that follows from the target's values alone, as if it were no event.
void examine(Target& target, Cancellation& cancellation) {
  const Column& column = target.column;
  if (has_just_zeros_and_ones(column)) {  // the usual target, which needs no sort
    target.distinct_values = 2;
    return;
  }
  ColumnDiagnostics appraisal;
  if (column.holds_numbers()) {
    require_finite(column, "missing_values");
    appraisal = appraise(SortedColumn(column, {}, cancellation));
  } else {
    appraisal = appraise(column);
    if (appraisal.is_usable()) target.coding = Coding::of_labels(column);
  }
  if (!appraisal.is_usable()) {
    throw InputError("the target ", quote(column.name()), " is of the kind ",
                     name_of(appraisal.kind), ": ", appraisal.notes.render());
  }
  if (!appraisal.notes.empty())
    target.notes.add(DiagnosticCode::in_target, appraisal.notes.render());
  target.distinct_values = appraisal.distinct_values.value_or(0);
}

void find_effective_sizes(Target& target) {
  const Vector<Id>& codes = target.coding.codes;
  const auto [others, events] = target.weights.totals(codes.size(), codes);
  if (others == 0 || events == 0)
    throw UndefinedResultError("every ", events == 0 ? "event" : "non-event", " has a weight of 0");
  target.effective_weights = target.weights.effective(codes);
  const std::array sizes = target.effective_weights.totals(codes.size(), codes);
  target.effective = {sizes[1], sizes[0]};
  target.odds_factor = events / sizes[1] / (others / sizes[0]);
}

Outcomes count_outcomes(const Target& target) {
  return {target.weights.count_observations(target.coding.codes, 1),
          target.weights.count_observations(target.coding.codes, 0)};
}

void interpret(const Cell& given, Target& target, Cancellation& cancellation) {
  const Column& column = target.column;
  examine(target, cancellation);
  const bool is_given = given.type != Cell::Type::null;
  const LabelCounts counts = count_first_values(column);
  target.values = list_values(counts, target.distinct_values, cancellation);
  // Few values are often two real ones and a stray code.
  if (target.distinct_values >= 3 && target.distinct_values <= max_listed_value_count) {
    target.notes.add(DiagnosticCode::target_values, target.distinct_values, target.values);
  }

  if (!is_given && target.distinct_values > 2) {
    target.type = column.holds_numbers() ? Target::Type::numbers : Target::Type::labels;
    return;
  }
  if (is_given) {
    target.coding = {find_events(column, given), 2};
  } else {
    const Label& event = choose_event(counts, target);
    target.coding = {code_events(column, [&](const Label& value) { return value == event; }), 2};
    target.is_event_chosen = event != Label::integer(1) || counts.count_of(Label::integer(0)) == 0;
  }
  target.outcomes = count_outcomes(target);
  if (target.outcomes.events == 0 || target.outcomes.non_events == 0) {
    throw InputError("event is ", describe(given), ", which ",
                     target.outcomes.events == 0 ? "no" : "every",
                     " row has; the target's values are ", target.values);
  }
  const auto first_event = std::ranges::find(target.coding.codes, 1) - target.coding.codes.begin();
  target.event = OwnedLabel(column.value(static_cast<std::size_t>(first_event)));
  find_effective_sizes(target);
}

}  // namespace

Vector<Id> find_events(const Column& column, const Cell& event) {
  const LabelMatcher is_event(event, column.labels());
  return code_events(column, [&](const Label& value) {
    return is_event(value) || (!column.holds_numbers() &&
                               std::ranges::any_of(column.get_case_variants(value), is_event));
  });
}

Coding Coding::of_labels(const Column& column) {
  const auto missing = static_cast<Id>(column.labels().size());
  Coding coding{Vector<Id>(column.size()), missing + (column.missing() > 0 ? 1U : 0U)};
  for (std::size_t row = 0; row < column.size(); ++row)
    coding.codes[row] = column.is_missing(row) ? missing : column.label_id(row);
  return coding;
}

Target::Target(Column values_read, Weights row_weights, const Cell& given_event,
               Cancellation& cancellation)
    : column(std::move(values_read)), weights(std::move(row_weights)) {
  column.merge_encodings();
  if (column.format() != Format::mixed) merge_spellings(column, cancellation);
  interpret(given_event, *this, cancellation);
  const ValueSet& spared = column.reading().spared;
  for (std::size_t row = 0; type != Type::event && !spared.is_empty() && row < column.size();
       ++row) {
    if (!spared.contains(Cell::of(column.value(row)))) continue;
    notes.add(DiagnosticCode::spared_value_in_target, describe(column.value(row)));
    break;
  }
}

Target::Target(const Target& whole, const Dataset::Group& group)
    : column(whole.column, group.first, group.size, group.dropped_rows),
      type(whole.type),
      event(whole.event),
      is_event_chosen(whole.is_event_chosen),
      is_event_in_doubt(whole.is_event_in_doubt),
      values(whole.values),
      distinct_values(whole.distinct_values) {
  if (!whole.notes.empty()) notes.add(DiagnosticCode::over_all_groups, whole.notes.render());
  if (group.size == 0) throw UndefinedResultError("no row has a value of ", quote(column.name()));
  weights = whole.weights.part(group.first, group.size);
  if (type == Type::labels) coding = Coding::of_labels(column);
  if (type == Type::event) {
    const auto codes = std::span(whole.coding.codes).subspan(group.first, group.size);
    coding = {{codes.begin(), codes.end()}, 2};
    outcomes = count_outcomes(*this);
  }
  std::size_t other = 1;
  while (other < group.size && (type == Type::event ? coding.codes[other] == coding.codes[0]
                                                    : column.value(other) == column.value(0)))
    ++other;
  if (const std::uint64_t n = column.count_observations(); other == group.size)
    throw UndefinedResultError(quote(column.name()), " has only one outcome, in ", n,
                               n == 1 ? " row" : " rows");
  if (type == Type::event) find_effective_sizes(*this);
}

void Target::require_event() const {
  if (is_event_in_doubt)
    throw InputError("the target's values are ", values,
                     ", and either could be the event; say which with event");
  if (type == Type::event) return;
  throw InputError(
      "the target has ", distinct_values, " values: ", values,
      "; say which is the event with event",
      type == Type::numbers ? ", or make a flag such as y > 10 in a query given to rows_of()" : "");
}

Diagnostics Target::describe_event() const {
  if (!event || !is_event_chosen) return {};
  return Diagnostic(DiagnosticCode::event_chosen, describe(*event));
}

Diagnostics Target::describe_dropped_rows() const {
  if (column.dropped_rows() == 0) return {};
  return describe_missing_rows(column.dropped_rows(),
                               column.dropped_rows() + column.count_observations(), column.name());
}

ScoreRun Target::count_run_outcomes(const SortedColumn& sorted, SortedColumn::Run run) const {
  ScoreRun result;
  for (const SingleRow& value : sorted.get_rows(run)) {
    const Id row = SortedColumn::get_row(value);
    result.add(SortedColumn::tag_of(value), effective_weights.get_unit_weight(row),
               effective_weights.get_count(row));
  }
  return result;
}

Vector<ScoreRun> Target::runs_of(const SortedColumn& sorted) const {
  Vector<ScoreRun> runs;
  runs.reserve(sorted.distinct_values());
  sorted.for_each_run([&](SortedColumn::Run run) {
    prefetch_ahead(to_index(run.start), sorted.rows().size(), [&](std::size_t later) {
      prefetch(sorted.column().keys()[SortedColumn::get_row(sorted.rows()[later])]);
    });
    runs.emplace_back(count_run_outcomes(sorted, run)).score = sorted[run.start];
  });
  return runs;
}

TrainingData create_training_data(Dataset& data, const Cell& given_event,
                                  Cancellation& cancellation) {
  Vector<Column>& columns = data.columns;
  if (columns[0].size() == 0) {
    throw InputError("the source has no rows in which the target ", quote(columns[0].name()),
                     " has a value");
  }
  Target target(std::move(columns[0]), std::move(data.weights), given_event, cancellation);
  columns.erase(columns.begin());
  return {std::move(target), std::move(columns)};
}

}  // namespace covary
