#include "columns/dense_ranks.hpp"

#include "base/key_sort.hpp"
#include "base/tally.hpp"
#include "summaries/row_store.hpp"

namespace covary {
namespace {

struct HashedKey {
  std::uint64_t hash() const { return mix(value, 0); }
  friend bool operator==(HashedKey a, HashedKey b) = default;

  std::uint64_t value;
};

// Sorts the rows, and sets ranks[row.other] for each.
Buffer<std::uint64_t> rank_by_sorting(std::span<SingleRow> rows, std::span<std::uint64_t> ranks,
                                      Cancellation& cancellation) {
  sort_by_key(rows, cancellation);
  Buffer<std::uint64_t> distinct;
  for_each_index(rows.size(), cancellation, [&](std::size_t i) {
    if (i == 0 || rows[i].key != rows[i - 1].key) distinct.emplace_back(rows[i].key);
    ranks[to_index(rows[i].other)] = distinct.size() - 1;
  });
  return distinct;
}

}  // namespace

Buffer<std::uint64_t> rank_densely(std::span<std::uint64_t> keys, Cancellation& cancellation) {
  // Once the hash table has outgrown the cache, sorting all rows is faster.
  Tally<HashedKey> table;
  std::size_t hashed_count = 0;
  for (; hashed_count < keys.size() && !table.outgrows_cache(); ++hashed_count) {
    cancellation.advance(2);
    keys[hashed_count] = table.add(HashedKey{keys[hashed_count]}, 1);
  }
  Buffer<SingleRow, 16> rows;
  if (hashed_count < keys.size()) {
    rows.extend(keys.size());
    for (std::size_t i = 0; i < keys.size(); ++i)
      rows[i] = {i < hashed_count ? table[static_cast<Id>(keys[i])].key.value : keys[i], i};
    return rank_by_sorting(rows.span(), keys, cancellation);
  }
  for (Id id = 0; id < table.size(); ++id) rows.emplace_back(table[id].key.value, id);
  Vector<std::uint64_t> ranks(rows.size());
  Buffer<std::uint64_t> distinct = rank_by_sorting(rows.span(), ranks, cancellation);
  for (std::uint64_t& key : keys) key = ranks[to_index(key)];
  return distinct;
}

}  // namespace covary
