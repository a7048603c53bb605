// Conditions on a data frame's columns. Each is a set of ranges of positions, where a row's
// position is its code, or in a column without codes its key.
#pragma once

#include "columns/column_values.hpp"

namespace covary {

inline OrderKey get_position(const ColumnValues& values, std::size_t row) {
  return values.is_coded() ? OrderKey{values.codes[row], 0} : values.get_key(row);
}

struct PositionRange {
  bool is_empty() const { return begin >= end; }

  OrderKey begin;
  OrderKey end;
};

// Where `value` lies in SQL's order. The range is empty if no position has it.
PositionRange find_positions(const ColumnValues& values, const Cell& value);
// Of all values but NULL.
PositionRange get_value_positions(const ColumnValues& values);

class RowFilter {
 public:
  // It accepts no row yet.
  explicit RowFilter(const ColumnValues& values) : values_(&values) {}

  void accept(PositionRange range) {
    if (!range.is_empty()) ranges_.emplace_back(range);
  }
  // Call it after the last accept().
  void merge_ranges();
  // Tunes select_rows() for the number of rows that it will test.
  void prepare(std::size_t row_count);

  // Ascending and disjoint.
  std::span<const PositionRange> get_ranges() const { return ranges_.span(); }
  // Moves the accepted rows to the front, in order, and returns their number.
  std::size_t select_rows(std::span<Id> rows) const;

 private:
  const ColumnValues* values_;
  Buffer<PositionRange, 2> ranges_;
  Vector<std::uint8_t> is_accepted_;  // by code, if that is faster than searching the ranges
};

}  // namespace covary
