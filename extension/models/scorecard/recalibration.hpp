// Fits a card's intercept and slope again, on new rows.
#pragma once

#include "models/scorecard/monitoring.hpp"

namespace covary {

struct RecalibratedCard {
  Card card;
  Calibration calibration;
  Diagnostics notes;
};

// The monitor has bound the data, with a target.
RecalibratedCard recalibrate_card(const Monitor& monitor, const Dataset& data,
                                  Cancellation& cancellation);

}  // namespace covary
