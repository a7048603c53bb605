// What the sinks share that apply a stored model, and return a row for each of the source's.
#pragma once

#include <memory>

#include "execution/batch_sink.hpp"

namespace covary {

// The plan's one raw column has the keys. Unless `has_key`, that is the rowid, and rows without
// one are known by their number.
class RowKeys {
 public:
  RowKeys(const BoundPlan& plan, bool has_key)
      : column_(plan.first_raw_column), has_key_(has_key) {}

  Cell get(const DecodedBatch& batch, std::size_t row) const;
  // Throws an error with the row's key, unless the column was parsed as in training.
  void require_parsed(const DecodedBatch& batch, std::size_t index, bool holds_dates) const;

 private:
  std::size_t column_;
  bool has_key_;
};

// The same for a whole column. Two threads may each have seen values in one unit.
void require_parsed(const Column& column, bool holds_dates);

// A batch has `first_row`, and its `keys` as a RecordBatch.
template <class Batch>
struct KeyedBatches {
  std::size_t size() const {
    return batches.empty() ? 0 : batches.back()->first_row + batches.back()->keys.rows();
  }
  const Batch& find_batch(std::size_t row) const {
    // A batch is full unless it is the last, or its values were large.
    auto batch = batches.begin() + static_cast<std::ptrdiff_t>(row / RecordBatch::max_rows);
    if (row >= (*batch)->first_row + (*batch)->keys.rows())
      batch = std::ranges::upper_bound(batch, batches.end(), row, {}, &Batch::first_row) - 1;
    return **batch;
  }
  void append(KeyedBatches& later) {
    std::ranges::move(later.batches, std::back_inserter(batches));
    later.batches.clear();
  }

  Vector<std::unique_ptr<Batch>> batches = {};
};

}  // namespace covary
