// Exact cross products of a block of rows, at the speed of a matrix product.
//
// Each value is cut into three whole numbers so short that doubles hold their products, and the
// sums of those over a block, without rounding (Ozaki, Ogita, Oishi and Rump 2012).
#pragma once

#include "columns/terms.hpp"
#include "numeric/linear/panels.hpp"
#include "summaries/cross_products.hpp"

namespace covary {

class SlicedProducts {
 public:
  // No value is missing.
  void add(const TermRows& block, CrossProducts& sums, Cancellation& cancellation);

 private:
  // Clears `fits` for the rows whose value has bits below the last slice.
  void slice(const TermBlock& term, std::size_t index, std::span<bool> fits);
  void add_slices(std::size_t rows, CrossProducts& sums, Cancellation& cancellation);

  Panels slices_;      // three for each term, and then a column of ones
  Vector<int> units_;  // the exponent of each term's first slice
  Vector<double> products_;
};

}  // namespace covary
