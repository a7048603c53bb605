// Seeded values of the kinds that break statistics software.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <random>

#include "support/database.hpp"

namespace testing {

class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  std::uint64_t bits() { return engine_(); }
  int below(int limit) { return static_cast<int>(bits() % static_cast<std::uint64_t>(limit)); }
  bool one_in(int chances) { return below(chances) == 0; }
  double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }
  // Close enough to normal, and the same with every standard library.
  double bell() {
    double sum = 0;
    for (int i = 0; i < 3; ++i) sum += uniform();
    return 2 * sum - 3;
  }

  static constexpr int number_styles = 13;

  Value number(int style) {
    const auto any_integer = static_cast<std::int64_t>(bits());
    switch (style) {
      case 0:
        return bell();
      case 1:
        return below(4);
      case 2:
        return 1e15 + std::round(8 * bell()) / 8;
      case 3:
        return 1e200 * bell();
      case 4:
        return 1e-200 * bell();
      case 5:
        return std::numeric_limits<double>::denorm_min() * (below(200) - 100);
      case 6:
        return any_integer;
      case 7:
        return (std::int64_t{1} << 62) + below(3000);
      case 8:
        return scaled_bell(below(2090) - 1070);
      case 9:
        return std::numeric_limits<double>::max() * (2 * uniform() - 1);
      case 10:
        return scaled_bell(below(220) - 110);  // around the edges of the inline band
      case 11:
        return extreme();
      default:
        return number(below(number_styles - 1));
    }
  }

  // Labels of every type and length. Label 0 has two spellings.
  Value label(int levels) {
    const int level = below(levels);
    if (level == 0) return one_in(2) ? Value(1) : Value(1.0);
    if (level == 1) return "1";
    if (level == 2) return Blob{'1'};
    if (level % 5 == 3) return level + 0.5;
    return std::string(static_cast<std::size_t>(level * 7 % 23), 'x') + std::to_string(level);
  }

 private:
  // Compilers differ in the order in which they evaluate arguments.
  double scaled_bell(int exponent) { return std::ldexp(bell(), exponent); }

  Value extreme() {
    using Limits = std::numeric_limits<std::int64_t>;
    const Row values{Limits::min(),
                     Limits::min() + 1,
                     Limits::max(),
                     0x1p63,
                     -0x1p63,
                     0x1p53,
                     (std::int64_t{1} << 53) + 1,
                     -(std::int64_t{1} << 53) - 1,
                     0,
                     -0.0,
                     0.5};
    return values[bits() % values.size()];
  }

  std::mt19937_64 engine_;
};

}  // namespace testing
