// The sweep operator (Goodnight 1979) on a symmetric matrix of cross products, in any precision.
//
// Between swept columns the matrix then holds minus their inverse; from those to another column,
// its coefficients on them; and between the others, what is left of their products.
#pragma once

#include "base/failure.hpp"
#include "numeric/linear/triangle.hpp"

namespace covary {

template <class Real>
class SweptMatrix {
 public:
  explicit SweptMatrix(std::size_t size) : size_(size), elements_(triangle_size(size)) {}

  std::size_t size() const { return size_; }
  Real& operator()(std::size_t i, std::size_t j) { return elements_[triangle_index(i, j)]; }
  const Real& operator()(std::size_t i, std::size_t j) const {
    return elements_[triangle_index(i, j)];
  }

  // Elements are left to be set.
  void resize(std::size_t size) {
    size_ = size;
    if (elements_.size() < triangle_size(size)) elements_.resize(triangle_size(size));
  }

  void sweep(std::size_t pivot, Cancellation& cancellation) {
    const Real inverse = reciprocal((*this)(pivot, pivot));
    column_.resize(size_);
    for (std::size_t i = 0; i < size_; ++i) column_[i] = i == pivot ? Real() : (*this)(i, pivot);
    for (std::size_t i = 0; i < size_; ++i) {
      if (i == pivot) continue;
      cancellation.advance(i * sizeof(Real) * sizeof(Real) / 512);
      const Real factor = column_[i] * inverse;
      Real* const row = &elements_[triangle_size(i)];
      for (std::size_t j = 0; j <= i; ++j) row[j] = row[j] - factor * column_[j];
      (*this)(i, pivot) = factor;
    }
    (*this)(pivot, pivot) = -inverse;
  }

  void unsweep(std::size_t pivot, Cancellation& cancellation) {
    sweep(pivot, cancellation);
    for (std::size_t i = 0; i < size_; ++i) {
      if (i != pivot) (*this)(i, pivot) = -(*this)(i, pivot);
    }
  }

 private:
  static Real reciprocal(const Real& value) {
    if constexpr (std::is_floating_point_v<Real>) {
      return 1 / value;
    } else {
      return value.reciprocal();
    }
  }

  std::size_t size_;
  Vector<Real> elements_;
  Vector<Real> column_;  // the pivot's, as it was
};

}  // namespace covary
