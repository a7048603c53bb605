#include "execution/snapshot.hpp"

#include <ranges>

#include "base/indexes.hpp"
#include "columns/column_checks.hpp"
#include "columns/names.hpp"
#include "execution/executor.hpp"

namespace covary {
namespace {

// Whether a value is a REAL, or text with a decimal separator, such as 12.00.
bool has_real_spelling(const RecordBatch& batch, std::size_t index, Format format) {
  const char separator = format == Format::decimal_comma ? ',' : '.';
  for (std::size_t row = 0; row < batch.rows(); ++row) {
    const Cell cell = batch.cell(index, row);
    if (cell.type == Cell::Type::number
            ? !cell.number.is_integer()
            : std::ranges::contains(cell.bytes, separator) && !is_missing_marker(cell.bytes))
      return true;
  }
  return false;
}

// The raw columns are the rowid, and then the columns that are known to be mixed.
class SnapshotSink final : public BatchSink {
 public:
  SnapshotSink(const BoundPlan& plan, std::size_t mixed_count)
      : is_real(plan.columns.size()),
        mixed_values(mixed_count),
        rowid_index_(plan.first_raw_column) {}

  bool is_order_dependent() const override { return true; }
  bool retains_rows() const override { return true; }
  std::unique_ptr<SinkState> create_state() const override {
    auto state = std::make_unique<State>();
    state->is_real.resize(is_real.size());
    return state;
  }

  void update(SinkState& sink_state, const DecodedBatch& batch,
              Cancellation& /*cancellation*/) const override {
    auto& state = static_cast<State&>(sink_state);
    state.batches.push_back(batch.values);
    for (std::size_t i = 0; i < batch.columns.size(); ++i) {
      const Format format = batch.columns[i].format();
      if (!state.is_real[i] && is_decimal(format))
        state.is_real[i] = has_real_spelling(*batch.values, i, format);
    }
  }

  void combine(SinkState& sink_state, Cancellation& /*cancellation*/) override {
    auto& state = static_cast<State&>(sink_state);
    for (std::size_t i = 0; i < is_real.size(); ++i) is_real[i] = is_real[i] || state.is_real[i];
    for (const RecordBatch* const batch : state.batches) {
      for (std::size_t row = 0; has_rowids_ && row < batch->rows(); ++row)
        add_rowid(batch->cell(rowid_index_, row));
      for (std::size_t i = 0; i < mixed_values.size(); ++i) {
        for (std::size_t row = 0; row < batch->rows(); ++row)
          mixed_values[i].add(batch->cell(rowid_index_ + 1 + i, row));
      }
    }
    state.batches.clear();
  }

  void finalize(ScanResult scan, ExecutionContext /*context*/) override {
    result = std::move(scan);
  }

  ScanResult result;
  Vector<bool> is_real;  // by column
  Vector<ValueInterner> mixed_values;
  Buffer<std::int64_t> rowids;  // empty if they count from 1, are absent, or do not ascend

 private:
  struct State final : SinkState {
    Vector<const RecordBatch*> batches;
    Vector<bool> is_real;
  };

  void add_rowid(const Cell& cell) {
    const std::int64_t rowid = cell.number.as_integer();
    if (cell.type == Cell::Type::number && rowids.empty() && rowid == counted_rowid_ + 1) {
      ++counted_rowid_;
      return;
    }
    while (std::cmp_less(rowids.size(), counted_rowid_))
      rowids.emplace_back(std::ssize(rowids) + 1);
    has_rowids_ = cell.type == Cell::Type::number && (rowids.empty() || rowid > rowids.end()[-1]);
    rowids.emplace_back(rowid);
    if (!has_rowids_) rowids = {};
  }

  std::size_t rowid_index_;
  bool has_rowids_ = true;
  std::int64_t counted_rowid_ = 0;
};

// Only a whole scan shows which columns are mixed, so a source with any is read again.
std::unique_ptr<SnapshotSink> read_columns(ScanRequest& request, ExecutionContext context) {
  request.raw_columns = {request.source->rowid_column()};
  for (;;) {
    const std::size_t raw_count = request.raw_columns.size();
    auto sink = execute_sink<SnapshotSink>(request, context, raw_count - 1);
    for (const Column& column : sink->result.columns) {
      if (column.format() == Format::mixed &&
          !contains(request.raw_columns, column.reading().index))
        request.raw_columns.push_back(column.reading().index);
    }
    if (request.raw_columns.size() == raw_count) return sink;
  }
}

}  // namespace

DataFrame create_data_frame(const SourceOptions& options, ExecutionContext context) {
  Source& source = *options.source;
  ScanRequest request = options.create_training_request(options.get_predictors());
  if (request.columns.empty()) throw InputError("columns and ignored leave no column");
  request.allows_no_rows = true;
  for (ColumnParseOptions& column : request.columns) column.merges_levels = false;
  const auto sink = read_columns(request, context);

  DataFrame frame{.columns = std::move(sink->result.columns),
                  .values = Vector<ColumnValues>(request.columns.size()),
                  .keys = {},
                  .collations = {},
                  .hints = options.hints,
                  .row_count = static_cast<std::size_t>(sink->result.row_count)};
  const auto encode_column = [&](std::size_t i, Cancellation& cancellation) {
    Column& column = frame.columns[i];
    if (column.holds_numbers()) {
      frame.values[i] = encode_numbers(column, sink->is_real[i], cancellation);
    } else if (column.format() != Format::mixed) {
      frame.values[i] = encode_labels(column, cancellation);
    } else {
      column.release_rows();
      const auto raw = std::ranges::find(request.raw_columns, column.reading().index);
      const auto mixed_index = static_cast<std::size_t>(raw - request.raw_columns.begin()) - 1;
      frame.values[i] = std::move(sink->mixed_values[mixed_index]).finish(cancellation);
    }
  };
  run_tasks(frame.columns.size(), get_column_context(frame.columns, context),
            std::cref(encode_column));
  for (const Column& column : frame.columns) {
    const std::size_t index = column.reading().index;
    frame.keys.push_back(source.key_of(index));
    frame.collations.push_back(column.holds_numbers() ? Collation::binary
                                                      : source.get_collation(index));
  }
  if (!sink->rowids.empty()) frame.values.push_back(encode_rowids(sink->rowids.span()));
  return frame;
}

void scan_data_frame(const DataFrame& frame, std::span<const std::size_t> columns,
                     MorselScheduler& scheduler) {
  scheduler.estimated_row_count = frame.row_count;
  for (std::size_t row = 0; row < frame.row_count;) {
    Morsel& morsel = scheduler.acquire();
    morsel.row_count = std::min(morsel.max_row_count, frame.row_count - row);
    for (const std::size_t end = row + morsel.row_count; row < end;) {
      RecordBatch& batch = morsel.add_batch();
      batch.set_row_count(std::min(RecordBatch::max_rows, end - row));
      for (RecordBatch::Cells* cells = batch.cells(); const std::size_t column : columns) {
        if (column < frame.values.size()) {
          cells->stored = &frame.values[column];
          cells->first_stored_row = row;
        } else {
          cells->types.fill(RecordBatch::Type::integer);
          std::ranges::copy(std::views::iota(row + 1, row + 1 + cells->words.size()),
                            cells->words.begin());
        }
        ++cells;
      }
      row += batch.rows();
    }
    if (!scheduler.submit()) return;
  }
}

}  // namespace covary
