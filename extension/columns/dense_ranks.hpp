#pragma once

#include <span>

#include "base/buffer.hpp"
#include "base/failure.hpp"

namespace covary {

// Replaces each key with the number of distinct keys below it. Returns those keys in order.
Buffer<std::uint64_t> rank_densely(std::span<std::uint64_t> keys, Cancellation& cancellation);

}  // namespace covary
