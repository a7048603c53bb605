#include "table_functions/by_group.hpp"

#include "columns/column_checks.hpp"

namespace covary {
namespace {

Vector<Figure> get_group_keys(const Dataset& data) {
  Vector<Figure> keys;
  for (const Dataset::Group& group : data.groups) keys.push_back(group.key);
  return keys;
}

}  // namespace

void JoinedGroups::compute_group(
    std::size_t group, const std::function<AnyResult(std::size_t, ExecutionContext)>& model,
    ExecutionContext context) {
  context.cancellation.advance(4096);
  AnyResult& result = results_[group];
  try {
    result = model(group, context);
    if (result->size() > 0) return;
    const Diagnostics notes = std::move(result->diagnostics);
    result = with_diagnostics(
        std::make_unique<NoteResult>(Diagnostic(DiagnosticCode::nothing_to_show)), notes);
  } catch (const UndefinedResultError& error) {
    result =
        std::make_unique<NoteResult>(Diagnostic(DiagnosticCode::undefined_result, error.what()));
  }
}

Figure JoinedGroups::get_value(std::size_t row, std::size_t column) {
  if (row < starts_[group_] || row >= starts_[group_ + 1])
    group_ = static_cast<std::size_t>(std::ranges::upper_bound(starts_, row) - starts_.begin()) - 1;
  if (column == group_column) return keys_[group_];
  results_[group_]->note_column = note_column;
  return results_[group_]->figure(row - starts_[group_], column);
}

AnyResult run_on_groups(const Dataset& data, ExecutionContext context,
                        const std::function<AnyResult(const Dataset&, ExecutionContext)>& model) {
  if (data.groups.empty()) return model(data, context);
  return join_groups(get_group_keys(data), get_column_context(data.columns, context),
                     [&](std::size_t i, ExecutionContext local) {
                       return model(data.get_part(data.groups[i]), local);
                     });
}

AnyResult run_on_training_data(
    const ScanRequest& request, const Cell& event, ExecutionContext context,
    const std::function<void(TrainingData&)>& check,
    const std::function<AnyResult(TrainingData, ExecutionContext)>& model) {
  Dataset data = read_dataset(request, context);
  const ExecutionContext shared = get_column_context(data.columns, context);
  TrainingData whole = create_training_data(data, event, context.cancellation);
  Figure used_event = to_figure(whole.target.event);
  const Diagnostics diagnostics = whole.target.describe_event();
  const auto run_on_group = [&](std::size_t i, ExecutionContext local) {
    const Dataset::Group& group = data.groups[i];
    return model({Target(whole.target, group), get_column_parts(whole.predictors, group)}, local);
  };
  if (request.group_by) check(whole);
  AnyResult result = request.group_by ? join_groups(get_group_keys(data), shared, run_on_group)
                                      : model(std::move(whole), context);
  result->event = std::move(used_event);
  return with_diagnostics(std::move(result), diagnostics);
}

}  // namespace covary
