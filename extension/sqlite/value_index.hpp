// Finds the rows of a result or a dictionary that may equal a value. SQLite tests each again, so it
// is enough to find all that could be equal under some affinity.
#pragma once

#include <functional>

#include "summaries/row_store.hpp"
#include "values/cell.hpp"

namespace covary {

class ValueIndex {
 public:
  // Each element's `other` is a row index. They are in no order, and may repeat.
  struct Candidates {
    std::size_t size() const { return ranges[0].size() + ranges[1].size() + ranges[2].size(); }

    std::array<std::span<const SingleRow>, 3> ranges;
  };

  using Visitor = std::function<void(const Cell&)>;
  // visit_value(row, visit) calls visit() with the row's value.
  using ValueReader = std::function<void(std::size_t, const Visitor&)>;

  ValueIndex(std::size_t row_count, const ValueReader& visit_value, Cancellation& cancellation);

  // Unless `is_binary`, the collation is named NOCASE or RTRIM. A host may have replaced either, so
  // text that is not ASCII is then a candidate for any text.
  Candidates find_candidates(const Cell& value, bool is_binary) const;

 private:
  // Sorted by key. A long integer has more digits than a double keeps, so it has two keys: an exact
  // one for other long integers, and a rounded one for REAL values.
  Buffer<SingleRow> rows_;
  Buffer<SingleRow> long_integers_;
  Buffer<SingleRow> rounded_long_integers_;
  // In row order.
  Buffer<SingleRow> text_rows_;
  Buffer<SingleRow> non_ascii_rows_;
};

}  // namespace covary
