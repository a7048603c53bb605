// The sink for models that need their rows: it retains all of them, and sorts them by group.
#pragma once

#include "columns/dataset.hpp"
#include "execution/executor.hpp"
#include "execution/group_table.hpp"

namespace covary {

class Partition final : public BatchSink {
 public:
  explicit Partition(const BoundPlan& plan);

  bool is_order_dependent() const override { return is_grouped_; }
  bool retains_rows() const override { return true; }
  std::unique_ptr<SinkState> create_state() const override;
  void update(SinkState& state, const DecodedBatch& batch,
              Cancellation& cancellation) const override;
  void combine(SinkState& state, Cancellation& cancellation) override;
  void finalize(ScanResult result, ExecutionContext context) override;

  Dataset dataset;

 private:
  void sort_by_group(ExecutionContext context);

  bool is_grouped_;
  bool ends_with_weight_;
  GroupTable table_;
  Buffer<Id> row_groups_;
};

inline Dataset read_dataset(const ScanRequest& request, ExecutionContext context) {
  return std::move(execute_sink<Partition>(request, context)->dataset);
}

}  // namespace covary
