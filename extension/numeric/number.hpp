// A finite number as SQLite stores it: a 64-bit integer or a double. Neither holds the other.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string_view>

namespace covary {

// mantissa * 2^exponent: the form in which integers and doubles enter exact sums.
struct Dyadic {
  std::int64_t mantissa;
  int exponent;
};

class Number {
 public:
  Number() = default;
  static Number integer(std::int64_t value) { return {static_cast<std::uint64_t>(value), true}; }
  static Number real(double value) { return {std::bit_cast<std::uint64_t>(value), false}; }

  bool is_integer() const { return is_integer_; }
  // Only for is_integer().
  std::int64_t as_integer() const { return static_cast<std::int64_t>(bits_); }
  // Rounds an integer beyond 2^53.
  double as_double() const {
    return is_integer_ ? static_cast<double>(as_integer()) : std::bit_cast<double>(bits_);
  }

  // A plain copy may load both fields at once, which stalls if they were only just stored.
  [[gnu::always_inline]] Number reloaded() const {
    return is_integer_ ? Number(bits_, true) : Number(bits_, false);
  }

  // The value as a 64-bit integer, if it is one, however it is stored.
  std::optional<std::int64_t> whole() const {
    if (is_integer_) return as_integer();
    const double value = as_double();
    if (!(value >= -0x1p63 && value < 0x1p63)) return std::nullopt;
    const auto truncated = static_cast<std::int64_t>(value);
    if (static_cast<double>(truncated) != value) return std::nullopt;
    return truncated;
  }

  [[gnu::always_inline]] Dyadic dyadic() const {
    if (is_integer_) return {as_integer(), 0};
    constexpr int fraction_bits = 52;
    constexpr int exponent_bias = 1075;
    constexpr std::int64_t hidden_bit = std::int64_t{1} << fraction_bits;
    const auto bits = static_cast<std::int64_t>(bits_);
    const std::int64_t fraction = bits & (hidden_bit - 1);
    const std::int64_t sign = bits >> 63;
    const auto biased = static_cast<int>((bits >> fraction_bits) & 0x7ff);
    if (biased == 0) [[unlikely]] {
      return {(fraction ^ sign) - sign, fraction == 0 ? 0 : 1 - exponent_bias};
    }
    return {((fraction | hidden_bit) ^ sign) - sign, biased - exponent_bias};
  }

 private:
  Number(std::uint64_t bits, bool is_integer) : bits_(bits), is_integer_(is_integer) {}

  std::uint64_t bits_ = 0;
  bool is_integer_ = true;
};

// Exact, also between an integer and a double.
inline bool operator<(Number a, Number b) {
  if (a.as_double() != b.as_double()) return a.as_double() < b.as_double();
  if (!a.is_integer() && !b.is_integer()) return false;
  // Both are whole numbers here. The only one that is no 64-bit integer is 2^63.
  return a.whole() && (!b.whole() || *a.whole() < *b.whole());
}

inline bool operator==(Number a, Number b) { return !(a < b) && !(b < a); }

enum class Parsed { number, out_of_range, not_a_number };

// Reads text that is wholly a decimal number, with optional sign and exponent. Whole numbers
// that fit 64 bits are exact, however they are written; others are correctly rounded.
Parsed parse_decimal(std::string_view text, Number& number);

// Rounded to so many significant decimal digits, up to 17.
double to_digits(double value, int digits);

}  // namespace covary
