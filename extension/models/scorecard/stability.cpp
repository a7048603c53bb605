#include "models/scorecard/stability.hpp"

#include <numeric>

#include "columns/column_checks.hpp"
#include "columns/column_diagnostics.hpp"
#include "columns/names.hpp"
#include "models/scorecard/classifier.hpp"
#include "models/screening/cuts.hpp"

namespace covary {
namespace {

// The numbers that only rounding tells from a run's value, well short of its neighbours.
ValueClass::Range get_noise_range(const SortedColumn& values, SortedColumn::Run run) {
  const Number value = values[run.start];
  const double centre = value.as_double();
  double gap = std::numeric_limits<double>::infinity();
  if (run.start > 0) gap = centre - values[run.start - 1].as_double();
  if (run.end < values.size()) gap = std::min(gap, values[run.end].as_double() - centre);
  if (std::isinf(gap)) gap = 1;
  const double margin = std::min(rounding_noise * std::max(std::abs(centre), gap / 1024), gap / 4);
  if (!std::isfinite(centre + margin) || centre + margin == centre) return {value, value};
  return {Number::real(centre - margin), Number::real(centre + margin)};
}

// screen()'s bins. With few values, each is a class, so that a new one shows.
Vector<ValueClass> own_classes(const Column& column, std::size_t bins, Cancellation& cancellation) {
  Vector<ValueClass> classes;
  if (column.holds_numbers()) {
    const SortedColumn values(column, {}, cancellation);
    if (values.distinct_values() > bins) {
      Vector<Number> cuts = choose_cuts(values, bins);
      for (Number& cut : cuts)
        cut = get_noise_range(values, values.run_at(values.count_up_to(cut) - 1)).high;
      classes = classes_between(cuts);
    } else {
      values.for_each_run([&](SortedColumn::Run run) {
        ValueClass& own = classes.emplace_back();
        own.members.emplace_back(Label::number(values[run.start]));
        if (const auto range = get_noise_range(values, run); range.low < range.high)
          own.range = range;
      });
    }
  }
  column.labels().for_each([&](const LabelCounts::Entry& label) {
    Vector<OwnedLabel>& members = classes.emplace_back().members =
        column.get_case_variants(label.key);
    members.push_back(label.key);
  });
  return classes;
}

// Why the column has no classes, or nothing.
Diagnostics get_unclassed_reason(const Column& column, bool has_classes) {
  if (column.reading().key == Key::primary && !has_classes)
    return Diagnostic(DiagnosticCode::primary_key);
  if (column.holds_numbers()) return {};
  const ColumnDiagnostics appraisal = appraise(column);
  if (appraisal.kind != Kind::mixed && (appraisal.kind != Kind::identifier || has_classes))
    return {};
  return Diagnostic(DiagnosticCode::unclassed_kind, name_of(appraisal.kind),
                    appraisal.notes.render());
}

// The classes that have rows, with the effective number in each.
Vector<std::pair<Id, double>> count_used_classes(std::span<const Id> classes,
                                                 std::size_t class_count, const Weights& weights) {
  Vector<std::pair<Id, double>> counts;
  if (class_count <= 8 * classes.size()) {
    for (Id id = 0; const double count : count_classes(classes, class_count, weights)) {
      if (count > 0) counts.emplace_back(id, count);
      ++id;
    }
    return counts;
  }
  const Weights effective = weights.effective();
  Vector<std::pair<Id, Id>> rows;
  for (Id row = 0; row < classes.size(); ++row) rows.emplace_back(classes[row], row);
  std::ranges::sort(rows);
  for (const auto& [id, row] : rows) {
    if (counts.empty() || counts.back().first != id) counts.emplace_back(id, 0);
    counts.back().second += effective[row];
  }
  return counts;
}

Vector<EffectiveOutcomes> pair_class_sizes(std::span<const double> before,
                                           std::span<const double> after) {
  Vector<EffectiveOutcomes> classes;
  for (std::size_t i = 0; i < before.size(); ++i) classes.push_back({after[i], before[i]});
  return classes;
}

}  // namespace

Vector<double> count_classes(std::span<const Id> classes, std::size_t size,
                             const Weights& weights) {
  const Weights effective = weights.effective();
  Vector<double> counts(size);
  for (std::size_t row = 0; row < classes.size(); ++row) counts[classes[row]] += effective[row];
  return counts;
}

Stability::Stability(std::span<const double> before, std::span<const double> after,
                     Cancellation& cancellation)
    : Stability(pair_class_sizes(before, after), {}, cancellation) {}

Stability::Stability(std::span<const EffectiveOutcomes> classes, std::span<const Count> repeats,
                     Cancellation& cancellation) {
  EffectiveOutcomes all;
  double used = 0;
  for (std::size_t i = 0; i < classes.size(); ++i) {
    const double repeat_count = repeats.empty() ? 1 : static_cast<double>(repeats[i]);
    all += {classes[i].events * repeat_count, classes[i].non_events * repeat_count};
    used += classes[i].total() > 0 ? repeat_count : 0;
  }
  psi = total_information(classes, all, cancellation, repeats).to_double();
  // Under no shift, this multiple of the index is about chi-square (Yurdakul 2018).
  const double statistic = psi * all.events * all.non_events / all.total();

  const bool is_beyond_chance = used > 1 && chi_square_tail(statistic, used - 1).p < 0.05;
  const double real =
      is_beyond_chance
          ? information_beyond_chance(psi, classes, all, cancellation, repeats).to_double()
          : 0;
  shift = real >= large_from      ? Shift::large
          : real >= moderate_from ? Shift::moderate
          : psi >= moderate_from  ? Shift::by_chance
                                  : Shift::none;
}

Baseline::Baseline(const Dataset& before, const StabilityOptions& options,
                   Cancellation& cancellation) {
  for (const Column& column : before.columns) {
    const std::optional<SavedColumn> none;
    const auto& saved = options.binning.empty() ? none : options.binning[column.reading().index];
    Classed& classed =
        columns_.emplace_back(Classed{&column, get_unclassed_reason(column, saved.has_value())});
    if (!classed.problem.empty()) continue;
    Vector<ValueClass> classes =
        saved ? saved->classes : own_classes(column, options.bins, cancellation);
    add_missing_class(classes);
    cancellation.advance(column.size());
    const Vector<double> sizes =
        count_classes(classed.classifier.emplace(classes).bin_table(column).coding.codes,
                      classes.size() + 1, before.weights);
    classed.sizes = sizes;
    std::ranges::sort(classed.sizes);
    classed.sizes.erase(std::ranges::unique(classed.sizes).begin(), classed.sizes.end());
    classed.size_repeats.resize(classed.sizes.size());
    for (const double size : sizes) {
      classed.size_indexes.push_back(
          static_cast<Id>(std::ranges::lower_bound(classed.sizes, size) - classed.sizes.begin()));
      ++classed.size_repeats[classed.size_indexes.back()];
    }
  }
}

ColumnShift Baseline::compare(const Classed& before, const Column& after, const Weights& weights,
                              Cancellation& cancellation) {
  const Column& column = *before.column;
  if (!column.type().is_empty || after.format() == Format::mixed) {
    const String problem = describe_mismatch(after, is_date(column.format()), "the first table");
    if (!problem.empty())
      return {column.name(), {}, Diagnostic(DiagnosticCode::mismatch_in_other, problem)};
  }
  cancellation.advance(after.size() + before.sizes.size());
  const Classifier& classifier = before.classifier.value();
  const Vector<Id> codes = classifier.bin_table(after).coding.codes;
  // First the classes that `after` lacks, by size.
  Vector<EffectiveOutcomes> classes;
  Vector<Count> repeats = before.size_repeats;
  for (const double size : before.sizes) classes.push_back({0, size});
  for (const auto& [id, size] : count_used_classes(codes, before.size_indexes.size(), weights)) {
    --repeats[before.size_indexes[id]];
    classes.push_back({size, before.sizes[before.size_indexes[id]]});
    repeats.push_back(1);
  }
  const Stability stability(classes, repeats, cancellation);

  ColumnShift row{column.name(), stability.psi, {}};
  using enum Stability::Shift;
  if (stability.shift == by_chance) row.notes.add(DiagnosticCode::shift_by_chance);
  if (stability.shift == moderate) row.notes.add(DiagnosticCode::moderate_shift);
  if (stability.shift == large) row.notes.add(DiagnosticCode::large_shift);
  if (const auto first = std::ranges::find(codes, classifier.unseen()); first != codes.end()) {
    row.notes.add(DiagnosticCode::new_values, weights.count_observations(codes, *first),
                  describe(after.value(static_cast<std::size_t>(first - codes.begin()))));
  }
  row.notes.add(column.diagnostics().empty() ? after.diagnostics() : column.diagnostics());
  return row;
}

Vector<ColumnShift> Baseline::shifts_to(const Dataset& after, Cancellation& cancellation) const {
  Vector<ColumnShift> rows;
  auto next = after.columns.begin();
  for (const Classed& classed : columns_) {
    const Column* const column = classed.column;
    const bool is_next = next != after.columns.end() && column->format() != Format::mixed &&
                         place_of_name(column->name(), {&next->name(), 1});
    if (classed.classifier && is_next) {
      rows.push_back(compare(classed, *next, after.weights, cancellation));
    } else {
      rows.push_back(
          {column->name(),
           {},
           classed.classifier ? Diagnostic(DiagnosticCode::absent_from_other) : classed.problem});
    }
    next += is_next ? 1 : 0;
  }
  return rows;
}

}  // namespace covary
