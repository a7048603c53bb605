// Exact sums of one or two number columns and of their products. The size is constant.
#pragma once

#include "base/failure.hpp"
#include "numeric/exact_sum.hpp"
#include "numeric/number.hpp"

namespace covary {

// Σx and Σx².
struct PowerSums {
  [[gnu::always_inline]] void add(Dyadic x, Count count) {
    sum.add(x, count);
    squares.add_product(x, x, count);
  }
  void add(const PowerSums& other, int sign = 1) {
    sum.add(other.sum, sign);
    squares.add(other.squares, sign);
  }

  // n Σ(x - x̄)²
  Exact scaled_variation(Count n) const {
    return ExactSum::scaled_covariation(n, squares, sum, sum);
  }

  ExactSum sum;
  ExactSum squares;
};

// One number column.
struct Univariate {
  [[gnu::always_inline]] void add(Number value, Count count) {
    n += count;
    x.add(value.dyadic(), count);
  }

  Count n = 0;
  PowerSums x;
};

// Two number columns, named by their place among the arguments.
struct Moments {
  [[gnu::always_inline]] void add(Number a, Number b, Count count) {
    const Dyadic first_value = a.dyadic();
    const Dyadic second_value = b.dyadic();
    n += count;
    first.add(first_value, count);
    second.add(second_value, count);
    products.add_product(first_value, second_value, count);
  }

  // A sign of -1 takes out the other's rows, which must all be in this one.
  void merge(const Moments& other, Cancellation& /*cancellation*/, int sign = 1) {
    n += sign * other.n;
    first.add(other.first, sign);
    second.add(other.second, sign);
    products.add(other.products, sign);
  }

  // n Σ(a - ā)(b - b̄)
  Exact scaled_covariation() const {
    return ExactSum::scaled_covariation(n, products, first.sum, second.sum);
  }

  // Σ(a - b)
  Exact sum_of_differences() const { return first.sum.total() - second.sum.total(); }
  // Σ(a - b)²
  Exact squared_differences() const {
    return first.squares.total() + second.squares.total() - 2 * products.total();
  }

  Count n = 0;
  PowerSums first;
  PowerSums second;
  ExactSum products;
};

}  // namespace covary
