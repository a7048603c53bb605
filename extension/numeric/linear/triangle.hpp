// The layout of a symmetric matrix stored as one triangle: (0,0), (1,0), (1,1), (2,0), ...
#pragma once

#include <algorithm>
#include <cstddef>

namespace covary {

constexpr std::size_t triangle_size(std::size_t side) { return side * (side + 1) / 2; }

constexpr std::size_t triangle_index(std::size_t i, std::size_t j) {
  return triangle_size(std::max(i, j)) + std::min(i, j);
}

}  // namespace covary
