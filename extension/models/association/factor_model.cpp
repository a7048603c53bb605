// Given the uniquenesses Ψ, the best loadings come from the eigenvalues λ and eigenvectors ω of
// Ψ^-½ R Ψ^-½ (Lawley and Maxwell 1971, chapter 4). That leaves a function of log Ψ alone, which
// Newton's method minimises (Jennrich and Robinson 1969; Clarke 1970).
#include "models/association/factor_model.hpp"

#include <cmath>
#include <random>
#include <utility>

#include "numeric/distributions/tails.hpp"
#include "numeric/linear/products.hpp"

namespace covary {
namespace {

Index degrees_of_freedom(Index columns, Index factors) {
  return ((columns - factors) * (columns - factors) - columns - factors) / 2;
}

Matrix rescaled(const Matrix& correlations, const Matrix& logs) {
  const Matrix scales = evaluated((-logs.view() / 2).array().exp().matrix());
  const auto scale = scales.view().col(0);
  return evaluated(scale.asDiagonal() * correlations.view() * scale.asDiagonal());
}

double dot(const Matrix& a, const Matrix& b) { return a.view().col(0).dot(b.view().col(0)); }

// The discrepancy is the sum of λ - log λ - 1 over the eigenvalues that no factor takes. Here it
// is worked out from the others, since the smallest have few correct digits.
struct Point {
  Point(const FactorProblem& problem, Index factors, Matrix log_uniquenesses,
        Cancellation& cancellation)
      : logs(std::move(log_uniquenesses)),
        spectrum(rescaled(problem.correlations, logs), cancellation),
        gradient(evaluated((1 - (-logs.view()).array().exp()).matrix())),
        discrepancy((logs.view() - gradient.view()).sum() - problem.log_determinant) {
    for (; taken < factors && value(taken) > 1 + 1e-9; ++taken) {
      discrepancy -= value(taken) - std::log(value(taken)) - 1;
      gradient.view() += (value(taken) - 1) * spectrum.vectors.view().col(taken).cwiseAbs2();
    }
  }

  double value(Index i) const { return spectrum.values.view()(i, 0); }

  Matrix logs;
  Spectrum spectrum;
  Matrix gradient;
  double discrepancy;
  Index taken = 0;
};

// With m over the eigenvalues left and n over those taken, element (i, j) is
//   Σ λm ωim ωjm × Σ ωim ωjm  +  ΣΣ (λm - 1)(λm + λn) / (λm - λn) ωim ωjm ωin ωjn.
// The second part would take too long to form, so it is only ever applied to a vector.
class Hessian {
 public:
  Hessian(const FactorProblem& problem, const Point& point, Cancellation& cancellation)
      : point_(point),
        cancellation_(cancellation),
        first_part_(rescaled(problem.correlations, point.logs)) {
    const Index size = first_part_.view().rows();
    const Matrix weighted =
        evaluated(taken() * point.spectrum.values.view().col(0).head(point.taken).asDiagonal());
    first_part_.view() -= product(weighted.view(), taken().transpose(), cancellation).view();
    const Matrix projection = product(taken(), taken().transpose(), cancellation);
    first_part_.view().array() *=
        (Eigen::MatrixXd::Identity(size, size) - projection.view()).array();
  }

  Matrix times(const Matrix& vector) const {
    const auto left = point_.spectrum.vectors.view().rightCols(taken().rows() - point_.taken);
    const Matrix weighted = evaluated(vector.view().col(0).asDiagonal() * taken());
    Matrix mixed = product(left.transpose(), weighted.view(), cancellation_);
    for (Index n = 0; n < point_.taken; ++n) {
      for (Index m = 0; m < left.cols(); ++m) {
        const double small = point_.value(point_.taken + m);
        const double large = point_.value(n);
        mixed.view()(m, n) *= (1 - small) * (small + large) / std::max(large - small, 1e-9);
      }
    }
    Matrix result = product(first_part_.view(), vector.view(), cancellation_);
    result.view() +=
        product(left, mixed.view(), cancellation_).view().cwiseProduct(taken()).rowwise().sum();
    return result;
  }

 private:
  Eigen::Map<const Eigen::MatrixXd> taken() const {
    const auto vectors = point_.spectrum.vectors.view();
    return {vectors.data(), vectors.rows(), point_.taken};
  }

  const Point& point_;
  Cancellation& cancellation_;
  Matrix first_part_;
};

// Conjugate gradients on the free coordinates, cut short where the curvature is negative or the
// step reaches `radius` in some coordinate (Steihaug 1983).
Matrix newton_step(const Hessian& hessian, Matrix residual, const Matrix& is_free, double radius) {
  const Index size = residual.view().rows();
  Matrix step(size, 1);
  Matrix direction = residual;
  double squares = dot(residual, residual);
  const double enough = squares * std::min(0.01, std::sqrt(squares));
  for (Index round = 0; round < 2 * size && squares > enough; ++round) {
    const Matrix bent = evaluated(hessian.times(direction).view().cwiseProduct(is_free.view()));
    const double curvature = dot(direction, bent);
    const auto along = direction.view().array();
    const double room = ((radius - step.view().array() * along.sign()) / along.abs()).minCoeff();
    if (curvature * room <= squares) return evaluated(step.view() + room * direction.view());
    step.view() += squares / curvature * direction.view();
    residual.view() -= squares / curvature * bent.view();
    const double before = std::exchange(squares, dot(residual, residual));
    direction.view() = residual.view() + squares / before * direction.view();
  }
  return step;
}

// A projected Newton method (Bertsekas 1982). None if it does not converge.
std::optional<Point> minimise(const FactorProblem& problem, Index factors, const Matrix& start,
                              Cancellation& cancellation) {
  const double floor = std::log(min_uniqueness);
  const auto point_at = [&](const auto& logs) {
    return Point(problem, factors, evaluated(logs.cwiseMax(floor).cwiseMin(0.0)), cancellation);
  };
  Point point = point_at(start.view());
  double radius = 0.5;
  for (int round = 0; round < 300; ++round) {
    const auto logs = point.logs.view().array();
    const auto gradient = point.gradient.view().array();
    if (gradient.min(logs - floor).abs().maxCoeff() < 1e-8) return point;
    const Matrix is_free = evaluated((logs > floor + 1e-4 || gradient < 0).cast<double>().matrix());
    Matrix step = newton_step(Hessian(problem, point, cancellation),
                              evaluated(-point.gradient.view().cwiseProduct(is_free.view())),
                              is_free, radius);
    step.view().array() -= 1 - is_free.view().array();
    const double rounding = 1e-14 * point.spectrum.values.view().sum();
    for (double length = 1;; length /= 2) {
      if (length < 1e-9) return std::nullopt;
      Point next = point_at(point.logs.view() + length * step.view());
      if (!(next.discrepancy <= point.discrepancy + rounding)) continue;
      radius = std::clamp(2 * length * radius, 0.01, 1.0);
      point = std::move(next);
      break;
    }
  }
  return std::nullopt;
}

// There are often other minima in a Heywood case, or if the last factor barely beats the next.
bool is_in_doubt(const Point& point, Index factors) {
  return point.logs.view().minCoeff() < std::log(min_uniqueness) + 1e-6 ||
         point.value(factors - 1) - 1 < 3 * (point.value(factors) - 1);
}

std::optional<Point> best_of_starts(const FactorProblem& problem, Index factors,
                                    const Matrix& first, Cancellation& cancellation) {
  std::optional<Point> best = minimise(problem, factors, first, cancellation);
  if (first.view().rows() > 100 || (best && !is_in_doubt(*best, factors))) return best;
  std::minstd_rand engine;
  for (int round = 0; round < 10; ++round) {
    Matrix start = first;
    for (double& log : start.view().col(0))
      log += std::log(static_cast<double>(engine() % 1000 + 1) / 1000);
    std::optional<Point> rival = minimise(problem, factors, start, cancellation);
    if (rival && (!best || rival->discrepancy < best->discrepancy - 1e-8)) best = std::move(rival);
  }
  return best;
}

}  // namespace

Index most_factors(Index columns) {
  Index factors = 0;
  while (factors + 1 < columns &&
         (columns - factors - 1) * (columns - factors - 1) >= columns + factors + 1)
    ++factors;
  return factors;
}

FactorModel fit_factors(const FactorProblem& problem, Index factors, Cancellation& cancellation) {
  const Index columns = problem.correlations.view().rows();
  const auto p = static_cast<double>(columns);
  const auto k = static_cast<double>(factors);
  // Jöreskog's (1967) start.
  const Eigen::Map<const Eigen::ArrayXd> inflations(problem.inflations.data(), columns);
  const Matrix start = evaluated(((1 - k / (2 * p)) / inflations).log().matrix());
  const std::optional<Point> best = best_of_starts(problem, factors, start, cancellation);
  if (!best) throw UndefinedResultError("the fit did not converge; try a smaller count");

  FactorModel model{evaluated(best->spectrum.vectors.view().leftCols(best->taken)), {}, {}};
  for (Index j = 0; j < best->taken; ++j)
    model.loadings.view().col(j) *= std::sqrt(best->value(j) - 1);
  for (Index i = 0; i < columns; ++i) {
    const double uniqueness = std::exp(best->logs.view()(i, 0));
    model.uniquenesses.push_back(uniqueness < min_uniqueness * (1 + 1e-6) ? min_uniqueness
                                                                          : uniqueness);
    model.loadings.view().row(i) *= std::sqrt(uniqueness);
  }
  if (const Index df = degrees_of_freedom(columns, factors); df > 0) {
    // The likelihood ratio, with Bartlett's (1950) correction.
    const double statistic = (problem.n - 1 - (2 * p + 5) / 6 - 2 * k / 3) * best->discrepancy;
    model.p_value = chi_square_tail(std::max(0.0, statistic), static_cast<double>(df)).p;
  }
  return model;
}

}  // namespace covary
