// Arithmetic without rounding, for the numerators in which sums cancel.
//
// An Exact lives on the stack, and touches only the limbs in use: three or four on ordinary data.
#pragma once

#include <array>
#include <span>

#include "base/integers.hpp"
#include "numeric/wide_float.hpp"

namespace covary {

class Exact {
 public:
  // Room for the widest value that a formula forms: a product of two sums of squares, each
  // reaching from 2^-2148 to 2^2154.
  static constexpr int capacity = 144;

  Exact() {}  // NOLINT(modernize-use-equals-default): that would let `Exact{}` zero all limbs
  // ±digits * 2^(64 * first_limb), the lowest digit first.
  Exact(std::span<const Limb> digits, int first_limb, bool negative);
  // The same for a few digits, with no branch on their values.
  template <std::size_t Size>
  Exact(const std::array<Limb, Size>& digits, int first_limb, bool negative) {
    unsigned nonzero = 0;
#pragma GCC unroll 16
    for (std::size_t i = 0; i < Size; ++i) {
      limbs_[i] = digits[i];
      nonzero |= static_cast<unsigned>(digits[i] != 0) << i;
    }
    if (nonzero == 0) return;
    skipped_ = std::countr_zero(nonzero);
    first_limb_ = first_limb + skipped_;
    size_ = std::bit_width(nonzero) - skipped_;
    negative_ = negative;
  }
  explicit Exact(Int128 value)
      : Exact(std::array{low_limb(magnitude(value)), high_limb(magnitude(value))}, 0, value < 0) {}
  Exact(const Exact& other) { *this = other; }
  Exact& operator=(const Exact& other);
  ~Exact() = default;

  bool is_zero() const { return size_ == 0; }
  bool is_negative() const { return negative_; }
  // The magnitude, with no zero at either end.
  std::span<const Limb> digits() const {
    return {limbs_.data() + skipped_, static_cast<std::size_t>(size_)};
  }
  int first_limb() const { return first_limb_; }

  WideFloat rounded() const {
    if (is_zero()) return {};
    const Limb* top = &digits().back();
    return {UInt128{*top} << limb_bits | (size_ > 1 ? top[-1] : 0),
            limb_bits * (first_limb_ + size_ - 2), negative_};
  }

  friend Exact operator+(const Exact& a, const Exact& b) { return sum(a, b, b.negative_); }
  friend Exact operator-(const Exact& a, const Exact& b) { return sum(a, b, !b.negative_); }
  friend Exact operator*(const Exact& a, const Exact& b);
  friend Exact operator*(Count factor, const Exact& a);

 private:
  static Exact sum(const Exact& a, const Exact& b, bool b_negative);
  void start(int first_limb, int size, bool negative);
  void trim();
  int end_limb() const { return first_limb_ + size_; }

  int first_limb_ = 0;
  int skipped_ = 0;  // zero limbs at the low end of the array
  int size_ = 0;
  bool negative_ = false;
  std::array<Limb, capacity> limbs_;
};

// Negates a two's complement number in place if `negative`, without branching on it.
template <class Limbs>
[[gnu::always_inline]] inline void negate_if(bool negative, Limbs& digits) {
  const Limb flip = -static_cast<Limb>(negative);
  auto carry = static_cast<unsigned char>(negative);
#pragma GCC unroll 16
  for (Limb& digit : digits) {
    digit ^= flip;
    asm volatile("" : "+r"(digit));  // or GCC moves it among the additions, and spoils their carry
  }
#pragma GCC unroll 16
  for (Limb& digit : digits) digit = add_with_carry(digit, 0, carry);
}

// Adds or subtracts the digits at `out`. Returns whether the next limb is owed a carry, or a
// borrow.
inline bool add_limbs(Limb* out, std::span<const Limb> digits, bool subtract) {
  // To subtract is to add the complement, and 1.
  const Limb flip = -static_cast<Limb>(subtract);
  auto carry = static_cast<unsigned char>(subtract);
  for (const Limb digit : digits) {
    *out = add_with_carry(*out, digit ^ flip, carry);
    ++out;
  }
  return (carry != 0) != subtract;
}

// Adds digits * factor to as many limbs at `out` (or just stores it), and sets the limb after.
template <bool Accumulate, class Limbs>
[[gnu::always_inline]] inline void multiply_row(Limb* out, const Limbs& digits, Limb factor) {
  Limb carry = 0;
  for (const Limb digit : digits) {
    const UInt128 product = UInt128{digit} * factor + (Accumulate ? *out : 0) + carry;
    *out++ = low_limb(product);
    carry = high_limb(product);
  }
  *out = carry;
}

}  // namespace covary
