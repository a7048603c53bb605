// Fills a Column from batches in the column's bound format, while its type inference checks that
// format.
#pragma once

#include "columns/column.hpp"
#include "columns/record_batch.hpp"

namespace covary {

class ColumnDecoder {
 public:
  explicit ColumnDecoder(Column& column, bool detects_ids = false)
      : column_(column),
        options_(column.reading()),
        is_format_fixed_(options_.get_fixed_format().has_value()),
        missing_days_(options_.missing_values.get_days(column.format(), column.type().first_year)) {
    if (detects_ids) column.id_sketch_.emplace();
  }

  // Appends the selected rows of the batch's column `index`.
  void add(const RecordBatch& batch, std::size_t index, const RowSelection& selection);
  // Removes the missing values among the rows just added, and their elements of `rows`.
  void drop_missing(Buffer<std::uint8_t, RecordBatch::max_rows>& rows);
  // Removes all rows, and the labels too if they are many.
  void drop_rows();
  void reserve(std::size_t row_count) { column_.words_.reserve(row_count); }
  // Tells the type inference of the labels' repeated rows. No row may be added afterwards.
  void finish();

 private:
  bool add_stored_numbers(const RecordBatch::Cells& cells, const RowSelection& selection);
  // Whether the values are a data frame's numbers or dates, which this column takes unparsed.
  bool takes_keys(const ColumnValues* stored) const;
  void copy_keys(const RecordBatch::Cells& cells, const RowSelection& selection);
  void add_coded_labels(const RecordBatch& batch, std::size_t index, const RowSelection& selection);
  void add_numbers(const RecordBatch& batch, std::size_t index, const RowSelection& selection);
  void add_labels(const RecordBatch& batch, std::size_t index, const RowSelection& selection);
  // Returns the value's word.
  std::uint64_t add_label(const RecordBatch& batch, std::size_t index, std::size_t row,
                          const RowSelection& selection);
  std::optional<Number> parse_formatted(const Cell& cell, std::size_t row);

  Column& column_;
  const ColumnParseOptions& options_;
  bool is_format_fixed_;
  Vector<double> missing_days_;  // a date among missing_values matches in any spelling
  Vector<TypeInferenceState::ValueKind> label_kinds_;  // by label id
  // For a data frame's column: the word of each code that has been seen, and otherwise 0.
  Vector<std::uint64_t> words_by_code_;
  Vector<Id> seen_codes_;
};

}  // namespace covary
