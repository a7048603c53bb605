// A data frame, with the indexes that queries have built on it.
#pragma once

#include "columns/data_frame.hpp"
#include "kernels/row_order.hpp"
#include "sqlite/value_index.hpp"

namespace covary {

class Snapshot {
 public:
  explicit Snapshot(DataFrame data_frame);

  // `column` is an index in frame.values, where the rowid is last.
  const ColumnValues& get_values(std::size_t column);
  const RowIndex& get_row_index(std::size_t column, Cancellation& cancellation);
  bool has_row_index(std::size_t column) const { return row_indexes_[column].has_value(); }
  // Of the codes of a column's dictionary.
  const ValueIndex& get_code_index(std::size_t column, Cancellation& cancellation);

  const DataFrame frame;
  bool is_utf8 = true;         // the database's encoding, in which BINARY compares text
  std::size_t read_count = 0;  // of values that SQLite has requested

 private:
  std::optional<ColumnValues> row_numbers_;  // the rowids, if the frame has none
  Vector<std::optional<RowIndex>> row_indexes_;
  Vector<std::optional<ValueIndex>> code_indexes_;
};

// The CREATE TABLE statement that declares the data frame's columns.
String write_declaration(const DataFrame& frame);
std::string_view get_collation_name(Collation collation);

}  // namespace covary
