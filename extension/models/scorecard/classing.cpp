#include "models/scorecard/classing.hpp"

#include <cmath>

#include "base/indexes.hpp"

namespace covary {
namespace {

// Chi-squares, of the shrunk effect.
constexpr double gain_of_a_turn = 6;
constexpr double hardly_different = 0.25;
constexpr double clearly_distinct = 8;

// Neighbouring bins, up to but without `end`.
struct Pool {
  // What merging them adds to the weighted squares (Ward 1963).
  friend double cost_of_merging(const Pool& a, const Pool& b) {
    return (a.value - b.value) * (a.value - b.value) / (1 / a.weight + 1 / b.weight);
  }
  void absorb(const Pool& next) {
    value = (value * weight + next.value * next.weight) / (weight + next.weight);
    weight += next.weight;
    rows += next.rows;
    effective += next.effective;
    end = next.end;
  }

  double value;
  double weight;
  double rows;
  EffectiveOutcomes effective;
  std::size_t end;
};

struct Shape {
  // Appends the nearest sequence that goes this way, by pooling adjacent violators.
  Shape& add(std::span<const Pool> bins, double way) {
    const std::size_t first = pools.size();
    for (const Pool& bin : bins) {
      pools.push_back(bin);
      for (; pools.size() > first + 1 && way * (pools.back().value - pools.end()[-2].value) <= 0;
           pools.pop_back()) {
        cost += cost_of_merging(pools.end()[-2], pools.back());
        pools.end()[-2].absorb(pools.back());
      }
    }
    return *this;
  }

  Vector<Pool> pools;
  double cost = 0;
};

Vector<Pool> shaped(std::span<const Pool> bins, Trend trend) {
  if (trend == Trend::none) return {bins.begin(), bins.end()};
  if (trend == Trend::ascending || trend == Trend::descending)
    return Shape().add(bins, trend == Trend::ascending ? 1 : -1).pools;
  Shape best{{}, std::numeric_limits<double>::infinity()};
  for (std::size_t turn = 0; turn < (trend == Trend::monotone ? 1 : bins.size()); ++turn) {
    for (const double way : {1, -1}) {
      Shape shape{{}, turn > 0 ? gain_of_a_turn : 0};
      if (shape.add(bins.first(turn), way).add(bins.subspan(turn), -way).cost < best.cost)
        best = shape;
    }
  }
  return best.pools;
}

// Whether the two classes' own outcomes go against their effects.
bool contradict(const Pool& a, const Pool& b, EffectiveOutcomes all) {
  const double rise = b.value - a.value;
  return !(rise * (b.effective.event_rate(1) - a.effective.event_rate(1)) > 0 &&
           rise * (weigh_evidence(b.effective, all).woe - weigh_evidence(a.effective, all).woe) >
               0);
}

// The closest neighbours first, while there are too many, two hardly differ, or one is small and
// not distinct.
template <class Predicate>
void merge_neighbours(Vector<Pool>& pools, std::size_t most, double least_rows,
                      Predicate must_merge) {
  for (;;) {
    std::optional<std::pair<double, std::size_t>> cheapest;
    for (std::size_t i = 1; i < pools.size(); ++i) {
      const double cost = cost_of_merging(pools[i - 1], pools[i]);
      const bool is_small = std::min(pools[i - 1].rows, pools[i].rows) < least_rows;
      const bool is_due = pools.size() > most ||
                          cost < (is_small ? clearly_distinct : hardly_different) ||
                          must_merge(pools[i - 1], pools[i]);
      if (is_due && (!cheapest || cost < cheapest->first)) cheapest = {cost, i};
    }
    if (!cheapest) return;
    pools[cheapest->second - 1].absorb(pools[cheapest->second]);
    pools.erase(pools.begin() + static_cast<std::ptrdiff_t>(cheapest->second));
  }
}

// A bin outside the trend has no neighbours, so it is compared with the whole column: if it is
// safer than average it costs no points, and if it is riskier it earns none.
void align_special_bins(const FineBins& bins, std::span<double> values) {
  const BinTable& table = bins.table;
  const double odds_factor = table.counted_for->odds_factor;
  Vector<bool> is_reset(values.size());
  for (bool has_changed = true; has_changed;) {
    double sum = 0;
    double weight = 0;
    for (std::size_t bin = 0; bin < values.size(); ++bin) {
      const auto [events, non_events] = is_reset[bin] ? EffectiveOutcomes() : table.effective[bin];
      sum += (events * odds_factor + non_events) * values[bin];
      weight += events * odds_factor + non_events;
    }
    has_changed = false;
    for (std::size_t bin = bins.mergeable; weight > 0 && bin < values.size(); ++bin) {
      const bool is_against = (values[bin] - sum / weight) * table.evidence(bin).woe < 0;
      has_changed |= is_against && !is_reset[bin];
      is_reset[bin] = is_reset[bin] || is_against;
      if (is_reset[bin]) values[bin] = sum / weight;
    }
  }
}

}  // namespace

Classing::Classing(const FineBins& bins, Vector<double> effect, std::span<const double> information,
                   const ClassOptions& options, Cancellation& cancellation, bool follows_rates)
    : class_of(bins.size()), values(std::move(effect)) {
  cancellation.advance(64 * bins.size());
  Vector<Id> order = indexes_below<Id>(bins.mergeable);
  if (!bins.is_ordered)
    std::ranges::sort(
        order, [&](Id a, Id b) { return std::pair(values[a], a) < std::pair(values[b], b); });
  Vector<Pool> pools;
  double known_rows = 0;
  double run_start = 0;
  for (std::size_t i = 0; i < order.size(); ++i) {
    const Pool bin{values[order[i]], std::max(information[order[i]], 1e-9),
                   static_cast<double>(bins.table.outcomes[order[i]].total()),
                   bins.table.effective[order[i]], i + 1};
    known_rows += bin.rows;
    // Very many labels start in runs of nearly the same effect.
    const double resolution = (values[order.back()] - values[order[0]]) / Effect::most_joint_bins;
    const bool joins_run =
        order.size() > Effect::most_joint_bins && i > 0 && bin.value - run_start <= resolution;
    joins_run ? pools.back().absorb(bin) : pools.push_back(bin);
    if (!joins_run) run_start = bin.value;
  }
  pools = shaped(pools, bins.trend);
  std::size_t special = 0;
  for (std::size_t bin = bins.mergeable; bin < bins.size(); ++bin)
    special += bins.classes[bin].has_missing || bins.table.outcomes[bin].total() == 0 ? 0U : 1U;
  merge_neighbours(pools, std::max(options.bins, special + 2) - special,
                   options.min_share * known_rows * (1 - 1e-12), [&](const Pool& a, const Pool& b) {
                     constexpr double min_step = 0.03;  // of the log odds: about a point
                     return std::abs(a.value - b.value) < min_step ||
                            (follows_rates && contradict(a, b, bins.table.counted_for->effective));
                   });
  Id count = 0;
  for (std::size_t next = 0; const Pool& pool : pools) {
    for (; next < pool.end; ++next) {
      class_of[order[next]] = count;
      values[order[next]] = pool.value;
    }
    ++count;
  }
  for (std::size_t bin = bins.mergeable; bin < bins.size(); ++bin) class_of[bin] = count++;
  if (follows_rates && !bins.is_specified) align_special_bins(bins, values);
}

}  // namespace covary
