// The list of scalar cdf, sf and quantile functions, and the rules for their arguments.
#pragma once

#include <array>
#include <span>

#include "statistics/report.hpp"
#include "values/cell.hpp"

namespace covary {

struct DistributionFunction {
  static constexpr std::size_t max_arity = 3;
  using Arguments = std::array<double, max_arity>;  // a point or a probability, then any df
  enum class Takes { point, probability };

  // Null if an argument is missing.
  Scalar evaluate(std::span<const Cell> cells) const;

  const char* name;
  int arity;
  Takes takes;
  double (*formula)(const Arguments&);
};

std::span<const DistributionFunction> distribution_functions();

}  // namespace covary
