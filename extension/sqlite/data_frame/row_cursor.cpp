#include "sqlite/data_frame/row_cursor.hpp"

#include <numeric>

#include "sqlite/data_frame/conditions.hpp"
#include "sqlite/host.hpp"

namespace covary {

RowCursor::RowCursor(sqlite3* db, std::shared_ptr<Snapshot> snapshot)
    : db_(db), snapshot_(std::move(snapshot)), cancellation_(cancellation_of(db)) {}

// Of the conditions that have an index, the one with the fewest rows gives the candidates.
void RowCursor::add_filters(std::span<const PlanStep> conditions, sqlite3_value** operands) {
  const RowIndex* best_index = nullptr;
  std::size_t best_filter = 0;
  for (const PlanStep& step : conditions) {
    RowFilter& filter =
        filters_.emplace_back(create_filter(*snapshot_, step, *operands++, cancellation_));
    filter.merge_ranges();
    // One scan costs less than an index, so a list gets one only if the cursor is run again.
    const bool builds_index =
        step.is_lookup && (step.operation != PlanStep::Operation::in_list || has_started_);
    if (!step.is_equality() || !(builds_index || snapshot_->has_row_index(step.column))) continue;
    const RowIndex& index = snapshot_->get_row_index(step.column, cancellation_);
    std::span<const Id> rows;
    std::size_t row_count = 0;
    for (const PositionRange& range : filter.get_ranges())
      row_count += (rows = index.find_rows(range)).size();
    if (row_count >= candidate_count_) continue;
    candidate_count_ = row_count;
    indexed_rows_ = rows.data();
    best_index = &index;
    best_filter = filters_.size() - 1;
  }
  if (best_index != nullptr) {
    use_index(*best_index, filters_[best_filter]);
    filters_.erase(filters_.begin() + static_cast<std::ptrdiff_t>(best_filter));
  }
  for (RowFilter& filter : filters_) filter.prepare(candidate_count_);
}

// Rows are returned in the table's order, whichever index finds them.
void RowCursor::use_index(const RowIndex& index, const RowFilter& filter) {
  const std::span ranges = filter.get_ranges();
  if (ranges.empty() ||
      (ranges.size() == 1 && std::ranges::is_sorted(std::span(indexed_rows_, candidate_count_))))
    return;
  merged_rows_.clear();
  merged_rows_.extend(candidate_count_);
  for (Id* end = merged_rows_.begin(); const PositionRange& range : ranges)
    end = std::ranges::copy(index.find_rows(range), end).out;
  cancellation_.advance(16 * candidate_count_);
  std::ranges::sort(merged_rows_);
  indexed_rows_ = merged_rows_.begin();
}

void RowCursor::start(std::span<const PlanStep> steps, sqlite3_value** operands) {
  position_ = end_ = indexed_rows_ = nullptr;
  filters_.clear();
  sorted_columns_.clear();
  selected_rows_.clear();
  next_candidate_ = 0;
  candidate_count_ = snapshot_->frame.row_count;
  const auto first_sort_key = std::ranges::find_if(steps, &PlanStep::is_sort_key);
  add_filters({steps.begin(), first_sort_key}, operands);
  has_started_ = true;
  if (first_sort_key == steps.end()) return select_more_rows();
  if (filters_.empty()) selected_rows_.reserve(candidate_count_);
  while (next_candidate_ < candidate_count_) select_chunk();
  const auto first_read = std::ranges::find(steps, PlanStep::Operation::read, &PlanStep::operation);
  sort_selected_rows({first_sort_key, first_read}, {first_read, steps.end()});
  position_ = selected_rows_.begin();
  end_ = selected_rows_.end();
}

void RowCursor::select_chunk() {
  // Chunks start small, for a query that needs only the first rows.
  const std::size_t size = std::min(std::clamp<std::size_t>(next_candidate_, 16, 1024),
                                    candidate_count_ - next_candidate_);
  cancellation_.advance(size * filters_.size());
  const std::size_t previous_size = selected_rows_.size();
  selected_rows_.extend(size);
  std::span rows = selected_rows_.span().last(size);
  if (indexed_rows_ != nullptr) {
    std::copy_n(indexed_rows_ + next_candidate_, size, rows.begin());
  } else {
    for (std::size_t i = 0; i < rows.size(); ++i) rows[i] = static_cast<Id>(next_candidate_ + i);
  }
  next_candidate_ += size;
  for (const RowFilter& filter : filters_) rows = rows.first(filter.select_rows(rows));
  selected_rows_.resize(previous_size + rows.size());
}

void RowCursor::select_more_rows() {
  position_ = end_ = nullptr;
  selected_rows_.clear();
  while (selected_rows_.empty() && next_candidate_ < candidate_count_) select_chunk();
  position_ = selected_rows_.begin();
  end_ = selected_rows_.end();
}

void RowCursor::sort_selected_rows(std::span<const PlanStep> sort_keys,
                                   std::span<const PlanStep> read_columns) {
  if (selected_rows_.size() < 2) return;
  const std::span<const Id> rows = selected_rows_.span();
  const Buffer<Id> indexes = compute_order(sort_keys);
  for (const PlanStep& step : read_columns) {
    const ColumnValues& values = snapshot_->frame.values[step.column];
    SortedCopy& copy = sorted_columns_.emplace_back(step.column);
    if (values.is_coded()) {
      copy.codes = scatter_rows<Id>(rows, indexes.span(), cancellation_,
                                    [&](Id row) { return values.codes[row]; });
    } else {
      copy.keys = scatter_rows<std::uint64_t>(rows, indexes.span(), cancellation_,
                                              [&](Id row) { return values.keys[row]; });
    }
  }
  selected_rows_ = scatter_rows<Id>(rows, indexes.span(), cancellation_, std::identity());
}

Buffer<Id> RowCursor::compute_order(std::span<const PlanStep> sort_keys) {
  // The host may have replaced a collation, so SQLite itself compares the distinct values.
  std::array<std::optional<Statement>, 3> comparisons;
  Vector<SortKey> keys;
  for (const PlanStep& step : sort_keys) {
    const ColumnValues& values = snapshot_->get_values(step.column);
    SortKey& key = keys.emplace_back(&values, step.operation == PlanStep::Operation::descending);
    if (values.has_numeric_affinity()) continue;
    const Collation collation = snapshot_->frame.collations[step.column];
    if (collation == Collation::binary && snapshot_->is_utf8) {
      if (values.dictionary.has_ties()) key.is_less = is_cell_less;
      continue;
    }
    std::optional<Statement>& statement = comparisons.at(static_cast<std::size_t>(collation));
    if (!statement)
      statement.emplace(db_, concat("SELECT ?1 < ?2 COLLATE ", get_collation_name(collation)));
    key.is_less = [&comparison = *statement](const Cell& a, const Cell& b) {
      if (a.type != Cell::Type::text || b.type != Cell::Type::text) return is_cell_less(a, b);
      sqlite3_reset(comparison.handle());
      comparison.bind(1, a);
      comparison.bind(2, b);
      return comparison.step() && comparison.column(0).number.as_integer() == 1;
    };
  }
  return compute_sorted_indexes(selected_rows_.span(), keys, cancellation_);
}

}  // namespace covary
