#include "kernels/row_order.hpp"

#include "base/indexes.hpp"
#include "columns/dense_ranks.hpp"

namespace covary {
namespace {

// A number for each row, below `limit`, that orders the rows by the keys added so far.
class RowRanks {
 public:
  RowRanks(std::span<const Id> rows, Cancellation& cancellation)
      : rows_(rows), cancellation_(cancellation) {}

  void add_key(const SortKey& key) {
    const ColumnValues& values = *key.values;
    const std::uint64_t* const keys = values.keys.begin();
    if (values.is_coded() && key.is_less) {
      add_collated_codes(key);
    } else if (values.is_coded()) {
      append_digit(values.dictionary.size(), key.is_descending,
                   [&](std::size_t i) { return values.codes[rows_[i]]; });
    } else if (values.sql_type == ColumnValues::SqlType::integer && values.remainders.empty() &&
               values.max - values.min < static_cast<double>(get_max_bucket_count())) {
      append_digit(static_cast<std::size_t>(values.max - values.min) + 2, key.is_descending,
                   [&](std::size_t i) {
                     const std::uint64_t word = keys[rows_[i]];
                     return word == missing_key
                                ? 0
                                : static_cast<Id>(OrderKey::to_double(word) - values.min) + 1;
                   });
    } else {
      Buffer<std::uint64_t> ranks =
          gather([&](Id row) { return keys[row] == missing_key ? 0 : keys[row]; });
      const std::size_t rank_count = rank_densely(ranks.span(), cancellation_).size();
      append_digit(rank_count, key.is_descending, [&](std::size_t i) { return ranks[i]; });
      if (values.remainders.empty()) return;
      constexpr std::size_t remainder_limit = 1024;
      append_digit(remainder_limit, key.is_descending,
                   [&](std::size_t i) { return values.remainders[rows_[i]]; });
    }
  }

  Buffer<Id> partition_rows() {
    if (limit_ > get_max_bucket_count()) compress();
    Vector<Id> next(to_index(limit_));
    for_each_index(rows_.size(), cancellation_,
                   [&](std::size_t i) { ++next[to_index(ranks_[i])]; });
    std::exclusive_scan(next.begin(), next.end(), next.begin(), Id{0});
    Buffer<Id> indexes;
    indexes.extend(rows_.size());
    for_each_index(rows_.size(), cancellation_,
                   [&](std::size_t i) { indexes[i] = next[to_index(ranks_[i])]++; });
    return indexes;
  }

 private:
  std::size_t get_max_bucket_count() const { return 2 * rows_.size() + 256; }
  void compress() { limit_ = rank_densely(ranks_.span(), cancellation_).size(); }

  template <class GetWord>
  Buffer<std::uint64_t> gather(GetWord get_word) {
    Buffer<std::uint64_t> words;
    words.extend(rows_.size());
    for_each_index(rows_.size(), cancellation_,
                   [&](std::size_t i) { words[i] = get_word(rows_[i]); });
    return words;
  }

  // get_digit(i), for rows_[i], is below `radix`, which is below 2^32.
  template <class GetDigit>
  void append_digit(std::uint64_t radix, bool is_descending, GetDigit get_digit) {
    if (limit_ > std::numeric_limits<Id>::max()) compress();
    const bool is_first = ranks_.empty();
    if (is_first) ranks_.extend(rows_.size());
    for_each_index(rows_.size(), cancellation_, [&](std::size_t i) {
      const std::uint64_t digit = get_digit(i);
      ranks_[i] = (is_first ? 0 : ranks_[i] * radix) + (is_descending ? radix - 1 - digit : digit);
    });
    limit_ *= radix;
  }

  // Only the codes that occur are compared.
  void add_collated_codes(const SortKey& key) {
    Buffer<std::uint64_t> indexes = gather([&](Id row) { return key.values->codes[row]; });
    const Buffer<std::uint64_t> codes = rank_densely(indexes.span(), cancellation_);
    const auto is_less = [&](Id a, Id b) {
      cancellation_.advance(64);
      return key.is_less(key.values->dictionary.get_cell(to_index(codes[a])),
                         key.values->dictionary.get_cell(to_index(codes[b])));
    };
    // Unlike std::sort, a heap stays in bounds if a host's collation is inconsistent.
    Vector<Id> order = indexes_below<Id>(codes.size());
    std::ranges::make_heap(order, is_less);
    std::ranges::sort_heap(order, is_less);
    Vector<Id> ranks(codes.size());
    for (std::size_t i = 1; i < order.size(); ++i)
      ranks[order[i]] = ranks[order[i - 1]] + (is_less(order[i - 1], order[i]) ? 1 : 0);
    append_digit(codes.size(), key.is_descending,
                 [&](std::size_t i) { return ranks[to_index(indexes[i])]; });
  }

  std::span<const Id> rows_;
  Cancellation& cancellation_;
  Buffer<std::uint64_t> ranks_;
  std::uint64_t limit_ = 1;
};

}  // namespace

Buffer<Id> compute_sorted_indexes(std::span<const Id> rows, std::span<const SortKey> keys,
                                  Cancellation& cancellation) {
  RowRanks ranks(rows, cancellation);
  for (const SortKey& key : keys) ranks.add_key(key);
  return ranks.partition_rows();
}

RowIndex::RowIndex(const ColumnValues& values, std::size_t row_count, Cancellation& cancellation) {
  rows_.extend(row_count);
  fill_with_indexes(rows_);
  const Buffer<Id> indexes =
      compute_sorted_indexes(rows_.span(), std::array{SortKey{&values}}, cancellation);
  rows_ = scatter_rows<Id>(rows_.span(), indexes.span(), cancellation, std::identity());
  // NULL sorts first, but among keys its position is the last.
  const auto is_null = [&](Id row) { return get_position(values, row).key == missing_key; };
  std::ranges::rotate(rows_, std::ranges::partition_point(rows_, is_null));
  for_each_index(row_count, cancellation, [&](std::size_t i) {
    const OrderKey position = get_position(values, rows_[i]);
    if (i > 0 && position == positions_.end()[-1]) return;
    positions_.emplace_back(position);
    starts_.emplace_back(static_cast<Id>(i));
  });
  starts_.emplace_back(static_cast<Id>(row_count));
}

std::span<const Id> RowIndex::find_rows(PositionRange range) const {
  const OrderKey* const first = std::ranges::lower_bound(positions_, range.begin);
  const OrderKey* last = first;
  while (last != positions_.end() && *last < range.end) ++last;
  const auto get_start = [&](const OrderKey* position) {
    return rows_.begin() + starts_[static_cast<std::size_t>(position - positions_.begin())];
  };
  return {get_start(first), get_start(last)};
}

}  // namespace covary
