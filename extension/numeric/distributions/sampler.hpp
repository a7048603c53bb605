// Reproducible random draws. The standard library's distributions differ between implementations,
// and it has no hypergeometric one.
#pragma once

#include "base/integers.hpp"

namespace covary {

class Sampler {
 public:
  // In [0, 1).
  double draw_uniform() { return static_cast<double>(draw_bits() >> 11) * 0x1p-53; }
  double draw_normal();
  // The number of `marked_count` rows that are among `drawn_count` drawn without replacement from
  // `total_count`. Its cost is bounded: a wide distribution is approximated to its third moment.
  double draw_hypergeometric(double marked_count, double drawn_count, double total_count);

 private:
  // SplitMix64 (Steele, Lea and Flood 2014).
  std::uint64_t draw_bits() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
  }
  double invert_hypergeometric(double marked_count, double drawn_count, double total_count);

  std::uint64_t state_ = 0;
};

}  // namespace covary
