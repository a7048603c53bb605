#include "models/screening/evidence_table.hpp"

#include "base/indexes.hpp"
#include "columns/column_diagnostics.hpp"
#include "models/screening/cuts.hpp"

namespace covary {
namespace {

Vector<Number> read_cuts(std::span<const OwnedCell> given, const Column& column) {
  Vector<Number> cuts;
  for (const OwnedCell& cut : given) {
    const Date date = is_date(column.format()) ? Date::of(cut.view().bytes) : Date();
    if (const auto day = date.settled()) {
      cuts.push_back(Number::real(*day));
    } else if (read_number(cut.view(), cuts.emplace_back()) != Reading::value) {
      throw InputError(
          "cuts has ", describe(cut.view()),
          is_date(column.format()) ? ", not a date such as '2024-01-31'" : ", not a finite number");
    }
  }
  std::ranges::sort(cuts, std::less());
  cuts.erase(std::ranges::unique(cuts).begin(), cuts.end());
  return cuts;
}

}  // namespace

Vector<NamedBin> evidence_table(const Target& target, const Column& column,
                                const EvidenceOptions& options, Cancellation& cancellation) {
  target.require_event();
  const auto& [most_bins, cuts] = options;
  BinTable bins;
  if (column.holds_numbers()) {
    const SortedColumn values(column, {}, cancellation);
    bins = BinTable(values, cuts ? read_cuts(*cuts, column) : choose_cuts(values, most_bins));
  } else {
    const ColumnDiagnostics appraisal = appraise(column);
    if (appraisal.kind == Kind::mixed || appraisal.kind == Kind::identifier) {
      throw InputError("the predictor ", quote(column.name()), " is of the kind ",
                       name_of(appraisal.kind), ": ", appraisal.notes.render());
    }
    if (cuts) {
      throw InputError("cuts needs numbers, but the predictor ", quote(column.name()),
                       " holds labels");
    }
    bins = BinTable(column);
  }
  bins.count_outcomes(target);
  Vector<Id> order = indexes_below<Id>(bins.levels());
  const auto labels = ids_in_label_order(column.labels(), cancellation);
  std::ranges::copy(labels, order.begin());

  const Vector<ValueClass> ranges = classes_between(bins.cuts);
  Vector<NamedBin> result;
  result.reserve(order.size());
  for (const Id level : order) {
    cancellation.advance(64);
    ValueClass values{{}, {}, bins.is_missing(level)};
    if (!values.has_missing && column.holds_numbers()) values = ranges[level];
    if (!values.has_missing && !column.holds_numbers())
      values.members = {column.labels()[level].key};
    result.push_back({{}, BinRow(result.size(), values, column, bins, level)});
  }
  return result;
}

}  // namespace covary
