// The values of a number column in order, each with its row.
//
// A position counts observations, so a row with a count of c has c consecutive positions. Code that
// cuts a column by position therefore treats a table of counts as its repeated rows.
#pragma once

#include "base/key_sort.hpp"
#include "columns/column.hpp"
#include "summaries/row_store.hpp"

namespace covary {

class SortedColumn {
 public:
  // Each value carries its row's tag, if there are tags: looking it up later would be a cache miss.
  SortedColumn(const Column& column, std::span<const Id> tags, Cancellation& cancellation);

  const Column& column() const { return column_; }
  // The one that it was made with, for long loops over it on the same thread.
  Cancellation& cancellation() const { return cancellation_; }
  // The number of positions. Missing values have none.
  std::uint64_t size() const { return get_position(rows_.size()); }
  std::size_t distinct_values() const { return distinct_values_; }
  Number operator[](std::uint64_t position) const { return column_.number(row(position)); }
  Id row(std::uint64_t position) const { return get_row(rows_[get_index(position)]); }

  static Id get_row(const SingleRow& value) { return static_cast<Id>(value.other); }
  static Id tag_of(const SingleRow& value) { return static_cast<Id>(value.other >> 32); }
  Count get_count(const SingleRow& value) const { return column_.get_count(get_row(value)); }
  // One for each stored row. Their keys compare as the values do.
  std::span<const SingleRow> rows() const { return rows_.span(); }

  // The positions from `start` up to, but without, `end`.
  struct Run {
    std::uint64_t size() const { return end - start; }
    friend auto operator<=>(Run, Run) = default;

    std::uint64_t start;
    std::uint64_t end;
  };
  // Of the values that equal the one at this position.
  Run run_at(std::uint64_t position) const;
  // The run must start and end between rows, as one of equal values does.
  std::span<const SingleRow> get_rows(Run run) const {
    return rows().subspan(get_index(run.start), get_index(run.end) - get_index(run.start));
  }
  std::uint64_t count_up_to(Number value) const;

  // Takes these values out. The runs are in order.
  void remove(std::span<const Run> runs);

  // Calls visit(Run) for each distinct value.
  template <class Visitor>
  void for_each_run(Visitor visit) const {
    for_each_tie(rows_.span(), [&](std::span<const SingleRow> tie, Count before, Count /*size*/) {
      cancellation_.advance(tie.size());
      const auto start = static_cast<std::size_t>(before);
      visit(Run{get_position(start), get_position(start + tie.size())});
    });
  }

 private:
  std::uint64_t get_position(std::size_t index) const {
    return positions_.empty() ? index : positions_[index];
  }
  std::size_t get_index(std::uint64_t position) const {
    if (positions_.empty()) return to_index(position);
    return static_cast<std::size_t>(std::ranges::upper_bound(positions_, position) -
                                    positions_.begin() - 1);
  }
  void compute_positions();

  const Column& column_;
  Cancellation& cancellation_;
  Buffer<SingleRow, 16> rows_;
  Vector<std::uint64_t> positions_;  // the first of each row, and then size(); empty without counts
  std::size_t distinct_values_ = 0;
};

}  // namespace covary
