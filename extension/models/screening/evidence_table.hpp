// The weight of evidence of each bin of one predictor.
#pragma once

#include "models/screening/value_class.hpp"

namespace covary {

struct EvidenceOptions {
  std::size_t bins = 10;
  std::optional<Vector<OwnedCell>> cuts;  // numbers or dates, as the predictor holds
};

Vector<NamedBin> evidence_table(const Target& target, const Column& column,
                                const EvidenceOptions& options, Cancellation& cancellation);

}  // namespace covary
