// One thread's part of a scan: it turns stored values into typed columns and counts.
#pragma once

#include "columns/column_decoder.hpp"
#include "execution/batch_sink.hpp"

namespace covary {

// The options of the request's columns, and last those of its count.
Vector<ColumnParseOptions> get_decoded_columns(const ScanRequest& request);
Column create_column(const ScanRequest& request, const ColumnParseOptions& options, ColumnType type,
                     bool is_first);

class BatchDecoder {
 public:
  struct InvalidCount {
    std::size_t row;
    String value;
  };

  // There is a type for each of get_decoded_columns().
  BatchDecoder(const ScanRequest& request, std::span<const ColumnType> types);

  void start_morsel(const Morsel& morsel) {
    selections_.resize(std::max(selections_.size(), morsel.batch_count));
  }
  // Appends batch `index` of the morsel to the columns, but for those that have failed.
  DecodedBatch decode(const Morsel& morsel, std::size_t index, std::size_t first_row);
  bool has_failed() const { return has_failed_; }
  void drop_rows();
  void reserve(std::size_t stored_row_count);
  void finish();
  // Merges all but the other's rows. Both have finished.
  void merge_state(const BatchDecoder& other);

  Vector<Column> columns;
  Count row_count = 0;                        // of observations
  std::optional<InvalidCount> invalid_count;  // the first

 private:
  struct Selection {
    Buffer<std::uint8_t, RecordBatch::max_rows> rows;
    Buffer<Count> counts;
  };

  void decode_counts(const RecordBatch& batch, std::size_t first_row, Selection& selection);
  void add_observations(Count count);

  const ScanRequest& request_;
  Vector<ColumnDecoder> decoders_;
  Vector<Selection> selections_;  // by batch of the current morsel
  bool has_failed_ = false;
};

}  // namespace covary
