#include "kernels/pair_sums.hpp"

#include <array>

namespace covary {
namespace {

// Several columns at once share the loads, and do not wait for each other's sums.
template <std::size_t Width>
void add_pairs(const ShortCodes& rows, const ShortCodes* columns, std::span<const double> weights,
               double*& first_cell, std::size_t stride) {
  std::array<const std::uint8_t*, Width> codes;
  std::array<double*, Width> cells;
  for (std::size_t j = 0; j < Width; ++j) {
    codes[j] = columns[j].codes.data();
    cells[j] = first_cell;
    first_cell += columns[j].levels;
  }
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const std::size_t start = rows.codes[i] * stride;
    const double weight = weights[i];
    for (std::size_t j = 0; j < Width; ++j) cells[j][start + codes[j][i]] += weight;
  }
}

}  // namespace

Vector<double> pair_sums(const ShortCodes& rows, std::span<const ShortCodes> columns,
                         std::span<const double> weights) {
  std::size_t stride = 0;
  for (const ShortCodes& column : columns) stride += column.levels;
  Vector<double> sums(multiply_sizes(rows.levels, stride));
  double* cell = sums.data();
  std::size_t done = 0;
  for (; done + 4 <= columns.size(); done += 4)
    add_pairs<4>(rows, &columns[done], weights, cell, stride);
  for (; done < columns.size(); ++done) add_pairs<1>(rows, &columns[done], weights, cell, stride);
  return sums;
}

}  // namespace covary
