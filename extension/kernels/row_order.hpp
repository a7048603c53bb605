// Orders a data frame's rows without comparing them. Each row's keys become one small integer,
// through codes or a hash table, and one counting pass partitions the rows by it.
#pragma once

#include <functional>

#include "kernels/row_filter.hpp"

namespace covary {

struct SortKey {
  const ColumnValues* values;
  bool is_descending = false;
  // For a coded column whose codes are not in strictly ascending order.
  std::function<bool(const Cell&, const Cell&)> is_less = nullptr;
};

// Returns the index of each row in sorted order. Equal rows keep their order.
Buffer<Id> compute_sorted_indexes(std::span<const Id> rows, std::span<const SortKey> keys,
                                  Cancellation& cancellation);

// Returns get_value(row) for each row, at its sorted index. Reading in the table's order and
// writing to a few partitions misses the cache far less often than reading in sorted order.
template <class Value, class GetValue>
Buffer<Value> scatter_rows(std::span<const Id> rows, std::span<const Id> sorted_indexes,
                           Cancellation& cancellation, GetValue get_value) {
  Buffer<Value> sorted;
  sorted.extend(rows.size());
  for_each_index(rows.size(), cancellation,
                 [&](std::size_t i) { sorted[sorted_indexes[i]] = get_value(rows[i]); });
  return sorted;
}

// The rows of one column by position, for lookups.
class RowIndex {
 public:
  RowIndex(const ColumnValues& values, std::size_t row_count, Cancellation& cancellation);

  // In order of position, and then of row.
  std::span<const Id> find_rows(PositionRange range) const;

 private:
  Buffer<Id> rows_;
  Buffer<OrderKey> positions_;  // those that occur, ascending
  Buffer<Id> starts_;           // in rows_, by position, and last its size
};

}  // namespace covary
