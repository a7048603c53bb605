// Runs a model on all of a source's rows, or on each group of them. What must be the same in all
// groups is decided once, on the whole source.
#pragma once

#include "base/workers.hpp"
#include "execution/partition.hpp"
#include "table_functions/arguments.hpp"

namespace covary {

using AnyResult = std::unique_ptr<Result>;

// The results of groups, one after another. One that has none gets a row with a note.
class JoinedGroups final : public Result {
 public:
  explicit JoinedGroups(Vector<Figure> keys) : keys_(std::move(keys)), results_(keys_.size()) {}

  // model(group index, context) returns a group's result. Each task has its own copy of `model`,
  // which may therefore carry a workspace.
  template <class Model>
  void compute(ExecutionContext context, const Model& model) {
    // The threads take whole groups, in runs, unless there are too few of those.
    const std::size_t count = keys_.size();
    const bool shares_groups = count > 2 * context.workers + 1;
    const std::size_t run = shares_groups ? 1 + count / 256 : std::max<std::size_t>(count, 1);
    const auto task = [&](std::size_t index, Cancellation& cancellation) {
      Model local = model;
      for (std::size_t group = index * run; group < std::min(count, (index + 1) * run); ++group)
        compute_group(group, std::ref(local), {cancellation, shares_groups ? 0 : context.workers});
    };
    run_tasks((count + run - 1) / run, context, std::cref(task));
    for (const AnyResult& result : results_) starts_.push_back(starts_.back() + result->size());
  }

  std::size_t size() const override { return starts_.back(); }

 private:
  void compute_group(std::size_t group,
                     const std::function<AnyResult(std::size_t, ExecutionContext)>& model,
                     ExecutionContext context);
  Figure get_value(std::size_t row, std::size_t column) override;

  Vector<Figure> keys_;
  Vector<AnyResult> results_;
  Vector<std::size_t> starts_{0};
  std::size_t group_ = 0;  // of the last row that was requested
};

template <class Model>
AnyResult join_groups(Vector<Figure> keys, ExecutionContext context, const Model& model) {
  auto joined = std::make_unique<JoinedGroups>(std::move(keys));
  joined->compute(context, model);
  return joined;
}

AnyResult run_on_groups(const Dataset& data, ExecutionContext context,
                        const std::function<AnyResult(const Dataset&, ExecutionContext)>& model);

// For a request with a target. The result's notes name the event if it was chosen. `check` throws
// what would be an error in any group, and is called only if there are groups.
AnyResult run_on_training_data(
    const ScanRequest& request, const Cell& event, ExecutionContext context,
    const std::function<void(TrainingData&)>& check,
    const std::function<AnyResult(TrainingData, ExecutionContext)>& model);

// For a request with a target and without groups.
inline TrainingData read_training_data(const ScanRequest& request, const Cell& event,
                                       ExecutionContext context) {
  Dataset data = read_dataset(request, context);
  return create_training_data(data, event, context.cancellation);
}

// Returns the result, with these diagnostics added to every row's note.
template <class... Parts>
AnyResult with_diagnostics(AnyResult result, const Parts&... parts) {
  (result->diagnostics.add(parts), ...);
  return result;
}

}  // namespace covary
