// The eigenvalues and eigenvectors of a symmetric matrix.
#pragma once

#include <span>

#include "base/failure.hpp"
#include "base/memory.hpp"

namespace covary {

struct Eigensystem {
  Vector<double> values;   // the largest first
  Vector<double> vectors;  // of length 1, one after another
};

Eigensystem solve_symmetric(std::span<const double> matrix, std::size_t side,
                            Cancellation& cancellation);

// The values alone, in a fraction of the time.
Vector<double> eigenvalues_of(std::span<const double> matrix, std::size_t side,
                              Cancellation& cancellation);

// The largest weight is made positive. Among those equal but for rounding, it is the first.
void fix_sign(std::span<double> weights);

}  // namespace covary
