// Exact sums and wide floats, against rational arithmetic.
#include "numeric/exact_sum.hpp"
#include "numeric/linear/eigenvectors.hpp"
#include "numeric/long_float.hpp"
#include "support/random.hpp"
#include "support/rational.hpp"

namespace covary {
namespace {

using testing::Integer;
using testing::Rational;

Rational scaled(const Integer& value, int exponent) {
  return exponent >= 0 ? Rational(value << exponent) : Rational(value, Integer(1) << -exponent);
}

Rational value_of(const Exact& number) {
  Integer size = 0;
  for (std::size_t i = number.digits().size(); i-- > 0;) {
    size = (size << limb_bits) + number.digits()[i];
  }
  return scaled(size, limb_bits * number.first_limb()) * (number.is_negative() ? -1 : 1);
}

Rational value_of(WideFloat number) {
  return scaled(number.mantissa(), number.exponent()) * (number.is_negative() ? -1 : 1);
}

// Runs of zeros and ones make the longest carries, and the shortest top limbs.
Exact any_exact(testing::Random& random, int most_limbs) {
  std::vector<Limb> digits(1 + static_cast<std::size_t>(random.below(most_limbs)));
  for (Limb& digit : digits) {
    digit = std::array{Limb{0}, Limb{1}, ~Limb{0}, random.bits()}.at(random.bits() % 4);
  }
  const int first_limb = random.below(16) - 8;
  return {digits, first_limb, random.one_in(2)};
}

}  // namespace

TEST_SUITE_BEGIN("unit");

TEST_CASE("exact sums carry through every limb, inside the inline band and out") {
  testing::Random random(1);
  for (int trial = 0; trial < 300; ++trial) {
    const int lowest = random.below(500) - 300;
    const int spread = 1 + random.below(200);
    std::array<ExactSum, 3> sums;
    std::array<Rational, 3> expected;
    for (int term = 0; term < 60; ++term) {
      // Terms of the largest size carry most often.
      const auto mantissa = [&] {
        return static_cast<std::int64_t>(random.one_in(2) ? Limb{1} << 63 : random.bits());
      };
      const Dyadic a{mantissa(), lowest + random.below(spread)};
      const Dyadic b{trial % 2 == 0 ? mantissa() : random.below(5), 0};
      const Count count =
          random.one_in(3) ? static_cast<Count>(random.bits()) >> 11 : random.below(3) - 1;
      const auto which = static_cast<std::size_t>(term % 3);
      sums.at(which).add_product(a, b, count);
      expected.at(which) += scaled(Integer(a.mantissa) * b.mantissa * count, a.exponent);
    }
    CHECK(value_of(sums[0].total()) == expected[0]);
    CHECK(value_of(ExactSum::scaled_covariation(max_count, sums[0], sums[1], sums[2])) ==
          expected[0] * max_count - expected[1] * expected[2]);
    CHECK(value_of(ExactSum::scaled_difference(max_count, sums[0], 3, sums[1])) ==
          expected[0] * max_count - expected[1] * 3);
    sums[0].add(sums[1]);
    CHECK(value_of(sums[0].total()) == expected[0] + expected[1]);
  }
}

TEST_CASE("exact numbers add and multiply at any length and distance") {
  testing::Random random(4);
  for (int trial = 0; trial < 1000; ++trial) {
    const Exact a = any_exact(random, 20);
    const Exact b = any_exact(random, trial % 2 == 0 ? 20 : 2);
    CHECK(value_of(a + b) == value_of(a) + value_of(b));
    CHECK(value_of(a - b) == value_of(a) - value_of(b));
    CHECK(value_of(a * b) == value_of(a) * value_of(b));
    ExactSum sum;
    Rational expected = 0;
    for (int term = 0; term < 6; ++term) {
      const int sign = random.one_in(2) ? 1 : -1;
      sum.add(term % 2 == 0 ? a : b, sign);
      expected += sign * value_of(term % 2 == 0 ? a : b);
    }
    CHECK(value_of(sum.total()) == expected);
  }
}

TEST_CASE("each operation on wide floats errs by under 2^-61") {
  testing::Random random(2);
  const auto any = [&] {
    return WideFloat(random.bits() >> random.below(64) | 1, random.below(140) - 70,
                     random.one_in(2));
  };
  const auto is_close = [](const Rational& actual, const Rational& expected) {
    return abs(actual - expected) <= abs(expected) * scaled(1, -61);
  };
  for (int trial = 0; trial < 2000; ++trial) {
    const WideFloat a = any();
    const WideFloat b = any();
    CHECK(is_close(value_of(a * b), value_of(a) * value_of(b)));
    CHECK(is_close(value_of(a / b), value_of(a) / value_of(b)));
    CHECK(is_close(value_of(a + b), value_of(a) + value_of(b)));
    CHECK(is_close((value_of(sqrt(a)) + abs(value_of(a)) / value_of(sqrt(a))) / 2,
                   value_of(sqrt(a))));
    CHECK((a < b) == (value_of(a) < value_of(b)));
  }
}

TEST_CASE("long floats lose only a few of their bits") {
  using Real = LongFloat<11>;
  testing::Random random(3);
  // Each subtraction takes off the leading bits exactly.
  const auto value_of_long = [](Real rest) {
    Rational sum = 0;
    while (!rest.is_zero()) {
      ExactSum leading;
      leading.add(rest.rounded());
      sum += value_of(leading.total());
      rest = rest - Real(leading.total());
    }
    return sum;
  };
  const Rational error = scaled(1, 10 - Real::bits);
  for (int trial = 0; trial < 300; ++trial) {
    const Exact a = any_exact(random, 11);
    const Exact b = any_exact(random, 11);
    const Rational x = value_of(a);
    const Rational y = value_of(b);
    REQUIRE(value_of_long(Real(a)) == x);
    CHECK(abs(value_of_long(Real(a) * Real(b)) - x * y) <= abs(x * y) * error);
    CHECK(abs(value_of_long(Real(a) + Real(b)) - x - y) <= (abs(x) + abs(y)) * error);
    CHECK(abs(value_of_long(Real(a) - Real(b)) - x + y) <= (abs(x) + abs(y)) * error);
    if (x != 0) CHECK(abs(value_of_long(Real(a).reciprocal()) * x - 1) <= error);
  }
}

TEST_CASE("the eigenvalue solver asks often whether to stop") {
  constexpr std::size_t side = 200;
  testing::Random random(9);
  Vector<double> matrix(side * side);
  for (std::size_t i = 0; i < side; ++i) {
    for (std::size_t j = 0; j <= i; ++j)
      matrix[i * side + j] = matrix[j * side + i] = random.bell();
  }
  int questions_left = 8;
  Cancellation cancellation([](void* left) { return --*static_cast<int*>(left) == 0; },
                            &questions_left);
  CHECK_THROWS_AS(solve_symmetric(matrix, side, cancellation), Interrupted);
}

TEST_SUITE_END();

}  // namespace covary
