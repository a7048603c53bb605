// A scorecard, or a binning, as a user's table stores it. docs/formats/scorecards.md has the
// format.
#pragma once

#include "models/scorecard/fitting.hpp"
#include "serialization/saved_row.hpp"

namespace covary {

std::unique_ptr<SavedTable> read_card_table(Source& source, Cancellation& cancellation);
// Gaps, overlaps and values in two classes are errors.
Card read_card(const SavedTable& table, JsonReader& json, Cancellation& cancellation);
// The same for a result of auto_bins() or fit_scorecard(), by the index of each name in `columns`.
Binning read_binning(Source& source, std::span<const String> columns, JsonReader& json,
                     Cancellation& cancellation);

}  // namespace covary
