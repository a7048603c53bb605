// Variance inflation factors: 1 / (1 - R²) of each column, fitted on an intercept and the others.
#pragma once

#include <optional>

#include "numeric/linear/sweep.hpp"

namespace covary {

// The one rule for collinearity in doubles: what is left of a sum of squares is rounding if it is
// under this share of the whole, times 1 + the squares of the standardised coefficients that took
// the rest. statistics/least_squares.cpp has the rule for exact sums.
inline constexpr double rounding_of_products = 1e-13;

// Columns join one at a time.
class Collinearity {
 public:
  explicit Collinearity(SweptMatrix<double> correlations)
      : matrix_(std::move(correlations)), roles_(matrix_.size()), noise_levels_(matrix_.size()) {}

  // Returns whether it is more than a repeat of those that have joined.
  bool add(std::size_t column, Cancellation& cancellation);
  // Whether `part`, which has joined, is needed to explain a column that repeats others.
  bool is_part_of(std::size_t part, std::size_t column) const {
    return roles_[part] == Role::swept &&
           matrix_(column, part) * matrix_(column, part) > noise_levels_[column];
  }
  const SweptMatrix<double>& swept() const { return matrix_; }

  // Among those that have joined; infinite for exact collinearity. None for any other column.
  std::optional<double> vif(std::size_t column) const;

  // The same for `count` columns from `first` together, given the correlations as they were.
  std::optional<double> joint_vif(const SweptMatrix<double>& correlations, std::size_t first,
                                  std::size_t count, Cancellation& cancellation) const;

  struct Inflation {
    std::size_t column;
    double vif;
  };
  // If this column were to join: its own VIF, and the largest of all.
  double vif_on_joining(std::size_t column) const;
  Inflation largest_on_joining(std::size_t column) const;
  // The one that has joined with the most weight in explaining it.
  std::size_t partner(std::size_t column) const;

 private:
  enum class Role { absent, swept, repeats_earlier };

  double noise_level(std::size_t column) const;

  SweptMatrix<double> matrix_;
  Vector<Role> roles_;
  Vector<double> noise_levels_;  // as each column joined
};

}  // namespace covary
