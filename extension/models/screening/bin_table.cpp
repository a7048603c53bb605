#include "models/screening/bin_table.hpp"

namespace covary {

BinTable::BinTable(const SortedColumn& values, Vector<Number> cut_points)
    : cuts(std::move(cut_points)), has_missing(values.rows().size() < values.column().size()) {
  if (values.size() == 0) cuts.clear();
  const auto bins = static_cast<Id>(values.size() == 0 ? 0 : cuts.size() + 1);
  coding = {Vector<Id>(values.column().size(), bins), bins + (has_missing ? 1U : 0U)};
  std::uint64_t next = 0;
  for (Id bin = 0; bin < bins; ++bin) {
    const std::uint64_t end = bin < cuts.size() ? values.count_up_to(cuts[bin]) : values.size();
    const std::span<const SingleRow> rows = values.get_rows({next, end});
    for_each_index(rows.size(), values.cancellation(),
                   [&](std::size_t i) { coding.codes[SortedColumn::get_row(rows[i])] = bin; });
    next = end;
  }
}

void BinTable::count_outcomes(const Target& target) {
  const Coding& events = target.coding;
  counted_for = &target;
  outcomes.assign(levels(), {});
  constexpr std::array by_code{&Outcomes::non_events, &Outcomes::events};
  const std::span<const Count> counts = target.column.counts();
  for (std::size_t row = 0; row < coding.codes.size(); ++row)
    outcomes[coding.codes[row]].*by_code[events.codes[row]] += counts.empty() ? 1 : counts[row];
  effective.assign(levels(), {});
  if (!target.weights.are_sampling()) {
    for (std::size_t i = 0; i < levels(); ++i) effective[i] = as_effective(outcomes[i]);
    return;
  }
  squares = effective;
  for (std::size_t row = 0; row < coding.codes.size(); ++row) {
    const EffectiveOutcomes weight = target.effective_row(row, events.codes[row]);
    effective[coding.codes[row]] += weight;
    const double unit = target.effective_weights.get_unit_weight(row);
    squares[coding.codes[row]] += {unit * weight.events, unit * weight.non_events};
  }
}

// Kish's design effect, for the level. The variance of its log odds comes mostly from the rarer
// outcome, but a few rows of that are a poor guide, so the effect of all its rows is a lower bound.
EffectiveOutcomes BinTable::for_tests(std::size_t level) const {
  const EffectiveOutcomes sums = effective[level];
  if (squares.empty() || sums.total() == 0) return sums;
  double effect = squares[level].total() / sums.total();
  if (sums.events > 0 && sums.non_events > 0) {
    const EffectiveOutcomes all = counted_for->effective;
    effect = std::max(effect, (squares[level].events / sums.events * all.non_events +
                               squares[level].non_events / sums.non_events * all.events) /
                                  all.total());
  }
  return effect > 0 ? EffectiveOutcomes{sums.events / effect, sums.non_events / effect} : sums;
}

Vector<double> BinTable::weights_of_evidence() const {
  Vector<double> weights;
  for (std::size_t level = 0; level < levels(); ++level) weights.push_back(evidence(level).woe);
  return weights;
}

std::optional<double> BinTable::event_rate(std::size_t level) const {
  if (effective[level].total() == 0) return std::nullopt;
  return effective[level].event_rate(counted_for->odds_factor);
}

}  // namespace covary
