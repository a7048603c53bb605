// The points and log odds of a saved card, which a user may have edited.
#pragma once

#include "serialization/saved_reading.hpp"

namespace covary {

// Each is for a row of a card of this version. The first sets the scale, which the second needs.
void read_base_figures(const SavedReading& reading, const SavedRow& row, Count version, Card& card);
// Sets the column's last bin.
void read_class_figures(const SavedRow& row, Count version, Scale scale, SavedColumn& column);

// Once all classes are read: their shares of the population, each predictor's fallback, and the
// points that a recalibrated card had in development.
void complete_figures(const SavedReading& reading, const SavedRow& base, Count version, Card& card);

}  // namespace covary
