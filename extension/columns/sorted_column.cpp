#include "columns/sorted_column.hpp"

namespace covary {

SortedColumn::SortedColumn(const Column& column, std::span<const Id> tags,
                           Cancellation& cancellation)
    : column_(column), cancellation_(cancellation) {
  const auto tagged = [=](std::size_t row) {
    return row | std::uint64_t{tags.empty() ? 0 : tags[row]} << 32;
  };
  if (column.has_remainders()) {
    RowStore store;
    store.reserve(column.size());
    for_each_index(column.size(), cancellation, [&](std::size_t row) {
      if (!column.is_missing(row)) store.add(column.key(row), {tagged(row), 0}, 1);
    });
    rows_ = std::move(store).take_single_rows(cancellation);
  } else {
    // Blanks may be common, so they are passed over without a branch.
    rows_.extend(column.size());
    SingleRow* next = rows_.begin();
    for_each_index(column.size(), cancellation, [&, keys = column.keys()](std::size_t row) {
      const std::uint64_t key = keys[row];
      *next = {key, tagged(row)};
      next += Column::is_missing_key(key) ? 0 : 1;
    });
    rows_.resize(static_cast<std::size_t>(next - rows_.begin()));
  }
  sort_by_key(rows_.span(), cancellation);
  std::size_t changes = 0;
  const std::span<const SingleRow> sorted = rows();
  for (std::size_t i = 1; i < sorted.size(); ++i)
    changes += sorted[i].key != sorted[i - 1].key ? 1U : 0U;
  distinct_values_ = sorted.empty() ? 0 : changes + 1;
  compute_positions();
}

void SortedColumn::compute_positions() {
  if (!column_.has_counts()) return;
  positions_.assign(1, 0);
  for (const SingleRow& value : rows_)
    positions_.push_back(positions_.back() + static_cast<std::uint64_t>(get_count(value)));
}

SortedColumn::Run SortedColumn::run_at(std::uint64_t position) const {
  const auto [start, end] =
      std::ranges::equal_range(rows_, rows_[get_index(position)].key, {}, &SingleRow::key);
  return {get_position(static_cast<std::size_t>(start - rows_.begin())),
          get_position(static_cast<std::size_t>(end - rows_.begin()))};
}

void SortedColumn::remove(std::span<const Run> runs) {
  if (runs.empty()) return;
  const auto find_row = [&](std::uint64_t position) { return rows_.begin() + get_index(position); };
  SingleRow* kept = find_row(runs[0].start);
  for (std::size_t i = 0; i < runs.size(); ++i) {
    kept = std::copy(find_row(runs[i].end),
                     i + 1 < runs.size() ? find_row(runs[i + 1].start) : rows_.end(), kept);
  }
  rows_.resize(static_cast<std::size_t>(kept - rows_.begin()));
  distinct_values_ -= runs.size();
  compute_positions();
}

std::uint64_t SortedColumn::count_up_to(Number value) const {
  const auto* end = std::ranges::partition_point(
      rows_, [&](const SingleRow& each) { return !(value < column_.number(get_row(each))); });
  return get_position(static_cast<std::size_t>(end - rows_.begin()));
}

}  // namespace covary
