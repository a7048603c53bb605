// Parallel analysis (Horn 1965), at the 95th percentile (Glorfeld 1995).
#include "models/association/factor_model.hpp"

#include <cmath>
#include <random>

#include "numeric/linear/products.hpp"

namespace covary {
namespace {

// The standard fixes the output of its engines, but not of its distributions.
class Draws {
 public:
  // Marsaglia's polar method.
  double normal() {
    while (true) {
      const double x = 2 * uniform() - 1;
      const double y = 2 * uniform() - 1;
      const double squares = x * x + y * y;
      if (squares < 1) return x * std::sqrt(-2 * std::log(squares) / squares);
    }
  }

  // The root of a chi-square, by Marsaglia and Tsang's (2000) method for the gamma distribution.
  double chi(double df) {
    if (df < 2) return std::abs(normal());
    const double d = df / 2 - 1.0 / 3;
    while (true) {
      const double x = normal();
      const double root = 1 + x / std::sqrt(9 * d);
      const double v = root * root * root;
      if (v > 0 && std::log(uniform()) < x * x / 2 + d * (1 - v + std::log(v)))
        return std::sqrt(2 * d * v);
    }
  }

 private:
  // Never 0, ½ or 1.
  double uniform() { return (static_cast<double>(engine_() >> 12) + 0.5) * 0x1p-52; }

  std::mt19937_64 engine_;
};

// Bartlett's decomposition: a Wishart matrix is UᵀU, with chis on U's diagonal and normals above.
Matrix null_correlations(Index size, double n, Draws& draws, Cancellation& cancellation) {
  Matrix triangle(size, size);
  Matrix correlations(size, size);
  auto u = triangle.view();
  for (Index j = 0; j < size; ++j) {
    cancellation.advance(static_cast<std::size_t>(j * (j / 16 + 8)));
    for (Index i = 0; i < j; ++i) u(i, j) = draws.normal();
    u(j, j) = draws.chi(n - 1 - static_cast<double>(j));
    u.col(j).normalize();
    for (Index i = 0; i <= j; ++i) {
      correlations.view()(i, j) = correlations.view()(j, i) =
          u.col(i).head(i + 1).dot(u.col(j).head(i + 1));
    }
  }
  return correlations;
}

}  // namespace

Index suggested_factors(const Matrix& correlations, double n, Cancellation& cancellation) {
  const Index size = correlations.view().rows();
  const auto side = static_cast<std::size_t>(size);
  const Vector<double> observed = eigenvalues_of(elements_of(correlations), side, cancellation);
  // The eigenvalues of a large matrix vary little from draw to draw.
  const int rounds = size <= 100 ? 99 : 19;
  Vector<int> times_matched(side);
  Draws draws;
  for (int round = 0; round < rounds; ++round) {
    const Vector<double> drawn = eigenvalues_of(
        elements_of(null_correlations(size, n, draws, cancellation)), side, cancellation);
    for (std::size_t i = 0; i < side; ++i) times_matched[i] += drawn[i] >= observed[i] ? 1 : 0;
  }
  const auto is_chance = [&](int times) { return 20 * (times + 1) > rounds + 1; };
  return std::ranges::find_if(times_matched, is_chance) - times_matched.begin();
}

}  // namespace covary
