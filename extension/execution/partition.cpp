#include "execution/partition.hpp"

#include "columns/column_checks.hpp"

namespace covary {
namespace {

struct PendingBatches final : SinkState {
  Vector<DecodedBatch> batches;
};

}  // namespace

Partition::Partition(const BoundPlan& plan)
    : is_grouped_(!plan.group_keys.collations.empty()),
      ends_with_weight_(plan.ends_with_weight),
      table_(plan.group_keys) {}

std::unique_ptr<SinkState> Partition::create_state() const {
  return std::make_unique<PendingBatches>();
}

void Partition::update(SinkState& state, const DecodedBatch& batch,
                       Cancellation& /*cancellation*/) const {
  if (is_grouped_) static_cast<PendingBatches&>(state).batches.push_back(batch);
}

void Partition::combine(SinkState& state, Cancellation& /*cancellation*/) {
  Vector<DecodedBatch>& batches = static_cast<PendingBatches&>(state).batches;
  for (const auto& [columns, values, selection] : batches) {
    row_groups_.extend(selection.rows.size());
    table_.assign(*values, selection, row_groups_.span().last(selection.rows.size()));
    if (selection.rows.size() == values->rows()) continue;
    // A group counts its rows that lack the target, and exists even if all of them do.
    std::array<std::uint8_t, RecordBatch::max_rows> dropped;
    std::size_t dropped_count = 0;
    for (std::size_t row = 0, next = 0; row < values->rows(); ++row) {
      const bool is_selected = next < selection.rows.size() && selection.rows[next] == row;
      next += is_selected ? 1 : 0;
      if (!is_selected && selection.get_count(row) > 0)
        dropped[dropped_count++] = static_cast<std::uint8_t>(row);
    }
    std::array<Id, RecordBatch::max_rows> groups;
    table_.assign(*values, {std::span(dropped).first(dropped_count), selection.counts},
                  std::span(groups).first(dropped_count));
  }
  batches.clear();
}

// A counting sort, which keeps the order of each group's rows.
void Partition::sort_by_group(ExecutionContext context) {
  Vector<Column>& columns = dataset.columns;
  const bool has_counts = !columns.empty() && columns[0].has_counts();
  Vector<Id> next(table_.size());
  Vector<Count> retained_counts(has_counts ? table_.size() : 0);
  for (const Id group : row_groups_) ++next[group];
  for (std::size_t row = 0; has_counts && row < row_groups_.size(); ++row)
    retained_counts[row_groups_[row]] += columns[0].get_count(row);
  for (Id first = 0; const Id group : table_.sort(context.cancellation)) {
    context.cancellation.advance(16);
    const Count retained_count = has_counts ? retained_counts[group] : next[group];
    dataset.groups.push_back(
        {table_.get_key(group), first, next[group],
         static_cast<std::uint64_t>(table_.get_row_count(group) - retained_count)});
    first += std::exchange(next[group], first);
  }

  const std::span<Id> destinations = row_groups_.span();
  for_each_index(destinations.size(), context.cancellation,
                 [&](std::size_t row) { destinations[row] = next[destinations[row]]++; });
  const ExecutionContext shared = get_column_context(columns, context);
  const auto reorder = [&](std::size_t task, Cancellation& cancellation) {
    Buffer<std::uint64_t> scratch;
    for (std::size_t i = task; i < columns.size(); i += shared.workers + 1) {
      cancellation.advance(destinations.size());
      columns[i].reorder(destinations, scratch);
    }
  };
  run_tasks(shared.workers + 1, shared, std::cref(reorder));
}

void Partition::finalize(ScanResult result, ExecutionContext context) {
  Vector<Column>& columns = dataset.columns = std::move(result.columns);
  if (is_grouped_) sort_by_group(context);
  if (!columns.empty()) dataset.weights = Weights(columns[0].counts());
  if (!ends_with_weight_) return;
  if (columns.back().size() > 0) dataset.weights = Weights(columns.back());
  columns.pop_back();
}

}  // namespace covary
