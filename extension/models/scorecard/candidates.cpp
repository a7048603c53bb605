#include "models/scorecard/candidates.hpp"

#include "base/indexes.hpp"
#include "models/screening/screening.hpp"

namespace covary {
namespace {

FineBins given_bins(const SavedColumn& saved, const Target& target, const Column& column) {
  if (saved.has_ranges()) require_numbers(column, "missing_values");
  FineBins bins(target, column, saved.classes);
  const Vector<Id>& codes = bins.table.coding.codes;
  if (const auto row = std::ranges::find(codes, bins.size()); row != codes.end()) {
    throw InputError(saved.row_of(0), " and the column's other rows leave a gap: no class has ",
                     describe(column.value(static_cast<std::size_t>(row - codes.begin()))));
  }
  return bins;
}

}  // namespace

FineBins Candidate::coarse_classes(const Target& target, const ClassOptions& options,
                                   Cancellation& cancellation) const {
  const Effect& effect = alone.value();
  const Vector<double> information = effect.sums_alone(bins).information;
  Vector<double> values = effect.values;
  // A class shows all of its rows' noise. So among many labels, those whose own rows tell less than
  // the prior does count as average.
  const bool are_many = !bins.is_ordered && bins.mergeable > 20;
  for (std::size_t i = 0; are_many && i < bins.mergeable; ++i) {
    if (information[i] * effect.variances()[i] < 1)
      values[i] = std::log(target.effective.events / target.effective.non_events);
  }
  return bins.merged(Classing(bins, std::move(values), information, options, cancellation).class_of,
                     target);
}

Vector<Candidate> create_candidates(const TrainingData& sample, const ClassOptions& options,
                                    const Binning& binning, ExecutionContext context) {
  const Target& target = sample.target;
  const RankedTarget ranked(target, context.cancellation);
  target.require_event();
  Vector<Candidate> candidates(sample.predictors.size());
  for_each_predictor(
      sample, context, [&](std::size_t i, SortedColumn* values, Cancellation& cancellation) {
        const Column& column = sample.predictors[i];
        Candidate& candidate = candidates[i];
        candidate.score = ScoredColumn(ranked, column, values, 10, cancellation);
        candidate.bins.column = &column;
        const ColumnDiagnostics& appraisal = candidate.score.appraisal;
        const std::optional<SavedColumn> none;
        const auto& saved = binning.empty() ? none : binning[column.reading().index];
        if (!binning.empty() && !saved && !column.reading().is_named) {
          candidate.reason = Diagnostic(DiagnosticCode::not_in_binning);
        } else if (!appraisal.is_usable()) {
          candidate.reason = Diagnostic(DiagnosticCode::unusable_kind, name_of(appraisal.kind),
                                        appraisal.notes.render());
        } else if (!saved && values != nullptr && values->distinct_values() > 1 &&
                   to_digits((*values)[0].as_double(), 15) ==
                       to_digits((*values)[values->size() - 1].as_double(), 15)) {
          candidate.reason = Diagnostic(DiagnosticCode::values_too_close);
        } else {
          candidate.bins = saved ? given_bins(*saved, target, column)
                                 : FineBins(target, column, values, options, cancellation);
          candidate.evidence =
              candidate.alone.emplace(candidate.bins).fit_alone(candidate.bins, cancellation);
          // Cuts that follow the target would flatter noise, so the evidence stays that of the
          // first.
          if (!saved && values != nullptr && candidate.evidence > 0 &&
              candidate.bins.move_cuts_to_cliffs(*values, target))
            candidate.alone.emplace(candidate.bins).fit_alone(candidate.bins, cancellation);
        }
      });
  const bool has_order =
      std::ranges::any_of(candidates, [](const Candidate& each) { return each.bins.is_ordered; });
  if (!has_order && binning.empty() &&
      (options.trend == Trend::ascending || options.trend == Trend::descending))
    throw InputError(
        "trend is given, but no column's values have an order; number them in a query given to "
        "rows_of()");
  Vector<std::size_t> order = indexes_below(candidates.size());
  std::ranges::sort(order, [&](std::size_t a, std::size_t b) {
    return std::pair(-candidates[a].evidence, a) < std::pair(-candidates[b].evidence, b);
  });
  Vector<Candidate> sorted;
  for (const std::size_t i : order) sorted.push_back(std::move(candidates[i]));
  return sorted;
}

Vector<NamedBin> auto_bins(const TrainingData& sample, const ClassOptions& options,
                           ExecutionContext context) {
  Vector<NamedBin> rows;
  for (const Candidate& candidate : create_candidates(sample, options, {}, context)) {
    if (!candidate.alone) continue;
    context.cancellation.advance(sample.target.column.size());
    const FineBins coarse = candidate.coarse_classes(sample.target, options, context.cancellation);
    for (std::size_t i = 0; i < coarse.size(); ++i)
      rows.push_back({candidate.score.name,
                      BinRow(i, coarse.classes[i], *coarse.column, coarse.table, i),
                      coarse.column->diagnostics()});
  }
  return rows;
}

}  // namespace covary
