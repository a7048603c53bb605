// A typed, read-only snapshot of a source: its bound columns, kept. Type inference has run once,
// and its state stays with each column, so a table function sees the formats of the source.
#pragma once

#include "columns/column.hpp"

namespace covary {

struct DataFrame {
  // Without their rows, which are in `values`.
  Vector<Column> columns;
  // One for each column, and last the source's rowids, unless those are 1 to row_count.
  Vector<ColumnValues> values;
  Vector<Key> keys;
  Vector<Collation> collations;
  Hints hints;
  std::size_t row_count = 0;

  bool has_rowids() const { return values.size() > columns.size(); }
};

// Interns values without conversion, so 1 and 1.0 stay apart.
class ValueInterner {
 public:
  void add(const Cell& value);
  ColumnValues finish(Cancellation& cancellation) &&;

 private:
  struct StorageClasses {
    bool has_real = false;
    bool has_other = false;
  };

  Tally<OwnedLabel, StorageClasses> values_;
  Buffer<Id> ids_;  // by row: 0 for NULL, or else 2 * (id + 1), plus 1 for a REAL
};

// Each moves the rows out of a column that contains all of them. Labels are trimmed.
ColumnValues encode_labels(Column& column, Cancellation& cancellation);
// With `is_real`, numbers are REAL even if all of them are whole.
ColumnValues encode_numbers(Column& column, bool is_real, Cancellation& cancellation);

// The values of ascending rowids.
ColumnValues encode_rowids(std::span<const std::int64_t> rowids);

}  // namespace covary
