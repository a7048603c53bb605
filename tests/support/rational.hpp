// Boost's rational numbers, from and to SQL values.
#pragma once

#include <boost/multiprecision/cpp_int.hpp>
#include <cmath>
#include <vector>

#include "support/database.hpp"

namespace testing {

using Integer = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                              boost::multiprecision::et_off>;
using Rational = boost::multiprecision::number<boost::multiprecision::cpp_rational_backend,
                                               boost::multiprecision::et_off>;
using Rationals = std::vector<Rational>;

inline Rationals to_rationals(const Row& values) {
  Rationals result;
  for (const Value& value : values) {
    const auto* integer = std::get_if<std::int64_t>(&value);
    result.push_back(integer != nullptr ? Rational(*integer) : Rational(value.number()));
  }
  return result;
}

// The value, or the signed root of its size, to within one rounding.
inline double to_double(const Rational& value, bool root = false) {
  if (value == 0) return 0;
  const Integer top = abs(numerator(value));
  const Integer bottom = denominator(value);
  const int shift = 2 * ((120 + static_cast<int>(msb(bottom)) - static_cast<int>(msb(top))) / 2);
  const Integer scaled = shift >= 0 ? (top << shift) / bottom : top / (bottom << -shift);
  const auto leading = scaled.convert_to<long double>();
  const long double size =
      root ? std::ldexp(std::sqrt(leading), -shift / 2) : std::ldexp(leading, -shift);
  return static_cast<double>(value < 0 ? -size : size);
}

inline Rational mean(const Rationals& values) {
  Rational sum = 0;
  for (const Rational& value : values) sum += value;
  return sum / values.size();
}

// Σ(a - a_centre)(b - b_centre)
inline Rational sum_of_products(const Rationals& a, const Rational& a_centre, const Rationals& b,
                                const Rational& b_centre) {
  Rational sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += (a[i] - a_centre) * (b[i] - b_centre);
  return sum;
}

inline Rational covariation(const Rationals& a, const Rationals& b) {
  return sum_of_products(a, mean(a), b, mean(b));
}

}  // namespace testing
