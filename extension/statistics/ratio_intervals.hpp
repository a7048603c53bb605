// Intervals for the ratio of two means or of two rates.
#pragma once

#include <array>
#include <optional>

#include "numeric/wide_float.hpp"

namespace covary {

// One end of Fieller's (1954) interval for a / b, where `sign` is -1 for the low end. A margin is
// the half-width of that mean's own interval. None if it is unbounded, because b's includes 0.
std::optional<double> compute_fieller_end(WideFloat a, WideFloat margin_a, WideFloat b,
                                          WideFloat margin_b, double sign);

// One end of Koopman's (1984) 95% score interval for the ratio of a's rate to b's. b has events.
double compute_rate_ratio_end(Count events_a, Count n_a, Count events_b, Count n_b, double sign);

}  // namespace covary
