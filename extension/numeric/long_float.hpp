// A float of `Size` limbs, for solving equations whose conditioning would use up a shorter one.
//
// The exponent counts whole limbs, so nothing is ever shifted by bits: with Boost's
// cpp_bin_float, a window of small fits takes 1.9 times as long, and a fit of 100 predictors 2.9.
// The top limb may hold a single bit, and operations truncate, so each is good to `bits` bits, less
// a few.
#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "numeric/exact.hpp"

namespace covary {

template <std::size_t Size>
class LongFloat {
 public:
  static constexpr int bits = limb_bits * (static_cast<int>(Size) - 1);

  LongFloat() : digits_{} {}
  // ±digits * 2^(64 * first_limb), the lowest digit first. Only the highest are kept.
  [[gnu::always_inline]] LongFloat(std::span<const Limb> digits, int first_limb, bool negative)
      : negative_(negative) {
    while (!digits.empty() && digits.back() == 0) digits = digits.first(digits.size() - 1);
    first_limb_ = first_limb + static_cast<int>(digits.size()) - static_cast<int>(Size);
    if (digits.size() >= Size) {
      // Limb by limb, since a wider load of limbs that were just stored would stall.
#pragma GCC unroll 12
      for (std::size_t i = 0; i < Size; ++i) digits_[i] = digits[digits.size() - Size + i];
    } else {
      digits_ = {};
      std::copy_backward(digits.begin(), digits.end(), digits_.end());
    }
  }
  explicit LongFloat(const Exact& value)
      : LongFloat(value.digits(), value.first_limb(), value.is_negative()) {}

  bool is_zero() const { return digits_.back() == 0; }
  WideFloat rounded() const {
    return {UInt128{digits_[Size - 1]} << limb_bits | digits_[Size - 2],
            limb_bits * (first_limb_ + static_cast<int>(Size) - 2), negative_};
  }

  LongFloat operator-() const {
    LongFloat result = *this;
    result.negative_ = !negative_;
    return result;
  }

  // Column by column, leaving out those too low to reach the result.
  friend LongFloat operator*(const LongFloat& a, const LongFloat& b) {
    if (a.is_zero() || b.is_zero()) return {};
    constexpr std::size_t lowest = Size - 2;
    std::array<Limb, Size + 2> product;
    ProductSum sum;
#pragma GCC unroll 12
    for (std::size_t column = lowest; column < 2 * Size - 1; ++column) {
      const std::size_t last = std::min(column, Size - 1);
#pragma GCC unroll 12
      for (std::size_t i = column - last; i <= last; ++i) {
        sum.add(a.digits_[i], b.digits_[column - i]);
      }
      product[column - lowest] = sum.take_low();
    }
    product.back() = sum.low;
    return {product, a.first_limb_ + b.first_limb_ + static_cast<int>(lowest),
            a.negative_ != b.negative_};
  }

  friend LongFloat operator+(const LongFloat& a, const LongFloat& b) {
    return sum(a, a.negative_, b, b.negative_);
  }
  friend LongFloat operator-(const LongFloat& a, const LongFloat& b) {
    return sum(a, a.negative_, b, !b.negative_);
  }

  // Of anything but 0. Newton's step doubles the digits of a reciprocal of half the length.
  LongFloat reciprocal() const {
    if constexpr (Size == 2) {
      const WideFloat inverse = 1 / rounded();
      const UInt128 shifted = UInt128{inverse.mantissa()} << (inverse.exponent() & (limb_bits - 1));
      return {std::array{low_limb(shifted), high_limb(shifted)}, inverse.exponent() >> 6,
              negative_};
    } else {
      const auto half = resized<Size / 2 + 1>().reciprocal();
      const LongFloat estimate = half.template resized<Size>();
      const LongFloat error = LongFloat(Exact(1)) - *this * estimate;
      return estimate + (half * error.template resized<Size / 2 + 1>()).template resized<Size>();
    }
  }

  template <std::size_t NewSize>
  LongFloat<NewSize> resized() const {
    return {digits_, first_limb_, negative_};
  }

 private:
  // In two's complement, with a guard limb below and two limbs above: for a carry and for the sign.
  static LongFloat sum(const LongFloat& a, bool a_negative, const LongFloat& b, bool b_negative) {
    if (b.is_zero()) return {a.digits_, a.first_limb_, a_negative};
    if (a.is_zero() || a.first_limb_ < b.first_limb_) {
      return sum(b, b_negative, a, a_negative);
    }
    const std::size_t gap =
        std::min(static_cast<std::size_t>(a.first_limb_ - b.first_limb_), Size + 1);
    const bool subtract = a_negative != b_negative;
    const Limb flip = -static_cast<Limb>(subtract);
    auto carry = static_cast<unsigned char>(subtract);
    std::array<Limb, Size + 3> total;
#pragma GCC unroll 16
    for (std::size_t i = 0; i < total.size(); ++i) {
      total[i] = add_with_carry(a.digit(i - 1), b.digit(i - 1 + gap) ^ flip, carry);
    }
    const bool b_is_larger = total.back() != 0;
    if (b_is_larger) negate_if(true, total);
    return {total, a.first_limb_ - 1, a_negative != b_is_larger};
  }

  // 0 beyond either end, since an index below 0 wraps around.
  Limb digit(std::size_t index) const { return index < Size ? digits_[index] : 0; }

  std::array<Limb, Size> digits_;  // the last is 0 only if all are
  int first_limb_ = 0;
  bool negative_ = false;
};

}  // namespace covary
