// fast_float reads all but short, plain decimals. Those fill most CSV files, and
// sending them through it makes an aggregate over two TEXT columns take a sixth longer.
#include "numeric/number.hpp"

#include <fast_float/fast_float.h>

#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>

#include "base/integers.hpp"
#include "base/text.hpp"

namespace covary {
namespace {

constexpr std::array powers_of_ten{1e0, 1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7, 1e8,
                                   1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16};

const char* read_digits(const char* next, const char* end, std::uint64_t& value) {
  for (; next != end && is_digit(*next); ++next) {
    value = value * 10 + static_cast<std::uint64_t>(*next - '0');
  }
  return next;
}

// Appends the `count` digits before `end`, from 1 to 8, by adding neighbours: pairs, then fours,
// then all. The 8 bytes before `end` must be readable. Returns false if one is no digit.
bool read_digit_block(const char* end, std::size_t count, std::uint64_t& value) {
  constexpr std::uint64_t each_byte = 0x0101'0101'0101'0101U;
  std::uint64_t bytes = 0;
  std::memcpy(&bytes, end - 8, sizeof bytes);
  bytes = (bytes ^ (each_byte * '0')) & (~std::uint64_t{0} << (8 * (8 - count)));
  const bool are_digits = ((bytes | (bytes + each_byte * 6)) & (each_byte * 0xf0)) == 0;
  bytes = (bytes * 10 + (bytes >> 8)) & 0x00ff'00ff'00ff'00ffU;
  bytes = (bytes * 100 + (bytes >> 16)) & 0x0000'ffff'0000'ffffU;
  value = value * static_cast<std::uint64_t>(powers_of_ten[count]) +
          ((bytes * 10'000 + (bytes >> 32)) & 0xffff'ffffU);
  return are_digits;
}

// Whether the last `count` characters, at most 16, are digits.
bool read_fraction(std::string_view text, std::size_t count, std::uint64_t& value) {
  const char* const end = text.data() + text.size();
  if (text.size() < 8 || count == 0) return read_digits(end - count, end, value) == end;
  if (count <= 8) return read_digit_block(end, count, value);
  return read_digit_block(end - count + 8, 8, value) && read_digit_block(end, count - 8, value);
}

// The unsigned decimal, if it is whole. `rounded` is its nearest double, at most 2^63. That tells
// where the whole part ends, so the point and the exponent need not be read.
std::optional<std::uint64_t> exact_whole(std::string_view decimal, double rounded) {
  const std::uint64_t half = (static_cast<std::uint64_t>(rounded) + 1) / 2;
  std::uint64_t whole = 0;
  for (const char digit : decimal) {
    if (digit == '.') continue;
    if (!is_digit(digit)) break;
    if (whole < half) {
      whole = whole * 10 + static_cast<std::uint64_t>(digit - '0');
    } else if (digit != '0') {
      return std::nullopt;
    }
  }
  while (whole < half) whole *= 10;
  return whole;
}

// Signs are as good as random, so nothing branches on `minus`, which is 0 or 1.
Number signed_integer(std::uint64_t whole, std::uint64_t minus) {
  return Number::integer(static_cast<std::int64_t>((whole ^ -minus) + minus));
}
Number signed_real(double size, std::uint64_t minus) {
  return Number::real(std::bit_cast<double>(std::bit_cast<std::uint64_t>(size) | minus << 63));
}

[[gnu::noinline]] Parsed parse_any(std::string_view text, std::uint64_t minus, bool is_all_digits,
                                   Number& number) {
  // Versions differ in the error code for overflow and underflow, but all give infinity and 0.
  double value = 0;
  const char* const start = text.data();
  const char* const end = start + text.size();
  if (fast_float::from_chars(start, end, value).ptr != end) return Parsed::not_a_number;
  if (std::isinf(value)) return Parsed::out_of_range;
  number = signed_real(value, minus);
  if ((is_all_digits || value >= 0x1p53) && value <= 0x1p63) {
    const auto whole = exact_whole(text, value);
    if (whole && *whole < (std::uint64_t{1} << 63) + minus) number = signed_integer(*whole, minus);
  }
  return Parsed::number;
}

}  // namespace

Parsed parse_decimal(std::string_view text, Number& number) {
  if (text.empty()) return Parsed::not_a_number;
  const auto minus = static_cast<std::uint64_t>(text.front() == '-');
  text.remove_prefix(to_index(minus) | static_cast<std::size_t>(text.front() == '+'));
  const char* const end = text.data() + text.size();
  std::uint64_t digits = 0;
  const char* const next = read_digits(end - text.size(), end, digits);
  // fast_float would take a second sign, "inf" and "nan".
  if (next == text.data() && !text.starts_with('.')) return Parsed::not_a_number;
  if (next == end && text.size() <= std::numeric_limits<std::int64_t>::digits10) {
    number = signed_integer(digits, minus);
    return Parsed::number;
  }
  // Both numbers are exact doubles, so one division rounds correctly (Clinger 1990).
  const auto places = static_cast<std::size_t>(end - next) - 1;
  if (text.size() > 1 && text.size() <= 18 && places < powers_of_ten.size() && *next == '.' &&
      read_fraction(text, places, digits) && digits < std::uint64_t{1} << 53) {
    number = signed_real(
        static_cast<double>(static_cast<std::int64_t>(digits)) / powers_of_ten[places], minus);
    return Parsed::number;
  }
  return parse_any(text, minus, next == end, number);
}

double to_digits(double value, int digits) {
  std::array<char, 32> text;
  const char* end = std::to_chars(text.data(), text.data() + text.size(), value,
                                  std::chars_format::scientific, digits - 1)
                        .ptr;
  double rounded = value;
  fast_float::from_chars(text.data(), end, rounded);
  return rounded;
}

}  // namespace covary
