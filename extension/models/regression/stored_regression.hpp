// A regression as it is read back from a stored result.
#pragma once

#include "columns/effects.hpp"
#include "models/scorecard/card.hpp"

namespace covary {

struct StoredRegression {
  struct StoredEffect : DesignEffect {
    double baseline = 0;  // which is subtracted from the product of its numbers
  };

  Vector<SavedColumn> columns;  // the target first; a label has a class for each level
  Vector<Levels> levels;        // by column; only their labels are set
  Vector<StoredEffect> effects;
  Vector<double> estimates;        // by term, the intercept first
  std::optional<OwnedCell> event;  // of a logistic model
};

}  // namespace covary
