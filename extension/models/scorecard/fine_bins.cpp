#include "models/scorecard/fine_bins.hpp"

#include "models/scorecard/classifier.hpp"
#include "models/scorecard/number_bins.hpp"
#include "values/band.hpp"

namespace covary {
namespace {

void bin_numbers(SortedColumn& values, const ValueSet& named, const Target& target,
                 FineBins& bins) {
  const Vector<SortedColumn::Run> runs = find_special_runs(values, named, target);
  Vector<ValueClass> special(runs.size());
  for (std::size_t i = 0; i < runs.size(); ++i)
    special[i].members.emplace_back(Label::number(values[runs[i].start]));
  // Later rows may have a special value that these lack. It must not fall into a range.
  ValueClass absent;
  for (const Number value : named.numbers()) {
    if (!find_run(values, value)) absent.members.emplace_back(Label::number(value));
  }
  if (!absent.members.empty()) special.push_back(std::move(absent));
  values.remove(runs);
  if (values.size() > 0) bins.classes = classes_between(get_cuts(values, choose_fine_ends(values)));
  bins.mergeable = bins.size();
  bins.is_ordered = true;
  bins.classes.insert(bins.classes.end(), special.begin(), special.end());
}

// Most of the labels from low to high, if they are bands that do not overlap, perhaps among
// numbers.
Vector<Id> in_band_order(const LabelCounts& labels, std::span<const Id> ids) {
  constexpr std::size_t most_bands = 1000;  // more are codes
  Vector<std::tuple<double, double, Id>> bands;
  std::optional<String> unit;
  for (const Id id : ids.first(ids.size() <= most_bands ? ids.size() : 0)) {
    const Cell cell = Cell::of(labels[id].key);
    if (Number number; read_number(cell, number) == Reading::value) {
      bands.emplace_back(number.as_double(), number.as_double(), id);
    } else if (const std::optional<Band> band = Band::of(cell)) {
      if (unit && !unit->empty() && !band->unit.empty() && *unit != band->unit) return {};
      if (!unit || unit->empty()) unit = band->unit;
      bands.emplace_back(band->low, band->high, id);
    }
  }
  if (!unit || 2 * bands.size() <= ids.size()) return {};
  std::ranges::sort(bands);
  Vector<Id> ordered;
  double reached = std::get<0>(bands[0]);
  for (const auto& [low, high, id] : bands) {
    if (low < std::exchange(reached, high)) return {};
    ordered.push_back(id);
  }
  return ordered;
}

void bin_labels(const Column& column, const ValueSet& named, FineBins& bins,
                Cancellation& cancellation) {
  const LabelCounts& labels = column.labels();
  Vector<Id> ids;
  Vector<Id> alone;
  for (const Id id : ids_in_label_order(labels, cancellation)) {
    cancellation.advance(32);
    (named.contains(Cell::of(labels[id].key)) ? alone : ids).push_back(id);
  }
  const Vector<Id> bands = in_band_order(labels, ids);
  bins.is_ordered = !bands.empty() || is_flag(column.format());
  if (!bands.empty()) {
    std::ranges::copy_if(ids, std::back_inserter(alone),
                         [&](Id id) { return std::count(bands.begin(), bands.end(), id) == 0; });
    ids = bands;
  }
  // No and yes, however spelt; runs of bands, if there are many; or else each label.
  bins.classes.resize(is_flag(column.format()) ? 2
                      : bands.empty()          ? ids.size()
                                               : std::min(ids.size(), 2 * fine_bin_count));
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const OwnedLabel& label = labels[ids[i]].key;
    bins.classes[is_flag(column.format()) ? (flag_of(label) == true ? 1 : 0)
                                          : i * bins.size() / ids.size()]
        .members.push_back(label);
  }
  std::erase_if(bins.classes, [](const ValueClass& each) { return each.members.empty(); });
  bins.mergeable = bins.size();
  for (const Id id : alone) bins.classes.emplace_back().members.push_back(labels[id].key);
}

}  // namespace

FineBins::FineBins(const Target& target, const Column& predictor, SortedColumn* values,
                   const ClassOptions& options, Cancellation& cancellation) {
  const std::size_t index = predictor.reading().index;
  FineBins chosen;
  values != nullptr ? bin_numbers(*values, options.special.of(index), target, chosen)
                    : bin_labels(predictor, options.special.of(index), chosen, cancellation);
  cancellation.advance(predictor.size());
  *this = FineBins(target, predictor, std::move(chosen.classes));
  is_specified = false;
  mergeable = chosen.mergeable;
  is_ordered = chosen.is_ordered;
  const std::optional<Trend> own = options.trends.empty() ? std::nullopt : options.trends[index];
  if (!is_ordered && (own == Trend::ascending || own == Trend::descending)) {
    throw InputError("trend is given for ", quote(predictor.name()),
                     ", whose labels have no order; number them in a query given to rows_of(), or "
                     "give their classes as binning");
  }
  if (is_ordered) trend = own.value_or(options.trend);
}

FineBins::FineBins(const Target& target, const Column& predictor, Vector<ValueClass> given)
    : column(&predictor), classes(std::move(given)) {
  if (predictor.missing() > 0) add_missing_class(classes);
  table = Classifier(classes).bin_table(predictor);
  table.count_outcomes(target);
}

bool FineBins::move_cuts_to_cliffs(const SortedColumn& values, const Target& target) {
  Vector<std::uint64_t> ends;
  for (std::size_t bin = 0; bin + 1 < mergeable; ++bin)
    ends.push_back(values.count_up_to(classes[bin].range.value().high));
  const Vector<std::uint64_t> previous_ends = ends;
  if (!move_ends_to_cliffs(values, target, ends)) return false;
  std::ranges::move(classes_between(get_cuts(values, ends)), classes.begin());
  // Only the rows that a cut has passed change their bin.
  for (std::size_t i = 0; i < ends.size(); ++i) {
    const auto [begin, end] = std::minmax(ends[i], previous_ends[i]);
    for (const SingleRow& value : values.get_rows({begin, end})) {
      Id& bin = table.coding.codes[SortedColumn::get_row(value)];
      bin = ends[i] > previous_ends[i] ? bin - 1 : bin + 1;
    }
  }
  table.count_outcomes(target);
  return true;
}

FineBins FineBins::merged(std::span<const Id> class_of, const Target& target) const {
  FineBins result;
  result.column = column;
  result.is_specified = is_specified;
  result.is_ordered = is_ordered;
  for (std::size_t bin = 0; bin < mergeable; ++bin)
    result.mergeable = std::max<std::size_t>(result.mergeable, class_of[bin] + 1);
  result.classes.resize(*std::ranges::max_element(class_of) + 1);
  for (std::size_t bin = 0; bin < size(); ++bin) {
    ValueClass& whole = result.classes[class_of[bin]];
    const ValueClass& part = classes[bin];
    if (part.range) whole.range = {whole.range.value_or(*part.range).low, part.range->high};
    whole.members.insert(whole.members.end(), part.members.begin(), part.members.end());
    whole.has_missing = part.has_missing;
  }
  result.table.coding = {table.coding.codes, result.size()};
  for (Id& code : result.table.coding.codes) code = class_of[code];
  result.table.count_outcomes(target);
  return result;
}

}  // namespace covary
