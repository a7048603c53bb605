// Exact sums of several number columns and of all their products. The size is k² for k columns.
#pragma once

#include <span>

#include "base/buffer.hpp"
#include "base/failure.hpp"
#include "numeric/exact_sum.hpp"
#include "numeric/linear/triangle.hpp"

namespace covary {

struct CrossProducts {
  // A response and 100 predictors.
  static constexpr std::size_t most_columns = 101;

  std::size_t columns() const { return sums.size(); }
  void set_columns(std::size_t count) {
    sums.resize(count);
    products.resize(triangle_size(count));
  }

  // Sign is 1, or -1 to take the row out.
  template <int Sign>
  void add(std::span<const Dyadic> row) {
    add(row, Sign);
  }

  [[gnu::always_inline]] void add(std::span<const Dyadic> row, Count count) {
    n += count;
    ExactSum* product = products.begin();
    for (std::size_t i = 0; i < row.size(); ++i) {
      const Dyadic value = row[i];
      sums[i].add(value, count);
      for (std::size_t j = 0; j <= i; ++j) product++->add_product(value, row[j], count);
    }
  }

  // A sign of -1 takes out the other's rows, which must all be in this one.
  void merge(const CrossProducts& other, Cancellation& /*cancellation*/, int sign = 1) {
    if (other.n == 0) return;
    if (n == 0) set_columns(other.columns());
    if (columns() != other.columns()) {
      throw InputError("one state has ", columns() - 1, " predictors and another ",
                       other.columns() - 1);
    }
    n += sign * other.n;
    for (std::size_t i = 0; i < sums.size(); ++i) sums[i].add(other.sums[i], sign);
    for (std::size_t i = 0; i < products.size(); ++i) products[i].add(other.products[i], sign);
  }

  // Whether all sums lie from 2^-192 to 2^192, as those of ordinary data do.
  bool is_in_band() const {
    return std::ranges::all_of(sums, &ExactSum::is_in_band) &&
           std::ranges::all_of(products, &ExactSum::is_in_band);
  }

  // n Σ(a - ā)(b - b̄) for columns i and j
  Exact scaled_covariation(std::size_t i, std::size_t j) const {
    return ExactSum::scaled_covariation(n, products[triangle_index(i, j)], sums[i], sums[j]);
  }

  Count n = 0;
  Buffer<ExactSum> sums;
  Buffer<ExactSum> products;  // by triangle_index()
};

}  // namespace covary
