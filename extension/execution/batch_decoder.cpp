#include "execution/batch_decoder.hpp"

#include "base/indexes.hpp"
#include "columns/data_frame.hpp"

namespace covary {

Vector<ColumnParseOptions> get_decoded_columns(const ScanRequest& request) {
  Vector<ColumnParseOptions> columns = request.columns;
  if (const DataFrame* const frame = request.source->get_data_frame()) {
    for (ColumnParseOptions& options : columns) {
      if (!options.format && frame->columns[options.index].is_declared_label())
        options.format = Format::labels;
    }
  }
  if (request.count_column)
    columns.push_back({.format = {},
                       .missing_values = {},
                       .index = *request.count_column,
                       .is_named = true,
                       .needs_numbers = true});
  return columns;
}

Column create_column(const ScanRequest& request, const ColumnParseOptions& options, ColumnType type,
                     bool is_first) {
  // A required target may be an event, which is known by its label.
  const bool keeps_labels = is_first && request.requires_first;
  return {request.source->column_names()[options.index], options, type,
          request.takes_flags_as_numbers && !keeps_labels};
}

BatchDecoder::BatchDecoder(const ScanRequest& request, std::span<const ColumnType> types)
    : request_(request) {
  columns.reserve(types.size());
  decoders_.reserve(types.size());
  for (const ColumnParseOptions& options : get_decoded_columns(request)) {
    columns.push_back(create_column(request, options, types[columns.size()], columns.empty()));
    const bool is_weight = request.ends_with_weight && columns.size() == request.columns.size();
    decoders_.emplace_back(columns.back(), request.detects_ids && !options.is_named && !is_weight);
  }
}

void BatchDecoder::add_observations(Count count) {
  if (count > max_count - row_count)
    throw InputError("the counts in ", quote(columns.back().name()),
                     " add up to more than the limit of 2^53");
  row_count += count;
}

// Rows with a count of 0 are not selected. Nor are those with an invalid count, which is an error
// only once the column's format is certain.
void BatchDecoder::decode_counts(const RecordBatch& batch, std::size_t first_row,
                                 Selection& selection) {
  const Column& column = columns.back();
  const std::size_t index = columns.size() - 1;
  decoders_.back().drop_rows();
  decoders_.back().add(batch, index, {selection.rows.span(), {}, first_row});
  has_failed_ |= column.has_failed();
  selection.rows.clear();
  selection.counts.resize(batch.rows());
  for (std::size_t row = 0; row < batch.rows(); ++row) {
    Number number = Number::integer(-1);
    if (!is_decimal(column.format())) {
      if (read_number(batch.cell(index, row), number) != Reading::value)
        number = Number::integer(-1);
    } else if (!column.is_missing(row)) {
      number = column.number(row);
    }
    const bool is_huge = std::isfinite(number.as_double()) && number.as_double() > 0x1p62;
    const Count count = is_huge ? max_count + 1 : number.whole().value_or(-1);
    if (count < 0 && !invalid_count)
      invalid_count = {first_row + row, describe(batch.cell(index, row))};
    selection.counts[row] = std::max<Count>(count, 0);
    add_observations(selection.counts[row]);
    if (count > 0) selection.rows.emplace_back(static_cast<std::uint8_t>(row));
  }
}

DecodedBatch BatchDecoder::decode(const Morsel& morsel, std::size_t index, std::size_t first_row) {
  const RecordBatch& batch = morsel.batches[index];
  Selection& selection = selections_[index];
  selection.rows.clear();
  selection.rows.extend(batch.rows());
  fill_with_indexes(selection.rows);
  if (request_.count_column) decode_counts(batch, first_row, selection);
  if (!request_.count_column) row_count += static_cast<Count>(batch.rows());

  const auto get_selection = [&] {
    return RowSelection{selection.rows.span(), selection.counts.span(), first_row};
  };
  for (std::size_t i = 0; i < request_.columns.size(); ++i) {
    if (columns[i].has_failed()) continue;
    decoders_[i].add(batch, i, get_selection());
    has_failed_ |= columns[i].has_failed();
    if (i == 0 && request_.requires_first) decoders_[i].drop_missing(selection.rows);
  }
  return {std::span(columns).first(request_.columns.size()), &batch, get_selection()};
}

void BatchDecoder::drop_rows() {
  for (ColumnDecoder& decoder : decoders_) decoder.drop_rows();
}

void BatchDecoder::reserve(std::size_t stored_row_count) {
  for (std::size_t i = 0; i < request_.columns.size(); ++i) decoders_[i].reserve(stored_row_count);
}

void BatchDecoder::finish() {
  for (ColumnDecoder& decoder : decoders_) decoder.finish();
}

void BatchDecoder::merge_state(const BatchDecoder& other) {
  add_observations(other.row_count);
  for (std::size_t i = 0; i < columns.size(); ++i) columns[i].merge_state(other.columns[i]);
  if (other.invalid_count && (!invalid_count || other.invalid_count->row < invalid_count->row))
    invalid_count = other.invalid_count;
}

}  // namespace covary
