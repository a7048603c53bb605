// A float of about 104 bits, as the unevaluated sum of two doubles (Dekker 1971). Each operation
// has an error under 2^-102 of its operands' magnitudes, provided that nothing over- or underflows.
#pragma once

#include <cmath>

#include "numeric/exact.hpp"

namespace covary {

class DoubleDouble {
 public:
  DoubleDouble() = default;
  // The magnitude is 0, or from 2^-800 to 2^800.
  explicit DoubleDouble(const Exact& value) {
    const std::span<const Limb> digits = value.digits();
    if (digits.empty()) return;
    const auto get_digit = [&](std::size_t depth) {
      return depth < digits.size() ? digits[digits.size() - 1 - depth] : 0;
    };
    const int shift = std::countl_zero(digits.back());
    const UInt128 top = (UInt128{get_digit(0)} << limb_bits | get_digit(1)) << shift |
                        get_digit(2) >> 1 >> (limb_bits - 1 - shift);
    constexpr int low_bits = 75;  // those below the first double's 53
    const int exponent =
        limb_bits * (value.first_limb() + static_cast<int>(digits.size()) - 2) - shift;
    const double unit = (value.is_negative() ? -1 : 1) * get_power_of_two(exponent);
    const auto to_double = [](UInt128 bits) {
      return static_cast<double>(static_cast<std::int64_t>(bits));
    };
    *this = normalise(to_double(top >> low_bits) * 0x1p75 * unit,
                      to_double(top << (128 - low_bits) >> 65) * 0x1p12 * unit);
  }

  double to_double() const { return high_; }
  WideFloat rounded() const { return WideFloat(high_) + WideFloat(low_); }

  DoubleDouble operator-() const { return {-high_, -low_}; }
  friend DoubleDouble operator-(DoubleDouble a, DoubleDouble b) {
    const double difference = a.high_ - b.high_;
    const double part = difference - a.high_;
    const double error = (a.high_ - (difference - part)) - (b.high_ + part);
    return normalise(difference, error + (a.low_ - b.low_));
  }
  friend DoubleDouble operator*(DoubleDouble a, DoubleDouble b) {
    const double product = a.high_ * b.high_;
    const DoubleDouble x = split(a.high_);
    const DoubleDouble y = split(b.high_);
    const double error =
        ((x.high_ * y.high_ - product) + x.high_ * y.low_ + x.low_ * y.high_) + x.low_ * y.low_;
    return normalise(product, error + (a.high_ * b.low_ + a.low_ * b.high_));
  }
  // One of Newton's steps from the reciprocal of the first double.
  DoubleDouble reciprocal() const {
    const double estimate = 1 / high_;
    return normalise(estimate,
                     estimate * (DoubleDouble(1, 0) - *this * DoubleDouble(estimate, 0)).high_);
  }

 private:
  DoubleDouble(double high, double low) : high_(high), low_(low) {}

  static double get_power_of_two(int exponent) {
    return std::bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52);
  }
  static DoubleDouble normalise(double high, double low) {
    const double sum = high + low;
    return {sum, low - (sum - high)};
  }
  // Into halves of 26 bits, whose products are exact (Veltkamp).
  static DoubleDouble split(double value) {
    const double scaled = value * (0x1p27 + 1);
    const double high = scaled - (scaled - value);
    return {high, value - high};
  }

  double high_ = 0;
  double low_ = 0;
};

}  // namespace covary
