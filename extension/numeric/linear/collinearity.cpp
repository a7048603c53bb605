#include "numeric/linear/collinearity.hpp"

#include <cmath>
#include <limits>

namespace covary {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

}  // namespace

bool Collinearity::add(std::size_t column, Cancellation& cancellation) {
  noise_levels_[column] = noise_level(column);
  const bool is_new = matrix_(column, column) > noise_levels_[column];
  roles_[column] = is_new ? Role::swept : Role::repeats_earlier;
  if (is_new) matrix_.sweep(column, cancellation);
  return is_new;
}

// How much of 1 - R² may be just the rounding in the correlations. Large coefficients magnify it.
double Collinearity::noise_level(std::size_t column) const {
  double magnification = 1;
  for (std::size_t i = 0; i < roles_.size(); ++i) {
    if (roles_[i] == Role::swept) magnification += matrix_(column, i) * matrix_(column, i);
  }
  return rounding_of_products * magnification;
}

std::optional<double> Collinearity::vif(std::size_t column) const {
  if (roles_[column] == Role::absent) return std::nullopt;
  if (roles_[column] == Role::repeats_earlier) return infinity;
  const double inflation = -matrix_(column, column);
  for (std::size_t other = 0; other < roles_.size(); ++other) {
    // What the other column would leave unexplained without this one.
    const double contribution = matrix_(column, other) * matrix_(column, other) / inflation;
    if (roles_[other] == Role::repeats_earlier && contribution > noise_levels_[other]) {
      return infinity;
    }
  }
  return std::max(1.0, inflation);
}

// Fox and Monette (1992): the determinant of their correlations, times that of their block of the
// inverse. A determinant is the product of the sweep's pivots.
std::optional<double> Collinearity::joint_vif(const SweptMatrix<double>& correlations,
                                              std::size_t first, std::size_t count,
                                              Cancellation& cancellation) const {
  SweptMatrix<double> own(count);
  SweptMatrix<double> inverse(count);
  for (std::size_t i = 0; i < count; ++i) {
    if (const auto alone = vif(first + i); !alone || *alone == infinity) return alone;
    for (std::size_t j = 0; j <= i; ++j) {
      own(i, j) = correlations(first + i, first + j);
      inverse(i, j) = -matrix_(first + i, first + j);
    }
  }
  double product = 1;
  for (std::size_t i = 0; i < count; ++i) {
    product *= own(i, i) * inverse(i, i);
    own.sweep(i, cancellation);
    inverse.sweep(i, cancellation);
  }
  return std::max(1.0, product);
}

double Collinearity::vif_on_joining(std::size_t column) const {
  const double unexplained = matrix_(column, column);
  if (unexplained > noise_level(column)) return std::max(1.0, 1 / unexplained);
  return infinity;
}

Collinearity::Inflation Collinearity::largest_on_joining(std::size_t column) const {
  const double own = vif_on_joining(column);
  Inflation largest{column, own};
  for (std::size_t i = 0; i < roles_.size() && own < infinity; ++i) {
    if (roles_[i] != Role::swept) continue;
    const double inflation = matrix_(i, column) * matrix_(i, column) * own - matrix_(i, i);
    if (inflation > largest.vif) largest = {i, inflation};
  }
  return largest;
}

std::size_t Collinearity::partner(std::size_t column) const {
  std::size_t best = column;
  for (std::size_t i = 0; i < roles_.size(); ++i) {
    if (roles_[i] != Role::swept) continue;
    if (best == column || std::abs(matrix_(column, i)) > std::abs(matrix_(column, best))) best = i;
  }
  return best;
}

}  // namespace covary
