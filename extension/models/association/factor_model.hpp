// Maximum-likelihood factor analysis: correlations = loadings × loadingsᵀ + diagonal uniquenesses.
#pragma once

#include <optional>

#include "base/failure.hpp"
#include "models/association/factors.hpp"
#include "numeric/linear/matrix.hpp"

namespace covary {

// As in R's factanal. The likelihood may rise all the way to 0, which is called a Heywood case.
inline constexpr double min_uniqueness = 0.005;

// A correlation matrix that is not singular.
struct FactorProblem {
  Matrix correlations;
  Vector<double> inflations;  // the diagonal of the inverse
  double log_determinant;
  double n;
};

struct FactorModel {
  Matrix loadings;  // not rotated; it lacks the last factors if nothing is left for them to explain
  Vector<double> uniquenesses;
  std::optional<double> p_value;  // of the test that so many factors are enough
};

// The most that leave the model no more parameters than there are correlations.
Index most_factors(Index columns);

FactorModel fit_factors(const FactorProblem& problem, Index factors, Cancellation& cancellation);

// So that each column of the data loads on few factors.
// The factors come with the largest sum of squares first, and with their signs fixed.
Matrix rotate_factors(Matrix loadings, Rotation rotation, Cancellation& cancellation);

// How many of the leading eigenvalues exceed those of n rows of independent normal columns. There
// are more rows than columns. The draws are seeded, and their cost does not depend on n.
Index suggested_factors(const Matrix& correlations, double n, Cancellation& cancellation);

}  // namespace covary
