// Eigen, on memory from the host. Include this before any header of Eigen's.
#pragma once

// No assertion may abort the host, and its threads may have small stacks.
#define EIGEN_NO_DEBUG
#define EIGEN_NO_IO
#define EIGEN_STACK_ALLOCATION_LIMIT 16384
#include <Eigen/Core>
#include <array>

#include "base/memory.hpp"

namespace covary {

using Index = Eigen::Index;

// The order in which Eigen adds depends on the address, so the storage is aligned.
class Matrix {
 public:
  Matrix(Index rows, Index columns)
      : lines_(static_cast<std::size_t>(rows * columns) / 8 + 1), rows_(rows), columns_(columns) {}
  Eigen::Map<Eigen::MatrixXd> view() { return {lines_[0].values.data(), rows_, columns_}; }
  Eigen::Map<const Eigen::MatrixXd> view() const {
    return {lines_[0].values.data(), rows_, columns_};
  }

 private:
  struct alignas(64) Line {
    std::array<double, 8> values;
  };

  Vector<Line> lines_;
  Index rows_;
  Index columns_;
};

}  // namespace covary
