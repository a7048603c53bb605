// The consumer of a scan. Each thread updates a state of its own, and the states are combined.
#pragma once

#include "execution/bound_plan.hpp"

namespace covary {

// `values` and `selection` are valid until the morsel's combine(), and `columns` during update().
struct DecodedBatch {
  std::span<const Column> columns;  // with the selected rows; a weight is the last
  const RecordBatch* values;
  RowSelection selection;  // it has the counts
};

struct SinkState : HostAllocated {
  virtual ~SinkState() = default;
};

struct ScanResult {
  Vector<Column> columns;  // with their final types, and with their rows if the sink retains them
  Count row_count = 0;     // of observations, with those that lack a required target
};

class BatchSink : public HostAllocated {
 public:
  virtual ~BatchSink() = default;

  // If so, a state is combined after each morsel, in row order, and must then be empty. Otherwise
  // it is combined once, at the end, and which morsels it has seen must not affect the result.
  virtual bool is_order_dependent() const { return false; }
  virtual bool retains_rows() const { return false; }

  // These two run on several threads at once.
  virtual std::unique_ptr<SinkState> create_state() const = 0;
  virtual void update(SinkState& state, const DecodedBatch& batch,
                      Cancellation& cancellation) const = 0;
  // On one thread at a time.
  virtual void combine(SinkState& state, Cancellation& cancellation) = 0;
  // On the calling thread, once all rows have confirmed the plan.
  virtual void finalize(ScanResult result, ExecutionContext context) = 0;
};

}  // namespace covary
