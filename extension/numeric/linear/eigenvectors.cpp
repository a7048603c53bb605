// The symmetric QR algorithm (Golub and Van Loan, Matrix Computations, section 8.3), put together
// from Eigen's reflections and rotations. Eigen's own solver could not be interrupted, and would
// take its memory from the C allocator.
#include "numeric/linear/eigenvectors.hpp"

#include "numeric/linear/matrix.hpp"

#include <Eigen/Householder>
#include <Eigen/Jacobi>
#include <algorithm>
#include <array>
#include <limits>
#include "base/indexes.hpp"

namespace covary {
namespace {

// Keeps the matrix equal to basis * T * basisᵀ, where T is tridiagonal and at last diagonal.
class SymmetricQr {
 public:
  SymmetricQr(Index size, bool wants_vectors, Cancellation& cancellation)
      : size_(size),
        cancellation_(cancellation),
        storage_(size, size + 2),
        basis_(storage_.view().data(), wants_vectors ? size : 0, size),
        diagonal_(storage_.view().col(size).data(), size),
        beside_(storage_.view().col(size + 1).data(), size) {}

  // Reflection k clears column k below the subdiagonal, and its vector is kept in that room.
  void tridiagonalise(std::span<const double> matrix) {
    Matrix room(size_, size_ + 2);
    auto a = room.view().leftCols(size_);
    auto scales = room.view().col(size_);
    std::ranges::copy(matrix, a.data());
    for (Index k = 0, rest = size_ - 1; rest > 0; ++k, --rest) {
      advance(rest * rest);
      auto v = a.col(k).tail(rest);
      auto w = room.view().col(size_ + 1).tail(rest);
      auto corner = a.bottomRightCorner(rest, rest);  // only its lower triangle is kept up
      v.makeHouseholderInPlace(scales[k], beside_[k]);
      v[0] = 1;
      w.setZero();
      for (Index j = 0, below = rest - 1; j < rest; ++j, --below) {
        w[j] += corner.col(j).tail(below + 1).dot(v.tail(below + 1));
        w.tail(below) += v[j] * corner.col(j).tail(below);
      }
      w = scales[k] * (w - scales[k] / 2 * w.dot(v) * v);
      corner.selfadjointView<Eigen::Lower>().rankUpdate(v, w, -1);
    }
    diagonal_ = a.diagonal();
    if (basis_.rows() == 0) return;
    basis_.setIdentity();
    for (Index k = size_ - 2, rest = 1; k >= 0; --k, ++rest) {
      advance(rest * rest);
      const auto v = a.col(k).tail(rest);
      for (Index j = k + 1; j < size_; ++j) {
        auto column = basis_.col(j).tail(rest);
        column -= scales[k] * v.dot(column) * v;
      }
    }
  }

  void diagonalise() {
    const double negligible = std::numeric_limits<double>::epsilon() *
                              (diagonal_.cwiseAbs() + beside_.cwiseAbs()).maxCoeff();
    Index steps_left = 30 * size_;  // two or three for each eigenvalue is usual
    for (Index last = size_ - 1; last > 0;) {
      Index first = last;
      while (first > 0 && std::abs(beside_[first - 1]) > negligible) --first;
      if (first == last) {
        --last;
      } else {
        if (--steps_left < 0) throw InputError("the eigenvalues did not converge");
        qr_step(first, last);
      }
    }
  }

  Eigensystem sorted() const {
    Vector<Index> order = indexes_below<Index>(static_cast<std::size_t>(size_));
    std::ranges::sort(order, [&](Index a, Index b) {
      return std::pair(-diagonal_[a], a) < std::pair(-diagonal_[b], b);
    });
    Eigensystem result;
    result.vectors.reserve(static_cast<std::size_t>(basis_.size()));
    for (const Index i : order) {
      result.values.push_back(diagonal_[i]);
      const double* const vector = basis_.col(i).data();
      result.vectors.insert(result.vectors.end(), vector, vector + basis_.rows());
    }
    return result;
  }

 private:
  void advance(Index elements) { cancellation_.advance(static_cast<std::size_t>(elements) / 4); }

  // Wilkinson's shift: the eigenvalue of the last 2×2 block that is nearer to its last element.
  double shift_at(Index last) const {
    const double half_gap = (diagonal_[last - 1] - diagonal_[last]) / 2;
    const double squared = beside_[last - 1] * beside_[last - 1];
    return diagonal_[last] -
           squared / (half_gap + std::copysign(std::sqrt(half_gap * half_gap + squared), half_gap));
  }

  // The first rotation makes a bulge outside the band, and each later one moves it down a row.
  void qr_step(Index first, Index last) {
    advance((last - first) * (basis_.rows() + 32));
    double above = diagonal_[first] - shift_at(last);
    double bulge = beside_[first];
    for (Index k = first; k < last; ++k) {
      Eigen::JacobiRotation<double> rotation;
      double length = 0;
      rotation.makeGivens(above, bulge, &length);
      if (k > first) beside_[k - 1] = length;
      Eigen::Matrix2d block{{diagonal_[k], beside_[k]}, {beside_[k], diagonal_[k + 1]}};
      block.applyOnTheLeft(0, 1, rotation.transpose());
      block.applyOnTheRight(0, 1, rotation);
      diagonal_.segment<2>(k) = block.diagonal();
      above = beside_[k] = block(1, 0);
      if (k + 1 < last) {
        bulge = -rotation.s() * beside_[k + 1];
        beside_[k + 1] *= rotation.c();
      }
      basis_.applyOnTheRight(k, k + 1, rotation);
    }
  }

  Index size_;
  Cancellation& cancellation_;
  Matrix storage_;
  Eigen::Map<Eigen::MatrixXd> basis_;
  Eigen::Map<Eigen::VectorXd> diagonal_;
  Eigen::Map<Eigen::VectorXd> beside_;  // element k joins k and k + 1
};

Eigensystem solve(std::span<const double> matrix, std::size_t side, bool wants_vectors,
                  Cancellation& cancellation) {
  if (side == 0) return {};
  SymmetricQr solver(static_cast<Index>(side), wants_vectors, cancellation);
  solver.tridiagonalise(matrix);
  solver.diagonalise();
  return solver.sorted();
}

}  // namespace

Eigensystem solve_symmetric(std::span<const double> matrix, std::size_t side,
                            Cancellation& cancellation) {
  return solve(matrix, side, true, cancellation);
}

Vector<double> eigenvalues_of(std::span<const double> matrix, std::size_t side,
                              Cancellation& cancellation) {
  return solve(matrix, side, false, cancellation).values;
}

void fix_sign(std::span<double> weights) {
  double largest = 0;
  for (const double weight : weights) largest = std::max(largest, std::abs(weight));
  const double leader =
      *std::ranges::find_if(weights, [=](double w) { return std::abs(w) >= largest * (1 - 1e-9); });
  for (double& weight : weights) weight = (leader < 0 ? -weight : weight) + 0.0;
}

}  // namespace covary
