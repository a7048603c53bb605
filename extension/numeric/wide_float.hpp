// The float in which statistics are finished: a 64-bit mantissa and an exponent that cannot
// overflow.
//
// Each operation truncates, erring by under 2^-62. A formula of a dozen operations thus stays far
// inside one rounding of a double: a result that is a double, such as r = 1, comes out exactly.
// It is integer arithmetic, so unlike long double it gives the same bits on every platform.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <concepts>
#include <numbers>

#include "base/integers.hpp"
#include "numeric/number.hpp"

namespace covary {

class WideFloat {
 public:
  WideFloat() = default;
  // ±bits * 2^exponent
  WideFloat(UInt128 bits, int exponent, bool negative) {
    if (bits == 0) return;
    const Limb high = high_limb(bits);
    const int zeros =
        high != 0 ? std::countl_zero(high) : limb_bits + std::countl_zero(low_limb(bits));
    *this = normalised(high_limb(bits << zeros), exponent + limb_bits - zeros, negative);
  }
  WideFloat(Int128 value) : WideFloat(magnitude(value), 0, value < 0) {}
  template <std::signed_integral Integer>
    requires(sizeof(Integer) <= sizeof(Limb))
  WideFloat(Integer value) {
    if (value == 0) return;
    const Limb bits = value < 0 ? -static_cast<Limb>(value) : static_cast<Limb>(value);
    const int zeros = std::countl_zero(bits);
    *this = normalised(bits << zeros, -zeros, value < 0);
  }
  // For finite values.
  WideFloat(double value) {
    const Dyadic parts = Number::real(value).dyadic();
    *this = WideFloat(magnitude(parts.mantissa), parts.exponent, parts.mantissa < 0);
  }

  Limb mantissa() const { return mantissa_; }
  int exponent() const { return exponent_; }
  bool is_negative() const { return negative_; }
  bool is_zero() const { return mantissa_ == 0; }
  // True for what comes of dividing by zero, but not for values merely beyond the doubles.
  bool is_infinite() const { return exponent_ > infinite_exponent / 4; }

  // Rounds to the nearest double, which may be infinity or 0.
  double to_double() const {
    // Halving keeps the conversion signed, which is quicker. The lost bit can only break a tie.
    const auto half =
        static_cast<double>(static_cast<std::int64_t>(mantissa_ >> 1 | (mantissa_ & 1)));
    const int exponent = exponent_ + 1;
    const double size =
        std::abs(exponent) < 1000
            ? half * std::bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52)
            : std::ldexp(half, exponent);
    return (negative_ ? -size : size) + 0.0;  // never -0
  }

  WideFloat operator-() const { return normalised(mantissa_, exponent_, !negative_ && !is_zero()); }
  friend WideFloat abs(WideFloat a) { return normalised(a.mantissa_, a.exponent_, false); }

  friend WideFloat operator*(WideFloat a, WideFloat b) {
    if (a.is_zero() || b.is_zero()) return {};
    const UInt128 product = UInt128{a.mantissa_} * b.mantissa_;
    const Limb shift = 1 - (high_limb(product) >> 63);
    return normalised(high_limb(product) << shift | (low_limb(product) >> 63 & shift),
                      a.exponent_ + b.exponent_ + limb_bits - static_cast<int>(shift),
                      a.negative_ != b.negative_);
  }

  // 0 / 0 is 0; anything else over 0 is infinite.
  friend WideFloat operator/(WideFloat a, WideFloat b) {
    if (a.is_zero()) return {};
    if (b.is_zero()) return normalised(a.mantissa_, infinite_exponent, a.negative_);
    const Limb shift = a.mantissa_ >= b.mantissa_ ? 1 : 0;
    const UInt128 dividend = UInt128{a.mantissa_ >> shift} << limb_bits | (a.mantissa_ & shift)
                                                                              << 63;
    return normalised(low_limb(dividend / b.mantissa_),
                      a.exponent_ - b.exponent_ - limb_bits + static_cast<int>(shift),
                      a.negative_ != b.negative_);
  }

  friend WideFloat operator+(WideFloat a, WideFloat b) {
    if (a.is_zero()) return b;
    if (b.is_zero()) return a;
    if (a.exponent_ < b.exponent_) std::swap(a, b);
    constexpr int guard_bits = 62;
    const Int128 sum =
        (a.signed_mantissa() << guard_bits) +
        ((b.signed_mantissa() << guard_bits) >> std::min(a.exponent_ - b.exponent_, 127));
    return {magnitude(sum), a.exponent_ - guard_bits, sum < 0};
  }

  friend WideFloat operator-(WideFloat a, WideFloat b) { return a + -b; }
  friend bool operator<(WideFloat a, WideFloat b) { return (a - b).negative_; }

  // Of the absolute value: the hardware's root, refined by one Newton step.
  friend WideFloat sqrt(WideFloat a) {
    if (a.is_zero()) return {};
    const int shift = 62 - (a.exponent_ & 1);  // makes the exponent even
    const UInt128 square = UInt128{a.mantissa_} << shift;
    const double estimate =
        std::sqrt(static_cast<double>(static_cast<std::int64_t>(a.mantissa_ >> 1)) *
                  (shift == 62 ? 0x1p63 : 0x1p62));
    const auto root = static_cast<Limb>(estimate);
    return {UInt128{root} + low_limb(square / root), (a.exponent_ - shift) / 2 - 1, false};
  }

  Int128 signed_mantissa() const { return negative_ ? -Int128{mantissa_} : Int128{mantissa_}; }

 private:
  // Far beyond anything that products and quotients of doubles reach.
  static constexpr int infinite_exponent = 1 << 20;

  static WideFloat normalised(Limb mantissa, int exponent, bool negative) {
    WideFloat result;
    result.mantissa_ = mantissa;
    result.exponent_ = exponent;
    result.negative_ = negative;
    return result;
  }

  Limb mantissa_ = 0;  // the top bit is set, unless the value is 0
  int exponent_ = 0;
  bool negative_ = false;
};

inline WideFloat square(WideFloat a) { return a * a; }

}  // namespace covary
