#include "numeric/exact_sum.hpp"

#include "base/buffer.hpp"

namespace covary {
namespace {

// ±a - ±b. The top bit of the result must be spare.
template <std::size_t Size>
[[gnu::always_inline]] inline Exact difference(std::array<Limb, Size> a, bool a_negative,
                                               std::array<Limb, Size> b, bool b_negative,
                                               int first_limb) {
  negate_if(a_negative == b_negative, b);
  unsigned char carry = 0;
#pragma GCC unroll 16
  for (std::size_t i = 0; i < Size; ++i) a[i] = add_with_carry(a[i], b[i], carry);
  const bool b_is_larger = a.back() >> 63 != 0;
  negate_if(b_is_larger, a);
  return {a, first_limb, a_negative != b_is_larger};
}

}  // namespace

// Takes the 2^63 off each limb, which leaves two's complement. Returns whether that is negative.
template <class Limbs>
[[gnu::always_inline]] inline bool ExactSum::remove_offsets(Limbs& limbs) {
  unsigned char no_borrow = 1;
#pragma GCC unroll 16
  for (Limb& limb : limbs) limb = add_with_carry(limb, ~zero_limb, no_borrow);
  return no_borrow == 0;
}

// Turns stored limbs into the magnitude of their total. Returns whether the total is negative.
template <class Limbs>
[[gnu::always_inline]] inline bool ExactSum::to_magnitude(Limbs& limbs) {
  const bool negative = remove_offsets(limbs);
  negate_if(negative, limbs);
  return negative;
}

void ExactSum::add(const Exact& a, int sign) {
  const bool subtract = a.is_negative() != (sign < 0);
  if (a.digits().size() > band_size) return add_long_number(a, subtract);
  int exponent = a.first_limb() * limb_bits;
  for (const Limb digit : a.digits()) {
    add_term(subtract ? -Int128{digit} : Int128{digit}, exponent);
    exponent += limb_bits;
  }
}

// All of it goes to the outer band, in one pass.
void ExactSum::add_long_number(const Exact& a, bool subtract) {
  const int end = a.first_limb() + static_cast<int>(a.digits().size());
  outer_limbs_at(end);
  Limb* const limbs = outer_limbs_at(a.first_limb());
  if (add_limbs(limbs, a.digits(), subtract)) add_outside_band(subtract ? -1 : 1, end * limb_bits);
}

// product * count can need 180 bits, so each half of the product is multiplied by itself.
void ExactSum::add_multiple(Int128 product, int exponent, Count count) {
  add_term(Int128{low_limb(static_cast<UInt128>(product))} * count, exponent);
  add_term((product >> limb_bits) * count, exponent + limb_bits);
}

void ExactSum::carry_into(unsigned index, int carry) {
  for (; index < band_size; ++index) {
    const Limb before = band_[index];
    band_[index] += static_cast<Limb>(carry);
    if (carry > 0 ? band_[index] != 0 : before != 0) return;
  }
  add_outside_band(carry, (band_first_limb + static_cast<int>(band_size)) * limb_bits);
}

void ExactSum::add_outside_band(Int128 term, int exponent) {
  int limb = exponent >> 6;  // rounds down
  auto shift = static_cast<unsigned>(exponent & (limb_bits - 1));
  while (term != 0) {
    term = add_shifted(outer_limbs_at(limb), term, shift);
    limb += static_cast<int>(term_limbs);
    shift = 0;
  }
}

// Widens the outer band, if need be, to hold a term that starts at `limb`.
Limb* ExactSum::outer_limbs_at(int limb) {
  if (!outer_) {
    outer_ = std::make_unique<OuterBand>();
    outer_->first_limb = limb;
  }
  Vector<Limb>& limbs = outer_->limbs;
  if (limb < outer_->first_limb) {
    limbs.insert(limbs.begin(), static_cast<std::size_t>(outer_->first_limb - limb), zero_limb);
    outer_->first_limb = limb;
  }
  const auto index = static_cast<std::size_t>(limb - outer_->first_limb);
  if (index + term_limbs > limbs.size()) limbs.resize(index + term_limbs, zero_limb);
  return &limbs[index];
}

void ExactSum::add(const ExactSum& other, int sign) {
  if (other.outer_) return add(other.total(), sign);
  auto digits = other.band_;
  const bool subtract = sign < 0;
  const bool negative = remove_offsets(digits) != subtract;
  const bool carries = add_limbs(band_.data(), digits, subtract) != subtract;
  if (carries != negative) carry_into(band_size, negative ? -1 : 1);
}

Exact ExactSum::total() const {
  auto band = band_;
  const bool negative = to_magnitude(band);
  if (!outer_) return {band, band_first_limb, negative};
  Buffer<Limb, Exact::capacity> outer;
  outer.assign(outer_->limbs);
  const bool outer_negative = to_magnitude(outer);
  return Exact(band, band_first_limb, negative) +
         Exact(outer.span(), outer_->first_limb, outer_negative);
}

Exact ExactSum::scaled_covariation(Count n, const ExactSum& products, const ExactSum& a,
                                   const ExactSum& b) {
  auto x = a.band_;
  auto y = b.band_;
  auto xy = products.band_;
  const bool product_negative = to_magnitude(x) != to_magnitude(y);
  if (products.outer_ || a.outer_ || b.outer_ || (x[0] | x[4] | x[5] | y[0] | y[4] | y[5]) != 0) {
    return n * products.total() - a.total() * b.total();
  }
  // Limbs 1 to 3 of two bands multiply to a number that starts one limb below the band.
  std::array<Limb, band_size + 3> left{};
  std::array<Limb, band_size + 3> right{};
  const bool xy_negative = to_magnitude(xy);
  multiply_row<false>(&left[1], xy, static_cast<Limb>(n));
  for (std::size_t i = 0; i < 3; ++i) {
    multiply_row<true>(&right[i], std::array{x[1], x[2], x[3]}, y[i + 1]);
  }
  return difference(left, xy_negative, right, product_negative, band_first_limb - 1);
}

Exact ExactSum::scaled_difference(Count m, const ExactSum& a, Count n, const ExactSum& b) {
  if (a.outer_ || b.outer_) return m * a.total() - n * b.total();
  auto x = a.band_;
  auto y = b.band_;
  const bool x_negative = to_magnitude(x);
  const bool y_negative = to_magnitude(y);
  std::array<Limb, band_size + 1> left;
  std::array<Limb, band_size + 1> right;
  multiply_row<false>(left.data(), x, static_cast<Limb>(m));
  multiply_row<false>(right.data(), y, static_cast<Limb>(n));
  return difference(left, x_negative, right, y_negative, band_first_limb);
}

}  // namespace covary
