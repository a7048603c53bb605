// Numbers as 64-bit multiples of a power of two, and exact sums of them.
//
// Most values of a column are whole multiples of one such unit, and under 2^63 of them. As integers
// they add up without any shifting.
#pragma once

#include "columns/column.hpp"
#include "summaries/moments.hpp"

namespace covary {

// The exponent of a unit that suits the column's values.
int choose_unit(const Column& column);

// A batch of one column, as multiples of its unit.
struct Multiples {
  Multiples(const Column& column, int unit);

  std::array<std::int64_t, RecordBatch::max_rows> values;
  std::array<std::uint64_t, RecordBatch::max_rows> lost;  // 0 if the value is there, and exact
};

// A sum of products, in two's complement with the lowest limb first.
struct LongSum {
  [[gnu::always_inline]] void add_product(std::int64_t a, std::int64_t b) {
    const Int128 product = Int128{a} * b;
    const auto high = static_cast<std::int64_t>(product >> limb_bits);
    add_three_limbs(limbs, static_cast<Limb>(product), static_cast<Limb>(high),
                    static_cast<Limb>(high >> 63));
  }
  void add(const LongSum& other) {
    add_three_limbs(limbs, other.limbs[0], other.limbs[1], other.limbs[2]);
  }
  void add_to(ExactSum& total, int exponent) const {
    total.add_term(limbs[0], exponent);
    total.add_term(static_cast<Int128>(UInt128{limbs[2]} << limb_bits | limbs[1]),
                   exponent + limb_bits);
  }

  std::array<Limb, 3> limbs{};
};

// Σx and Σx².
struct FixedPowerSums {
  [[gnu::always_inline]] void add(std::int64_t value) {
    sum.value += value;
    squares.add_product(value, value);
  }
  void add(const FixedPowerSums& other) {
    sum.value += other.sum.value;
    squares.add(other.squares);
  }
  void add_to(PowerSums& total, int unit) const {
    total.sum.add_term(sum.value, unit);
    squares.add_to(total.squares, 2 * unit);
  }

  StoredInt128 sum{};
  LongSum squares;
};

}  // namespace covary
