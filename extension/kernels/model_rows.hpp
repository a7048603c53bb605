// The rows of a model, as terms that are worked out a block at a time and never stored.
#pragma once

#include <functional>
#include <span>

#include "columns/weights.hpp"
#include "numeric/linear/panels.hpp"
#include "numeric/linear/sweep.hpp"

namespace covary {

using TermList = Vector<std::size_t>;

struct ModelRows {
  using Block = std::array<double, Panels::max_rows>;

  // Calls visit(first row, rows) for one block in every `stride`.
  template <class Visitor>
  void for_each_block(std::size_t stride, Visitor visit) const {
    for (std::size_t first = 0; first < size; first += stride * Panels::max_rows) {
      visit(first, std::min(Panels::max_rows, size - first));
    }
  }
  // For a first look at some 30,000 rows. It is 1 where that would save little.
  std::size_t sample_stride() const { return size < 120'000 ? 1 : size / 30'000 | 1; }

  std::uint64_t count_observations() const { return weights.count_observations(size); }

  std::size_t size;
  // Terms should be about centred, and about 1 in size.
  std::function<void(std::size_t term, std::size_t first_row, std::span<double> values)> fill;
  const Weights& weights;
  std::span<const Id> events = {};  // 1 or 0, for a logistic fit
  // By term: its sparse effect, of whose terms at most one is not 0 in a row. Others are dense.
  std::span<const std::optional<std::size_t>> effects = {};
  // Gives each row's term and its value. A row without one has effects.size(), and 0.
  std::function<void(std::size_t effect, std::size_t first_row, std::span<Id> terms,
                     std::span<double> values)>
      fill_effect = {};
};

// Weighted sums of squares and products of the terms, and last of the constant 1.
SweptMatrix<double> products_with_intercept(const ModelRows& rows, const TermList& terms,
                                            Cancellation& cancellation, std::size_t stride = 1);

// The same about the means, and without the constant.
SweptMatrix<double> centred_products(const ModelRows& rows, const TermList& terms,
                                     Cancellation& cancellation, std::size_t stride = 1);

// Sweeps the places that repeat no earlier ones, and returns them.
TermList sweep_independent(SweptMatrix<double>& products, const TermList& places,
                           Cancellation& cancellation);

// Products, scaled. A constant term has 0 throughout.
SweptMatrix<double> correlations_of(SweptMatrix<double> products);

}  // namespace covary
