// Sums of weights in each cell of the tables of one coded column against several others.
#pragma once

#include <span>

#include "base/memory.hpp"

namespace covary {

struct ShortCodes {
  Vector<std::uint8_t> codes;
  std::size_t levels;
};

// For each level of `rows` in turn, the sums for each level of each of the `columns`.
Vector<double> pair_sums(const ShortCodes& rows, std::span<const ShortCodes> columns,
                         std::span<const double> weights);

}  // namespace covary
