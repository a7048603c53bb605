// Adjusts p-values for how many tests were made. Those that are absent do not count.
#pragma once

#include <optional>

#include "base/failure.hpp"
#include "base/memory.hpp"

namespace covary {

using PValues = Vector<std::optional<double>>;

// Benjamini and Hochberg (1995): for the share of false discoveries.
PValues q_values(PValues p_values, Cancellation cancellation = {});

// Holm (1979): for the chance of any false discovery.
PValues holm_adjusted(PValues p_values, Cancellation cancellation);

}  // namespace covary
