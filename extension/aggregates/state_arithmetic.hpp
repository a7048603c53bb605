// The sum or difference of two saved states.
#pragma once

#include <optional>

#include "values/cell.hpp"

namespace covary {

// first + sign * second. NULL counts as a state of no rows; two of them give nothing.
std::optional<String> combine_states(const Cell& first, int sign, const Cell& second,
                                     Cancellation cancellation);

}  // namespace covary
