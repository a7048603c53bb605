// Keeps rows of two keys for the rank statistics, which have no summary smaller than the data.
//
// A row takes 16 bytes; 8 more once any row has a count other than 1; and 4 more once any integer
// is too large for a double.
#pragma once

#include <array>
#include <span>

#include "base/buffer.hpp"
#include "base/failure.hpp"
#include "base/integers.hpp"
#include "base/tally.hpp"
#include "values/order_key.hpp"

namespace covary {

struct SingleRow {
  static constexpr Count count = 1;
  std::uint64_t key;
  std::uint64_t other;
};

struct CountedRow {
  std::uint64_t key;
  std::uint64_t other;
  Count count;
};

class RowStore {
 public:
  [[gnu::always_inline]] void add(OrderKey key, OrderKey other, Count count) {
    if (count == 1 && is_plain_ && key.remainder == 0 && other.remainder == 0) {
      single_.emplace_back(key.key, other.key);
    } else {
      add_unusual({key.key, other.key, count}, {key.remainder, other.remainder});
    }
  }

  std::size_t size() const { return (is_counted_ ? counted_.size() : single_.size()) - oldest_; }
  void reserve(std::size_t rows) { single_.reserve(rows); }
  RowStore copy() const;
  // Appends the other's rows. With `ids`, each row's `other` is an index into them.
  void append(const RowStore& other, std::span<const Id> ids, Cancellation& cancellation);

  // Calls use(std::span<Row>) on all rows, as SingleRow or CountedRow. Their keys then compare as
  // the numbers did. The rows are the caller's to sort and overwrite, so this ends the store.
  template <class User>
  void consume(Cancellation& cancellation, User use) && {
    if (!is_plain_ || oldest_ > 0) prepare(cancellation);
    with_rows([&](auto& rows) { use(rows.span()); });
  }

  // For a statistic that needs the values themselves. Calls visit(key, other, count) on each row.
  template <class Visitor>
  void for_each(Cancellation& cancellation, Visitor visit) {
    with_rows([&](const auto& rows) {
      for (std::size_t i = oldest_; i < rows.size(); ++i) {
        cancellation.advance(1);
        visit(OrderKey{rows[i].key, remainders_.empty() ? std::uint16_t{0} : remainders_[i][0]},
              rows[i].other, rows[i].count);
      }
    });
  }

  // The same, for a store whose counts are all 1.
  Buffer<SingleRow, 16> take_single_rows(Cancellation& cancellation) && {
    prepare(cancellation);
    return std::move(single_);
  }

 private:
  using Remainders = std::array<std::uint16_t, 2>;

  template <class User>
  void with_rows(User use) {
    if (is_counted_) {
      use(counted_);
    } else {
      use(single_);
    }
  }

  void add_unusual(CountedRow row, Remainders remainders);
  void remove(CountedRow row, Remainders remainders);
  void drop_removed();
  void prepare(Cancellation& cancellation);

  Buffer<SingleRow, 16> single_;
  Buffer<CountedRow> counted_;
  Buffer<Remainders> remainders_;  // one a row, or none
  std::size_t oldest_ = 0;         // rows before this one have left the window
  bool is_counted_ = false;
  bool is_plain_ = true;  // no counts and no remainders
};

// Twice the distance of a run's mean rank from the mean of all n ranks: a whole number.
constexpr Count centred_rank(Count before, Count size, Count n) { return 2 * before + size - n; }

}  // namespace covary
