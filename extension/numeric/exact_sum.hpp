// A sum of numbers, or of products of two numbers, that never rounds (Kulisch's long accumulator).
//
// The total is a fixed-point number in 64-bit limbs. The band from 2^-192 to 2^192, which holds
// the squares of all ordinary data, is part of the object; terms outside it go to a second band
// on the heap that grows to fit them. Adding a term costs one multiplication and three additions.
//
// Each limb is stored plus 2^63. A total that crosses zero then borrows from the middle of a limb
// instead of rippling through all those above, so a carry out of the third limb is rare.
#pragma once

#include <array>
#include <memory>

#include "base/memory.hpp"
#include "numeric/exact.hpp"
#include "numeric/number.hpp"

namespace covary {

class ExactSum {
 public:
  ExactSum() { band_.fill(zero_limb); }

  [[gnu::always_inline]] void add(Dyadic a, Count count) {
    add_term(Int128{a.mantissa} * count, a.exponent);
  }

  [[gnu::always_inline]] void add_product(Dyadic a, Dyadic b, Count count) {
    const Int128 product = Int128{a.mantissa} * b.mantissa;
    const int exponent = a.exponent + b.exponent;
    if (count == 1 || count == -1) {
      add_term(count == 1 ? product : -product, exponent);
    } else {
      add_multiple(product, exponent, count);
    }
  }

  void add(WideFloat a) { add_term(a.signed_mantissa(), a.exponent()); }
  // Sign is 1 or -1.
  void add(const Exact& a, int sign);
  void add(const ExactSum& other, int sign = 1);

  // Adds term * 2^exponent, for |term| <= 2^126.
  [[gnu::always_inline]] void add_term(Int128 term, int exponent) {
    const auto offset = static_cast<unsigned>(exponent - band_first_limb * limb_bits);
    if (offset >= (band_size - term_limbs + 1) * limb_bits) [[unlikely]] {
      return add_outside_band(term, exponent);
    }
    const unsigned index = offset / limb_bits;
    const int carry = add_shifted(&band_[index], term, offset % limb_bits);
    if (carry != 0) [[unlikely]] {
      carry_into(index + term_limbs, carry);
    }
  }

  Exact total() const;
  bool is_in_band() const { return !outer_; }

  // The two numerators that finish most statistics. Small groups and sliding windows form them for
  // every few rows, so ordinary sums take a path of fixed width, free of unpredictable branches.

  // n Σab - Σa Σb, which is n Σ(a - ā)(b - b̄) with no division.
  static Exact scaled_covariation(Count n, const ExactSum& products, const ExactSum& a,
                                  const ExactSum& b);
  // m Σa - n Σb
  static Exact scaled_difference(Count m, const ExactSum& a, Count n, const ExactSum& b);

 private:
  static constexpr Limb zero_limb = Limb{1} << 63;
  static constexpr int band_first_limb = -3;
  static constexpr unsigned band_size = 6;
  static constexpr unsigned term_limbs = 3;

  struct OuterBand : HostAllocated {
    int first_limb = 0;
    Vector<Limb> limbs;
  };

  // Adds term << shift to three limbs. Returns what the next limb is owed: -1, 0 or 1.
  [[gnu::always_inline]] static int add_shifted(Limb* limbs, Int128 term, unsigned shift) {
    const auto low = static_cast<Limb>(term);
    const auto high = static_cast<std::int64_t>(term >> limb_bits);
    const Limb middle = static_cast<Limb>(high) << shift | low >> 1 >> (63 - shift);
    const std::int64_t top = high >> 1 >> (63 - shift);
    return add_three_limbs(std::span<Limb, term_limbs>(limbs, term_limbs), low << shift, middle,
                           static_cast<Limb>(top)) +
           static_cast<int>(top >> 63);
  }

  template <class Limbs>
  static bool remove_offsets(Limbs& limbs);
  template <class Limbs>
  static bool to_magnitude(Limbs& limbs);
  void add_long_number(const Exact& a, bool subtract);
  void add_multiple(Int128 product, int exponent, Count count);
  void add_outside_band(Int128 term, int exponent);
  void carry_into(unsigned index, int carry);
  Limb* outer_limbs_at(int limb);

  std::array<Limb, band_size> band_;
  std::unique_ptr<OuterBand> outer_;
};

}  // namespace covary
