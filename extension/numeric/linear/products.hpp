// Products and powers of matrices that can be interrupted, and take their memory from the host.
#pragma once

#include "numeric/linear/eigenvectors.hpp"
#include "numeric/linear/matrix.hpp"

namespace covary {

template <class Expression>
Matrix evaluated(const Expression& expression) {
  Matrix result(expression.rows(), expression.cols());
  result.view() = expression;
  return result;
}

// A column at a time: Eigen's product of whole matrices would call the C allocator.
template <class Left, class Right>
Matrix product(const Left& left, const Right& right, Cancellation& cancellation) {
  Matrix result(left.rows(), right.cols());
  for (Index j = 0; j < right.cols(); ++j) {
    cancellation.advance(static_cast<std::size_t>(left.size()) / 8);
    result.view().col(j).noalias() += left * right.col(j);
  }
  return result;
}

inline std::span<const double> elements_of(const Matrix& matrix) {
  return {matrix.view().data(), static_cast<std::size_t>(matrix.view().size())};
}

// Of a symmetric matrix, as Eigen's types.
struct Spectrum {
  Spectrum(const Matrix& symmetric, Cancellation& cancellation)
      : values(symmetric.view().rows(), 1),
        vectors(symmetric.view().rows(), symmetric.view().rows()) {
    const Eigensystem system =
        solve_symmetric(elements_of(symmetric), elements_of(values).size(), cancellation);
    std::ranges::copy(system.values, values.view().data());
    std::ranges::copy(system.vectors, vectors.view().data());
  }

  // The matrix must be positive definite.
  Matrix power(double exponent, Cancellation& cancellation) const {
    const Matrix powers = evaluated(values.view().array().pow(exponent).matrix());
    const Matrix scaled = evaluated(vectors.view() * powers.view().col(0).asDiagonal());
    return product(scaled.view(), vectors.view().transpose(), cancellation);
  }

  Matrix values;  // one column, the largest first
  Matrix vectors;
};

}  // namespace covary
