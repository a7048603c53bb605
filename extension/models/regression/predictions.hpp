// Applies a stored regression to each row of a table.
#pragma once

#include "execution/keyed_rows.hpp"
#include "models/regression/stored_regression.hpp"
#include "models/scorecard/classifier.hpp"

namespace covary {

struct Predictions {
  // NaN stands for NULL.
  struct Batch : HostAllocated {
    std::size_t first_row = 0;
    RecordBatch keys{1};
    std::array<double, RecordBatch::max_rows> predictions;
    std::array<double, RecordBatch::max_rows> residuals;
    std::array<std::uint16_t, RecordBatch::max_rows> notes{};  // indexes
  };

  struct Row {
    Figure key() const;

    const Batch& batch;
    std::size_t index;
    const Diagnostics& diagnostics;
  };

  std::size_t size() const { return rows.size(); }
  Row operator[](std::size_t row) const {
    const Batch& batch = rows.find_batch(row);
    return {batch, row - batch.first_row, notes[batch.notes[row - batch.first_row]]};
  }

  KeyedBatches<Batch> rows;
  Vector<Diagnostics> notes{{}};  // the first is empty
};

// The plan's columns are the model's predictors, and then its target if the source has it.
class PredictionSink final : public BatchSink {
 public:
  PredictionSink(const BoundPlan& plan, const StoredRegression& model, bool has_key);

  bool is_order_dependent() const override { return true; }
  std::unique_ptr<SinkState> create_state() const override;
  void update(SinkState& state, const DecodedBatch& batch,
              Cancellation& cancellation) const override;
  void combine(SinkState& state, Cancellation& cancellation) override;
  void finalize(ScanResult result, ExecutionContext context) override;

  Predictions predictions;

 private:
  using RowLevels = std::array<Id, RecordBatch::max_rows>;

  void read_predictor(const Column& column, std::size_t index, RowLevels& levels,
                      Predictions::Batch& batch) const;
  void add_effect(std::size_t index, std::span<const Column> columns,
                  std::span<const RowLevels> levels, std::size_t row_count,
                  Predictions::Batch& batch) const;
  void set_residuals(const Column& target, Predictions::Batch& batch) const;

  const StoredRegression& model_;
  RowKeys keys_;
  Vector<Classifier> classifiers_;  // by the model's column
  std::size_t first_effect_note_;
};

}  // namespace covary
