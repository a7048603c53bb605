// Weights of evidence, and the information value that they add up to.
#pragma once

#include <span>

#include "base/failure.hpp"
#include "numeric/wide_float.hpp"

namespace covary {

template <class Size>
struct OutcomesOf {
  Size total() const { return events + non_events; }
  OutcomesOf<Count> rounded() const { return {std::llround(events), std::llround(non_events)}; }
  // The population's odds are the sample's times the factor.
  double event_rate(double odds_factor) const {
    return events * odds_factor / (events * odds_factor + non_events);
  }
  friend bool operator==(OutcomesOf, OutcomesOf) = default;
  OutcomesOf& operator+=(OutcomesOf other) {
    return *this = {events + other.events, non_events + other.non_events};
  }
  OutcomesOf operator-(OutcomesOf part) const {
    return {std::max<Size>(0, events - part.events),
            std::max<Size>(0, non_events - part.non_events)};
  }

  Size events = 0;
  Size non_events = 0;
};

using Outcomes = OutcomesOf<Count>;
// Sums of sampling weights, scaled so that those of each outcome add up to its effective number of
// rows (Kish 1965). Shares are then weighted, and tests may take the sums for counts.
using EffectiveOutcomes = OutcomesOf<double>;

inline EffectiveOutcomes as_effective(Outcomes rows) {
  return {static_cast<double>(rows.events), static_cast<double>(rows.non_events)};
}

struct Evidence {
  double woe;
  WideFloat iv;  // the category's part of the information value
};

// In all of these, `all` has both outcomes. A category with no rows is no evidence either way.
// Whole numbers of rows give exact shares.
Evidence weigh_evidence(EffectiveOutcomes category, EffectiveOutcomes all);

// With `repeats`, each element of `categories` stands for so many equal ones.
WideFloat total_information(std::span<const EffectiveOutcomes> categories, EffectiveOutcomes all,
                            Cancellation& cancellation, std::span<const Count> repeats = {});

// What is left of `iv` once its mean over all ways to deal out the events is taken off, or 0.
WideFloat information_beyond_chance(WideFloat iv, std::span<const EffectiveOutcomes> categories,
                                    EffectiveOutcomes all, Cancellation& cancellation,
                                    std::span<const Count> repeats = {});

}  // namespace covary
