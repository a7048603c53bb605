#include "kernels/row_filter.hpp"

namespace covary {
namespace {

template <class Predicate>
std::size_t select_if(std::span<Id> rows, Predicate is_accepted) {
  std::size_t count = 0;
  for (const Id row : rows) {
    rows[count] = row;
    count += is_accepted(row) ? 1U : 0U;
  }
  return count;
}

template <class Word>
std::size_t select_in_range(std::span<Id> rows, const Word* words, PositionRange range) {
  // No position has a remainder, so a bound with one lies before the next key.
  const std::uint64_t begin = range.begin.key + (range.begin.remainder > 0 ? 1 : 0);
  const std::uint64_t width = range.end.key + (range.end.remainder > 0 ? 1 : 0) - begin;
  return select_if(rows, [=](Id row) { return words[row] - begin < width; });
}

}  // namespace

PositionRange find_positions(const ColumnValues& values, const Cell& value) {
  if (values.is_coded()) {
    const auto [begin, end] = values.dictionary.find_equal_range(value);
    return {{begin, 0}, {end, 0}};
  }
  if (value.type == Cell::Type::null) return {{missing_key, 0}, {missing_key, 1}};
  if (value.type != Cell::Type::number) return {{missing_key, 0}, {missing_key, 0}};
  const OrderKey key = OrderKey::of(value.number);
  return {key, {key.key, static_cast<std::uint16_t>(key.remainder + 1)}};
}

PositionRange get_value_positions(const ColumnValues& values) {
  if (values.is_coded()) return {{Dictionary::null_code + 1, 0}, {values.dictionary.size(), 0}};
  return {{0, 0}, {missing_key, 0}};
}

void RowFilter::merge_ranges() {
  if (ranges_.size() < 2) return;
  std::ranges::sort(ranges_, {}, &PositionRange::begin);
  std::size_t last = 0;
  for (const PositionRange& range : ranges_) {
    if (range.begin > ranges_[last].end) ranges_[++last] = range;
    ranges_[last].end = std::max(ranges_[last].end, range.end);
  }
  ranges_.resize(last + 1);
}

void RowFilter::prepare(std::size_t row_count) {
  if (ranges_.size() < 2 || !values_->is_coded() || row_count < values_->dictionary.size() / 8)
    return;
  is_accepted_.resize(values_->dictionary.size());
  for (const auto& [begin, end] : ranges_)
    std::fill_n(&is_accepted_[to_index(begin.key)], end.key - begin.key, 1);
}

std::size_t RowFilter::select_rows(std::span<Id> rows) const {
  const ColumnValues& values = *values_;
  if (!is_accepted_.empty())
    return select_if(rows, [&](Id row) { return is_accepted_[values.codes[row]] != 0; });
  if (ranges_.size() == 1 && values.is_coded())
    return select_in_range(rows, values.codes.begin(), ranges_[0]);
  if (ranges_.size() == 1 && values.remainders.empty())
    return select_in_range(rows, values.keys.begin(), ranges_[0]);
  return select_if(rows, [&](Id row) {
    const OrderKey position = get_position(values, row);
    const auto* const range = std::ranges::upper_bound(ranges_, position, {}, &PositionRange::end);
    return range != ranges_.end() && range->begin <= position;
  });
}

}  // namespace covary
