// The rows of a data frame that one xFilter selects, in the order that the query requests.
#pragma once

#include "sqlite/data_frame/query_plan.hpp"
#include "sqlite/statement.hpp"

namespace covary {

class RowCursor {
 public:
  RowCursor(sqlite3* db, std::shared_ptr<Snapshot> snapshot);

  void start(std::span<const PlanStep> steps, sqlite3_value** operands);
  bool is_at_end() const { return position_ == end_; }
  void advance() {
    if (++position_ == end_) select_more_rows();
  }

  Snapshot& get_snapshot() const { return *snapshot_; }
  Id get_row() const { return *position_; }
  [[gnu::always_inline]] Cell get_cell(std::size_t column) const {
    const ColumnValues& values = snapshot_->frame.values[column];
    const auto index = static_cast<std::size_t>(position_ - selected_rows_.begin());
    for (const SortedCopy& sorted : sorted_columns_) {
      if (sorted.column != column) continue;
      return values.is_coded() ? values.dictionary.get_cell(sorted.codes[index])
                               : values.decode_key({sorted.keys[index], 0});
    }
    prefetch_ahead(index, selected_rows_.size(), [&](std::size_t later) {
      const Id row = selected_rows_[later];
      values.is_coded() ? prefetch(values.codes[row]) : prefetch(values.keys[row]);
    });
    return values.get_cell(*position_);
  }

 private:
  // A column's codes or keys in the order of selected_rows_.
  struct SortedCopy {
    std::size_t column;
    Buffer<Id> codes = {};
    Buffer<std::uint64_t> keys = {};
  };

  void add_filters(std::span<const PlanStep> conditions, sqlite3_value** operands);
  void use_index(const RowIndex& index, const RowFilter& filter);
  // Appends the accepted rows among the next candidates.
  void select_chunk();
  void select_more_rows();
  Buffer<Id> compute_order(std::span<const PlanStep> sort_keys);
  void sort_selected_rows(std::span<const PlanStep> sort_keys,
                          std::span<const PlanStep> read_columns);

  sqlite3* db_;
  std::shared_ptr<Snapshot> snapshot_;
  Cancellation cancellation_;
  bool has_started_ = false;
  Vector<RowFilter> filters_;
  // The candidates are the rows that an index has found, or without an index all rows.
  const Id* indexed_rows_ = nullptr;
  Buffer<Id> merged_rows_;  // of several ranges of an index
  std::size_t candidate_count_ = 0;
  std::size_t next_candidate_ = 0;
  Buffer<Id> selected_rows_;
  Vector<SortedCopy> sorted_columns_;
  const Id* position_ = nullptr;
  const Id* end_ = nullptr;
};

}  // namespace covary
