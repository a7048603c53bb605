// Finds the subsets of predictors that fit best by least squares, for each size.
#pragma once

#include <functional>

#include "numeric/linear/sweep.hpp"

namespace covary {

// With more, a search of all sizes hardly ever ends.
inline constexpr std::size_t many_predictors = 64;

struct SubsetProblem {
  // Centred cross products of the terms, and last the response. Terms may repeat each other, but in
  // a subset each predictor must add something to the rest.
  SweptMatrix<double> products;
  // A predictor's terms enter and leave together. They end here, and start where the last ended.
  Vector<std::size_t> term_ends;
  std::size_t max_size;  // from 1 to the number of predictors
  std::size_t leaders;   // wanted for each size
  // Of a subset. It falls with neither argument, and may be minus infinity.
  std::function<double(double residual_squares, std::size_t terms)> cost;
};

struct Subset {
  Vector<std::size_t> predictors;  // increasing
  std::size_t terms;               // without those that repeat others
  double residual_squares;
};

struct BestSubsets {
  Vector<Vector<Subset>> by_size;  // from size 1 to the largest that has one; the least cost first
  std::size_t exact_sizes;         // so many are sure to be the best
};

BestSubsets search_subsets(const SubsetProblem& problem, Cancellation& cancellation);

}  // namespace covary
