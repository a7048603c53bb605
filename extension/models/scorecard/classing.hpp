// From an effect in fine bins to a few classes that a person can read.
#pragma once

#include "models/scorecard/effect.hpp"

namespace covary {

struct Classing {
  // The effect is made monotone, or given one turn where that clearly gains, and then merged. With
  // `follows_rates`, no two neighbouring classes have effects that run against their event rates.
  Classing(const FineBins& bins, Vector<double> effect, std::span<const double> information,
           const ClassOptions& options, Cancellation& cancellation, bool follows_rates = true);

  bool is_flat() const {
    return std::ranges::adjacent_find(values, std::not_equal_to<>()) == values.end();
  }

  Vector<Id> class_of;    // by bin
  Vector<double> values;  // likewise
};

}  // namespace covary
