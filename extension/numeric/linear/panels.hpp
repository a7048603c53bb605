// Blocks of rows laid out for the matrix product AᵀB, which uses the widest vectors that the
// processor has. Every width adds in the same order, so the results are the same bits.
//
// Eigen fixes its vector width when it is compiled, and would be held to 128 bits.
#pragma once

#include <cstddef>
#include <span>

#include "base/failure.hpp"
#include "base/memory.hpp"

namespace covary {

// Up to `max_rows` rows, in panels of `width` columns that each fit the first-level cache.
class Panels {
 public:
  static constexpr std::size_t width = 8;
  static constexpr std::size_t max_rows = 128;

  static std::size_t padded(std::size_t columns) { return (columns + width - 1) / width * width; }

  explicit Panels(std::size_t columns = 0) : values_(padded(columns) / width * panel_size) {}

  double& operator()(std::size_t row, std::size_t column) {
    return values_[column / width * panel_size + row * width + column % width];
  }
  const double* panel(std::size_t index) const { return &values_[index * panel_size]; }
  std::size_t panel_count() const { return values_.size() / panel_size; }

 private:
  // The spare row keeps one row's cells in different cache sets.
  static constexpr std::size_t panel_size = (max_rows + 1) * width;

  Vector<double> values_;
};

enum class Part { whole, upper_triangle };

// Multiplies one panel by another, at one vector width.
using Kernel = void (*)(const double*, const double*, std::size_t, double*, std::size_t);

// Those that this processor can run, the widest last.
std::span<const Kernel> usable_kernels();

// out[i * padded columns + j] += Σ a(row, i) b(row, j), over the first `rows` rows.
void add_products(const Panels& a, const Panels& b, std::size_t rows, Part part, double* out,
                  Cancellation& cancellation, Kernel kernel = usable_kernels().back());

}  // namespace covary
