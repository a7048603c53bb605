#include "numeric/linear/panels.hpp"

#include <array>
#include <cstring>

#include "base/wide_vectors.hpp"

namespace covary {
namespace {

constexpr std::size_t width = Panels::width;

// One panel against another. Eight vectors of sums stay in registers while the rows go by.
template <std::size_t Lanes>
[[gnu::always_inline]] inline void add_tile(const double* a, const double* b, std::size_t rows,
                                            double* out, std::size_t stride) {
  using Doubles [[gnu::vector_size(Lanes * sizeof(double))]] = double;
  constexpr std::size_t across = width / Lanes;
  constexpr std::size_t down = 8 / across;
  for (std::size_t top = 0; top < width; top += down) {
    // NOLINTNEXTLINE(modernize-avoid-c-arrays): std::array would drop the attribute
    Doubles sums[down][across] = {};
    for (std::size_t row = 0; row < rows; ++row) {
#pragma GCC unroll 8
      for (std::size_t j = 0; j < across; ++j) {
        Doubles right;
        std::memcpy(&right, b + row * width + j * Lanes, sizeof right);
#pragma GCC unroll 8
        for (std::size_t i = 0; i < down; ++i) sums[i][j] += right * a[row * width + top + i];
      }
    }
#pragma GCC unroll 8
    for (std::size_t k = 0; k < down * across; ++k) {
      double* target = out + (top + k / across) * stride + k % across * Lanes;
      Doubles total;
      std::memcpy(&total, target, sizeof total);
      total += sums[k / across][k % across];
      std::memcpy(target, &total, sizeof total);
    }
  }
}

void tile_128(const double* a, const double* b, std::size_t rows, double* out, std::size_t stride) {
  add_tile<2>(a, b, rows, out, stride);
}

#ifdef COVARY_WIDE_VECTORS
[[gnu::target("avx")]] void tile_256(const double* a, const double* b, std::size_t rows,
                                     double* out, std::size_t stride) {
  add_tile<4>(a, b, rows, out, stride);
}

[[gnu::target("avx512f")]] void tile_512(const double* a, const double* b, std::size_t rows,
                                         double* out, std::size_t stride) {
  add_tile<8>(a, b, rows, out, stride);
}
#endif

}  // namespace

std::span<const Kernel> usable_kernels() {
#ifdef COVARY_WIDE_VECTORS
  static constexpr std::array kernels{tile_128, tile_256, tile_512};
  return std::span(kernels).first(vector_bits() == 512 ? 3 : vector_bits() == 256 ? 2 : 1);
#else
  static constexpr std::array kernels{tile_128};
  return kernels;
#endif
}

void add_products(const Panels& a, const Panels& b, std::size_t rows, Part part, double* out,
                  Cancellation& cancellation, Kernel kernel) {
  const std::size_t stride = b.panel_count() * width;
  for (std::size_t i = 0; i < a.panel_count(); ++i) {
    cancellation.advance(b.panel_count() * rows);
    for (std::size_t j = part == Part::whole ? 0 : i; j < b.panel_count(); ++j) {
      kernel(a.panel(i), b.panel(j), rows, out + (i * stride + j) * width, stride);
    }
  }
}

}  // namespace covary
