// Scans for the models that work on terms. They stream by group, unless labels are to be expanded
// or some group needs its rows.
#pragma once

#include "execution/design_matrix_sink.hpp"
#include "models/association/correlations.hpp"
#include "table_functions/by_group.hpp"

namespace covary {

// One of the two is there.
template <class Summary>
struct TermScan {
  std::unique_ptr<DesignMatrixSink<Summary>> streamed;
  std::unique_ptr<Partition> retained;
};

template <class Summary>
TermScan<Summary> scan_terms(const ScanRequest& request, const TermRules& rules,
                             const typename Summary::Options& options, ExecutionContext context) {
  TermScan<Summary> scan;
  const auto create_sink = [&](const BoundPlan& plan) -> BatchSink& {
    scan = {};
    for (std::size_t i = 0; i < plan.columns.size(); ++i) {
      if (may_be_expanded(plan.columns, i, rules))
        return *(scan.retained = std::make_unique<Partition>(plan));
    }
    return *(scan.streamed = std::make_unique<DesignMatrixSink<Summary>>(plan, rules, options));
  };
  execute(request, std::cref(create_sink), context);
  if (scan.retained || !scan.streamed->needs_rows()) return scan;
  scan = {};
  scan.retained = execute_sink<Partition>(request, context);
  return scan;
}

// Calls model(group index, workspace, context) on each of the sink's groups.
template <class Summary, class Model>
AnyResult run_on_streamed_groups(const DesignMatrixSink<Summary>& sink, bool is_grouped,
                                 ExecutionContext context, const Model& model) {
  struct Task {
    explicit Task(const Model& task_model) : model(task_model) {}
    Task(const Task& other) : model(other.model) {}
    Task& operator=(const Task&) = delete;
    AnyResult operator()(std::size_t group, ExecutionContext local) {
      return model(group, workspace, local);
    }

    const Model& model;
    DesignMatrixSink<Summary>::Workspace workspace;
  };
  if (!is_grouped) return Task(model)(0, context);
  constexpr std::size_t min_shared_group_count = 64;
  Vector<Figure> keys;
  for (std::size_t i = 0; i < sink.get_group_count(); ++i) keys.push_back(sink.get_key(i));
  const std::size_t workers = keys.size() < min_shared_group_count ? 0 : context.workers;
  return join_groups(std::move(keys), {context.cancellation, workers}, Task(model));
}

AnyResult run_on_correlations(
    const SourceOptions& options, const TermRules& rules, CorrelationMethod method,
    ExecutionContext context,
    const std::function<AnyResult(Correlations, ExecutionContext)>& model);

}  // namespace covary
