#include "kernels/model_rows.hpp"

#include <cmath>
#include <numeric>

#include "kernels/design_block.hpp"
#include "numeric/linear/collinearity.hpp"

namespace covary {

SweptMatrix<double> products_with_intercept(const ModelRows& rows, const TermList& terms,
                                            Cancellation& cancellation, std::size_t stride) {
  DesignBlock block(rows, terms, nullptr, cancellation);
  ModelRows::Block roots;
  rows.for_each_block(stride, [&](std::size_t first, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) roots[i] = std::sqrt(rows.weights[first + i]);
    block.load(first, count);
    block.add_products(roots, roots);  // so the extra column is the constant, in the last position
  });
  const SweptMatrix<double> sums = block.take_products();
  SweptMatrix<double> products(terms.size() + 1);
  for (std::size_t i = 0; i < products.size(); ++i) {
    for (std::size_t j = 0; j <= i; ++j) products(i, j) = sums(i + 1, j + 1);
  }
  return products;
}

SweptMatrix<double> centred_products(const ModelRows& rows, const TermList& terms,
                                     Cancellation& cancellation, std::size_t stride) {
  const std::size_t size = terms.size();
  const SweptMatrix<double> sums = products_with_intercept(rows, terms, cancellation, stride);
  SweptMatrix<double> products(size);
  for (std::size_t i = 0; i < size; ++i) {
    const double mean = sums(i, size) / sums(size, size);
    for (std::size_t j = i; j < size; ++j) products(i, j) = sums(i, j) - mean * sums(j, size);
    if (products(i, i) <= rounding_of_products * sums(i, i))
      products(i, i) = 0;  // all of it cancelled
  }
  return products;
}

TermList sweep_independent(SweptMatrix<double>& products, const TermList& places,
                           Cancellation& cancellation) {
  Collinearity collinearity(correlations_of(products));
  TermList swept;
  for (const std::size_t place : places) {
    if (!collinearity.add(place, cancellation)) continue;
    products.sweep(place, cancellation);
    swept.push_back(place);
  }
  return swept;
}

SweptMatrix<double> correlations_of(SweptMatrix<double> products) {
  Vector<double> lengths;
  for (std::size_t i = 0; i < products.size(); ++i) lengths.push_back(std::sqrt(products(i, i)));
  for (std::size_t i = 0; i < products.size(); ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      const double scale = lengths[i] * lengths[j];
      products(i, j) = scale > 0 ? std::clamp(products(i, j) / scale, -1.0, 1.0) : 0;
    }
  }
  return products;
}

}  // namespace covary
