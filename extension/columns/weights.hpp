// How much each row counts: its frequency, which makes a result surer, times its sampling weight,
// which does not.
#pragma once

#include "columns/column.hpp"

namespace covary {

class Weights {
 public:
  Weights() = default;
  explicit Weights(Vector<double> values) : values_(std::move(values)) {}
  explicit Weights(std::span<const Count> counts) : counts_(counts.begin(), counts.end()) {}
  // As shares of the largest, so that their scale cannot show. Anything but numbers from 0 up is an
  // error. The counts are the column's.
  explicit Weights(const Column& column);

  bool are_sampling() const { return !values_.empty(); }
  // Whether every row has a weight of 1 and a count of 1.
  bool are_uniform() const { return values_.empty() && counts_.empty(); }

  // The sum over the row's observations.
  double operator[](std::size_t row) const { return get_unit_weight(row) * get_frequency(row); }
  // The weight of one observation.
  double get_unit_weight(std::size_t row) const { return values_.empty() ? 1 : values_[row]; }
  // The source's weight that a weight of 1 here stands for.
  double get_unit() const { return unit_; }
  double get_frequency(std::size_t row) const { return counts_.empty() ? 1 : counts_[row]; }
  Count get_count(std::size_t row) const { return static_cast<Count>(get_frequency(row)); }
  std::uint64_t count_observations(std::size_t row_count) const;
  // Of the rows whose code is `code`.
  Count count_observations(std::span<const Id> codes, Id code) const;

  // Of the rows whose code is 0, and 1. Without codes, all have 0.
  std::array<double, 2> totals(std::size_t row_count, std::span<const Id> codes = {}) const;
  // Scaled so that those of each code add up to its effective number of rows (Kish 1965). Weights
  // that depend only on the code become exactly 1.
  Weights effective(std::span<const Id> codes = {}) const;
  void scale(double factor) {
    for (double& value : values_) value *= factor;
    unit_ /= factor;
  }
  // Of so many rows from `first` on, as shares of their own largest.
  Weights part(std::size_t first, std::size_t size) const;
  void keep_rows(std::span<const Id> rows) {
    keep_elements(values_, rows);
    keep_elements(counts_, rows);
  }
  // Appends rows of one observation each, after the first `row_count`.
  void append_rows(std::size_t row_count, std::size_t added_count, double weight);

 private:
  double unit_ = 1;
  Vector<double> values_;
  Vector<double> counts_;  // exact, since they are at most 2^53
};

}  // namespace covary
