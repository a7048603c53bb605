// Turns numbers into unsigned keys that sort as the numbers do.
//
// There are more integers and doubles together than 64-bit keys. So a number is the largest
// double not above it, plus a remainder that is zero except for integers beyond 2^53.
#pragma once

#include <bit>
#include <cstdint>

#include "numeric/number.hpp"

namespace covary {

inline constexpr std::uint64_t top_bit = std::uint64_t{1} << 63;

struct OrderKey {
  static std::uint64_t of_double(double value) {
    const auto bits = std::bit_cast<std::int64_t>(value + 0.0);  // -0 becomes 0
    return static_cast<std::uint64_t>(bits ^ ((bits >> 63) | std::bit_cast<std::int64_t>(top_bit)));
  }

  [[gnu::always_inline]] static OrderKey of(Number value) {
    constexpr std::int64_t exact_limit = std::int64_t{1} << 53;
    if (!value.is_integer() ||
        (value.as_integer() <= exact_limit && value.as_integer() >= -exact_limit)) {
      return {of_double(value.as_double()), 0};
    }
    const std::int64_t integer = value.as_integer();
    const auto beyond_53_bits = static_cast<std::uint64_t>(integer < 0 ? ~integer : integer) >> 53;
    const std::int64_t remainder =
        integer & ((std::int64_t{1} << std::bit_width(beyond_53_bits)) - 1);
    return {of_double(static_cast<double>(integer - remainder)),
            static_cast<std::uint16_t>(remainder)};
  }

  static double to_double(std::uint64_t key) {
    const auto is_negative = static_cast<std::uint64_t>(static_cast<std::int64_t>(~key) >> 63);
    return std::bit_cast<double>(key ^ (is_negative | top_bit));
  }

  [[gnu::always_inline]] Number number() const {
    const double floor = to_double(key);
    return remainder == 0 ? Number::real(floor)
                          : Number::integer(static_cast<std::int64_t>(floor) + remainder);
  }

  friend auto operator<=>(const OrderKey&, const OrderKey&) = default;

  std::uint64_t key;
  std::uint16_t remainder;
};

}  // namespace covary
