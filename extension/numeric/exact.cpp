#include "numeric/exact.hpp"

#include <algorithm>
#include <stdexcept>

namespace covary {

Exact::Exact(std::span<const Limb> digits, int first_limb, bool negative) {
  start(first_limb, static_cast<int>(digits.size()), negative);
  std::ranges::copy(digits, limbs_.begin());
  trim();
}

Exact& Exact::operator=(const Exact& other) {
  if (this == &other) return *this;
  start(other.first_limb_, other.size_, other.negative_);
  std::copy_n(other.digits().begin(), size_, limbs_.begin());
  return *this;
}

void Exact::start(int first_limb, int size, bool negative) {
  if (size > capacity) throw std::length_error("an exact number outgrew its room");
  first_limb_ = first_limb;
  skipped_ = 0;
  size_ = size;
  negative_ = negative;
}

void Exact::trim() {
  Limb* const limbs = limbs_.data();
  while (size_ > 0 && limbs[size_ - 1] == 0) --size_;
  if (size_ == 0) return start(0, 0, false);
  while (limbs[skipped_] == 0) ++skipped_;
  first_limb_ += skipped_;
  size_ -= skipped_;
}

// Adds in two's complement, one limb wider than the operands, and takes the sign out again.
Exact Exact::sum(const Exact& a, const Exact& b, bool b_negative) {
  Exact result;
  if (a.is_zero() || b.is_zero()) {  // a zero has no place among the limbs
    result = b.is_zero() ? a : b;
    if (!b.is_zero()) result.negative_ = b_negative;
    return result;
  }
  const int first = std::min(a.first_limb_, b.first_limb_);
  const int end = std::max(a.end_limb(), b.end_limb()) + 1;
  result.start(first, end - first, false);
  const std::span<Limb> digits(result.limbs_.data(), static_cast<std::size_t>(result.size_));
  std::ranges::fill(digits, 0);
  std::ranges::copy(a.digits(), digits.begin() + (a.first_limb_ - first));
  const bool subtract = a.negative_ != b_negative;
  Limb* out = digits.data() + (b.first_limb_ - first);
  bool is_owed = add_limbs(out, b.digits(), subtract);
  for (out += b.size_; is_owed && out != digits.data() + digits.size(); ++out)
    is_owed = subtract ? (*out)-- == 0 : ++*out == 0;
  const bool b_is_larger = digits.back() >> 63 != 0;
  if (b_is_larger) negate_if(true, digits);
  result.negative_ = a.negative_ != b_is_larger;
  result.trim();
  return result;
}

Exact operator*(const Exact& a, const Exact& b) {
  Exact result;
  if (a.is_zero() || b.is_zero()) return result;
  result.start(a.first_limb_ + b.first_limb_, a.size_ + b.size_, a.negative_ != b.negative_);
  const std::span x = a.digits();
  const std::span y = b.digits();
  ProductSum column;
  for (std::size_t place = 0; place < x.size() + y.size(); ++place) {
    const std::size_t end = std::min(place + 1, x.size());
    for (std::size_t i = place - std::min(place, y.size() - 1); i < end; ++i)
      column.add(x[i], y[place - i]);
    result.limbs_[place] = column.take_low();
  }
  result.trim();
  return result;
}

Exact operator*(Count factor, const Exact& a) {
  Exact result;
  result.start(a.first_limb_, a.size_ + 1, a.negative_ != (factor < 0));
  multiply_row<false>(result.limbs_.data(), a.digits(), low_limb(magnitude(factor)));
  result.trim();
  return result;
}

}  // namespace covary
