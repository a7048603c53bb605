#include "models/association/factor_model.hpp"

#include <cmath>
#include <complex>
#include <utility>

#include "numeric/linear/products.hpp"

#include <Eigen/Jacobi>

namespace covary {
namespace {

Spectrum spectrum_of_squares(const Matrix& matrix, Cancellation& cancellation) {
  return {product(matrix.view().transpose(), matrix.view(), cancellation), cancellation};
}

// What varimax makes largest (Kaiser 1958): the variance of each factor's squared loadings.
double simplicity(const Matrix& loadings) {
  const auto squares = loadings.view().array().square();
  return squares.square().sum() -
         squares.colwise().sum().square().sum() / static_cast<double>(squares.rows());
}

// Turns all factors at once, to the rotation nearest the criterion's gradient (Horst 1965). It
// stops by the rule of R's varimax, so that the loadings are the same.
Matrix turn_together(const Matrix& loadings, Cancellation& cancellation) {
  Matrix turned = loadings;
  double before = 0;
  for (int round = 0; round < 1000; ++round) {
    Matrix slopes = turned;
    for (Eigen::Index i = 0; i < slopes.view().cols(); ++i) {
      auto column = slopes.view().col(i);
      const double mean_square = column.cwiseAbs2().mean();
      column.array() *= column.array().square() - mean_square;
    }
    const Matrix gradient = product(loadings.view().transpose(), slopes.view(), cancellation);
    const Spectrum squares = spectrum_of_squares(gradient, cancellation);
    const auto values = squares.values.view();
    if (values.minCoeff() <= 1e-10 * values.maxCoeff()) break;
    const Matrix rotation =
        product(gradient.view(), squares.power(-0.5, cancellation).view(), cancellation);
    turned = product(loadings.view(), rotation.view(), cancellation);
    const double now = values.cwiseSqrt().sum();
    if (now < std::exchange(before, now) * (1 + 1e-5)) break;
  }
  return turned;
}

// Turns each pair of factors by its best angle (Kaiser 1958).
void turn_pairs(Matrix& loadings, Cancellation& cancellation) {
  auto z = loadings.view();
  for (Index a = 0; a < z.cols(); ++a) {
    for (Index b = 0; b < a; ++b) {
      cancellation.advance(static_cast<std::size_t>(z.rows()));
      std::complex<double> squares;
      std::complex<double> fourths;
      for (Index i = 0; i < z.rows(); ++i) {
        const std::complex<double> point(z(i, a), z(i, b));
        squares += point * point;
        fourths += (point * point) * (point * point);
      }
      const double angle =
          std::arg(fourths - squares * squares / static_cast<double>(z.rows())) / 4;
      z.applyOnTheRight(a, b, Eigen::JacobiRotation<double>(std::cos(angle), -std::sin(angle)));
    }
  }
}

Matrix varimax(const Matrix& loadings, Cancellation& cancellation) {
  // Kaiser's normalisation, except of rows that are only rounding.
  const Matrix lengths = evaluated(loadings.view().rowwise().norm().cwiseMax(1e-8));
  const auto length = lengths.view().col(0);
  const Matrix together =
      turn_together(evaluated(length.cwiseInverse().asDiagonal() * loadings.view()), cancellation);
  // Between two equal groups of columns, turning together swings to and fro, and stops anywhere.
  Matrix paired = together;
  for (int round = 0; round < 100; ++round) {
    const double before = simplicity(paired);
    turn_pairs(paired, cancellation);
    if (simplicity(paired) <= before * (1 + 1e-9)) break;
  }
  const bool has_stalled = simplicity(paired) > 1.01 * simplicity(together);
  return evaluated(length.asDiagonal() * (has_stalled ? paired : together).view());
}

// Hendrickson and White (1964): the least-squares fit to the signed fourth powers of the varimax
// loadings, scaled so that the factors have variance 1.
Matrix promax(const Matrix& loadings, Cancellation& cancellation) {
  const auto x = loadings.view();
  Matrix target = evaluated((x.array() * x.array().abs().cube()).matrix());
  for (Eigen::Index i = 0; i < x.cols(); ++i) target.view().col(i).normalize();
  Matrix fit = product(spectrum_of_squares(loadings, cancellation).power(-1, cancellation).view(),
                       product(x.transpose(), target.view(), cancellation).view(), cancellation);
  const Matrix covariances = spectrum_of_squares(fit, cancellation).power(-1, cancellation);
  for (Index j = 0; j < x.cols(); ++j) fit.view().col(j) *= std::sqrt(covariances.view()(j, j));
  if (!fit.view().allFinite())
    throw UndefinedResultError("promax merges two factors; try a smaller count");
  return product(x, fit.view(), cancellation);
}

}  // namespace

Matrix rotate_factors(Matrix loadings, Rotation rotation, Cancellation& cancellation) {
  if (loadings.view().cols() > 1 && rotation != Rotation::none) {
    loadings = varimax(loadings, cancellation);
    if (rotation == Rotation::promax) loadings = promax(loadings, cancellation);
  }
  auto z = loadings.view();
  for (Index j = 0; j < z.cols(); ++j) {
    cancellation.advance(static_cast<std::size_t>(z.size()) / 8);
    Index largest = 0;
    z.rightCols(z.cols() - j).colwise().squaredNorm().maxCoeff(&largest);
    z.col(j).swap(z.col(j + largest));
    fix_sign({z.col(j).data(), static_cast<std::size_t>(z.rows())});
  }
  return loadings;
}

}  // namespace covary
