// A stored number column, read as distances from its mean in standard deviations.
#pragma once

#include "columns/column.hpp"

namespace covary {

class Standardised {
 public:
  explicit Standardised(const Column& column);

  // The rows from `first` on. They are 0 where missing, and throughout a constant column.
  void fill(std::size_t first, std::span<double> values) const;

  double mean() const { return (origin_ + origin_remainder_ * scale_ + mean_) / scale_; }
  double inverse_deviation() const { return inverse_deviation_ * scale_; }
  double kurtosis() const;

 private:
  template <class Visitor>
  void for_each_block(Visitor visit) const;

  const Column& column_;
  // Values are first measured from one of them, in units that keep squares far from over- and
  // underflow. A common offset then cancels exactly, also among integers that no double holds.
  double scale_ = 1;
  double origin_ = 0;
  double origin_remainder_ = 0;
  double mean_ = 0;  // in those units
  double inverse_deviation_ = 1;
};

}  // namespace covary
