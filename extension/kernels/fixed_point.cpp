#include "kernels/fixed_point.hpp"

#include "base/wide_vectors.hpp"

namespace covary {

// A data frame knows its largest magnitude. Otherwise the unit allows for twice that of the batch.
int choose_unit(const Column& column) {
  double magnitude = column.get_max_magnitude().value_or(0) / 2;
  for (const std::uint64_t key : column.keys()) {
    if (!column.get_max_magnitude())
      magnitude = std::max(magnitude, std::abs(OrderKey::to_double(key)));
  }
  int exponent = 0;
  std::frexp(magnitude, &exponent);
  return std::clamp(exponent - 62, -1000, 900);  // so that subnormals and NaNs are never in range
}

// It works on the bits, since converting doubles to 64-bit integers is not vectorised.
Multiples::Multiples(const Column& column, int unit) {
  const std::span keys = column.keys();
  // The exponent field of a double that has 2^62 units.
  const auto highest = static_cast<std::uint64_t>(std::int64_t{unit} + 62 + 1023);
  with_wide_vectors([=, this] {
    for (std::size_t row = 0; row < keys.size(); ++row) {
      const std::uint64_t sign = (keys[row] >> 63) - 1;
      const std::uint64_t bits = (keys[row] ^ sign) & ~top_bit;
      const std::uint64_t mantissa = (bits << 11 | top_bit) >> 1 & -std::uint64_t{bits != 0};
      const std::uint64_t shift = highest - (bits >> 52);
      const std::uint64_t size = mantissa >> (shift & 63);
      values[row] = static_cast<std::int64_t>((size ^ sign) - sign);
      lost[row] = ((size << (shift & 63)) ^ mantissa) | (shift >> 6 & -std::uint64_t{bits != 0});
    }
  });
  if (column.has_remainders()) lost.fill(1);
}

}  // namespace covary
