#include "summaries/row_store.hpp"

#include <algorithm>

#include "base/key_sort.hpp"

namespace covary {
namespace {

std::uint64_t integer_key(std::int64_t value) {
  return static_cast<std::uint64_t>(value) ^ top_bit;
}

// Rewrites one column of keys, with their remainders, as plain keys in the same order.
template <class Row, class RemainderOf>
void absorb_remainders(std::span<Row> rows, std::uint64_t Row::* column, RemainderOf remainder_of,
                       Cancellation& cancellation) {
  const auto number_at = [&](std::size_t i) {
    return OrderKey{rows[i].*column, remainder_of(i)}.number();
  };
  std::size_t large_count = 0;
  bool all_whole = true;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (remainder_of(i) != 0) ++large_count;
    all_whole = all_whole && number_at(i).whole();
  }
  if (large_count == 0) return;
  if (all_whole) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      rows[i].*column = integer_key(number_at(i).whole().value_or(0));
    }
    return;
  }

  // Large integers among fractions. Each key moves up by the number of large integers at or below
  // it, which makes room for them. The keys that NaNs would have leave enough space on top.
  Vector<BareKey> large;
  large.reserve(large_count);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (remainder_of(i) != 0) large.push_back({integer_key(number_at(i).as_integer())});
  }
  sort_by_key<BareKey>(large, cancellation);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    cancellation.advance(16);
    const auto above =
        std::upper_bound(large.begin(), large.end(), number_at(i), [](Number value, BareKey entry) {
          return value < Number::integer(static_cast<std::int64_t>(entry.key ^ top_bit));
        });
    rows[i].*column += static_cast<std::uint64_t>(above - large.begin());
  }
}

}  // namespace

void RowStore::add_unusual(CountedRow row, Remainders remainders) {
  if (row.count < 0) return remove({row.key, row.other, -row.count}, remainders);
  if (row.count != 1 && !is_counted_) {
    counted_.reserve(single_.size());
    for (const SingleRow& single : single_) {
      counted_.emplace_back(single.key, single.other, Count{1});
    }
    single_ = {};
    is_counted_ = true;
  }
  is_plain_ = false;
  if (!remainders_.empty() || remainders != Remainders{}) {
    remainders_.resize(single_.size() + counted_.size());
    remainders_.emplace_back(remainders);
  }
  if (is_counted_) {
    counted_.emplace_back(row);
  } else {
    single_.emplace_back(row.key, row.other);
  }
}

// A window lets its oldest row go, so the search ends at once. SQLite does not promise that.
void RowStore::remove(CountedRow row, Remainders remainders) {
  with_rows([&](auto& rows) {
    for (std::size_t i = oldest_; i < rows.size(); ++i) {
      if (rows[i].key != row.key || rows[i].other != row.other || rows[i].count != row.count) {
        continue;
      }
      if (!remainders_.empty()) {
        if (remainders_[i] != remainders) continue;
        remainders_[i] = remainders_[oldest_];
      }
      rows[i] = rows[oldest_];
      if (2 * ++oldest_ >= rows.size()) drop_removed();
      return;
    }
    throw InputError(
        "a row changed its value while in the window; compute the arguments in a subquery");
  });
}

void RowStore::drop_removed() {
  with_rows([&](auto& rows) { rows.drop_front(oldest_); });
  if (!remainders_.empty()) remainders_.drop_front(oldest_);
  oldest_ = 0;
}

RowStore RowStore::copy() const {
  RowStore result;
  if (is_counted_) {
    result.counted_.assign(counted_.span().subspan(oldest_));
  } else {
    result.single_.assign(single_.span().subspan(oldest_));
  }
  if (!remainders_.empty()) result.remainders_.assign(remainders_.span().subspan(oldest_));
  result.is_counted_ = is_counted_;
  result.is_plain_ = is_plain_;
  return result;
}

void RowStore::append(const RowStore& other, std::span<const Id> ids, Cancellation& cancellation) {
  const auto append_rows = [&](const auto& rows) {
    for (std::size_t i = other.oldest_; i < rows.size(); ++i) {
      cancellation.advance(1);
      const Remainders remainders = other.remainders_.empty() ? Remainders() : other.remainders_[i];
      add({rows[i].key, remainders[0]},
          {ids.empty() ? rows[i].other : ids[to_index(rows[i].other)], remainders[1]},
          rows[i].count);
    }
  };
  other.is_counted_ ? append_rows(other.counted_) : append_rows(other.single_);
}

void RowStore::prepare(Cancellation& cancellation) {
  if (oldest_ > 0) drop_removed();
  if (remainders_.empty()) return;
  with_rows([&]<class Row, std::size_t Size>(Buffer<Row, Size>& rows) {
    absorb_remainders(
        rows.span(), &Row::key, [&](std::size_t i) { return remainders_[i][0]; }, cancellation);
    absorb_remainders(
        rows.span(), &Row::other, [&](std::size_t i) { return remainders_[i][1]; }, cancellation);
  });
  remainders_ = {};
}

}  // namespace covary
