// Sorts rows by their unsigned 64-bit `key`, in time linear in their number.
//
// It is a most-significant-digit radix sort. With Boost's pdqsort in its place, spearman and
// screen take 1.4 times as long from end to end, and cannot be interrupted. A piece too
// large for the scratch space is first split in place, so the scratch is at most a quarter of
// the rows (or 4 KB).
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>

#include "base/failure.hpp"
#include "base/integers.hpp"
#include "base/memory.hpp"

namespace covary {

template <class Row>
class KeySorter {
 public:
  static void sort(std::span<Row> rows, Cancellation& cancellation) {
    if (rows.size() <= tiny_size) return sort_tiny(rows);
    if (rows.size() <= stack_size) {
      std::array<Row, stack_size> scratch;
      return KeySorter(scratch, cancellation).sort_piece(rows);
    }
    Vector<Row> scratch(std::clamp(rows.size() / 4, stack_size, cache_size));
    KeySorter(scratch, cancellation).sort_piece(rows);
  }

 private:
  // An allocation is under 2 GiB, so positions fit 32 bits.
  using Position = std::uint32_t;

  static constexpr std::size_t tiny_size = 16;
  static constexpr std::size_t stack_size = 256;
  static constexpr std::size_t cache_size = 1U << 16;
  static constexpr std::size_t piece_count = 256;

  // Maps keys, in order, onto digits 0 to count - 1.
  struct Digits {
    Digits(std::span<const Row> rows, std::size_t about) {
      std::uint64_t highest = 0;
      for (const Row& row : rows) {
        lowest = std::min(lowest, row.key);
        highest = std::max(highest, row.key);
      }
      shift = std::max(0, std::bit_width(highest - lowest) - std::bit_width(about - 1));
      count = to_index((highest - lowest) >> shift) + 1;
    }
    std::size_t of(const Row& row) const { return to_index((row.key - lowest) >> shift); }

    std::uint64_t lowest = ~std::uint64_t{0};
    int shift;
    std::size_t count;
  };

  KeySorter(std::span<Row> scratch, Cancellation& cancellation)
      : scratch_(scratch), cancellation_(cancellation) {}

  // Finds each row's place by counting. No branch depends on the data, so none is mispredicted.
  static void sort_tiny(std::span<Row> rows) {
    std::array<Row, tiny_size> copy;
    std::copy(rows.begin(), rows.end(), copy.begin());
    unsigned taken = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      unsigned place = 0;
      for (std::size_t j = 0; j < rows.size(); ++j) place += copy[j].key < copy[i].key ? 1U : 0U;
      place += static_cast<unsigned>(std::countr_one(taken >> place));  // past equal keys
      taken |= 1U << place;
      rows[place] = copy[i];
    }
  }

  static void insertion_sort(std::span<Row> rows) {
    for (std::size_t i = 1; i < rows.size(); ++i) {
      if (rows[i - 1].key <= rows[i].key) continue;
      const Row row = rows[i];
      std::size_t place = i;
      for (; place > 0 && row.key < rows[place - 1].key; --place) rows[place] = rows[place - 1];
      rows[place] = row;
    }
  }

  void sort_piece(std::span<Row> rows) {
    cancellation_.advance(rows.size());
    const auto by_key = [](const Row& a, const Row& b) { return a.key < b.key; };
    if (std::is_sorted(rows.begin(), rows.end(), by_key)) return;
    if (rows.size() > scratch_.size()) return split_in_place(rows);
    const Digits digits(rows, rows.size());
    if (rows.size() <= stack_size) {
      std::array<Position, stack_size> counts{};
      return spread(rows, digits, {counts.data(), digits.count});
    }
    Vector<Position> counts(digits.count);
    spread(rows, digits, counts);
  }

  // With about one digit a row, few rows share a digit, and insertion sort finishes quickly.
  void spread(std::span<Row> rows, const Digits digits, std::span<Position> next) {
    Row* const copy = scratch_.data();
    for (std::size_t i = 0; i < rows.size(); ++i) {
      copy[i] = rows[i];
      ++next[digits.of(rows[i])];
    }
    Position start = 0;
    Position largest = 0;
    for (Position& slot : next) {
      largest = std::max(largest, slot);
      start += std::exchange(slot, start);
    }
    for (const Row& row : scratch_.first(rows.size())) rows[next[digits.of(row)]++] = row;
    if (largest > tiny_size) {
      start = 0;
      for (const Position end : next) {
        if (end - start > tiny_size) sort_piece(rows.subspan(start, end - start));
        start = end;
      }
    }
    insertion_sort(rows);
  }

  // Doubles crowd into a few of the top digits, so fine digits are joined into pieces of about
  // equal size. Rows are then swapped to their pieces as in American flag sort.
  void split_in_place(std::span<Row> rows) {
    const Digits digits(rows, std::min(rows.size() / 8, cache_size));
    Vector<std::uint16_t> piece_of(digits.count);
    const Vector<Position> ends = plan_pieces(rows, digits, piece_of);
    Vector<Position> next(ends.size());
    std::copy(ends.begin(), ends.end() - 1, next.begin() + 1);
    // Each swap settles one row. The row swapped in waits for the next sweep, which keeps
    // successive swaps independent of each other.
    while (next != ends) {
      for (std::size_t piece = 0; piece < ends.size(); ++piece) {
        cancellation_.advance(ends[piece] - next[piece]);
        for (Row& row : rows.subspan(next[piece], ends[piece] - next[piece])) {
          std::swap(row, rows[next[piece_of[digits.of(row)]]++]);
        }
      }
    }
    Position start = 0;
    for (const Position end : ends) {
      sort_piece(rows.subspan(start, end - start));
      start = end;
    }
  }

  // Gives each digit its piece, and returns where the pieces end.
  static Vector<Position> plan_pieces(std::span<const Row> rows, const Digits digits,
                                      std::span<std::uint16_t> piece_of) {
    Vector<Position> counts(digits.count);
    for (const Row& row : rows) ++counts[digits.of(row)];
    const std::size_t piece_size = std::max(rows.size() / piece_count, stack_size / 2);
    Vector<Position> ends{0};
    std::size_t filled = 0;
    for (std::size_t digit = 0; digit < digits.count; ++digit) {
      if (filled > 0 && counts[digit] > 0 && filled + counts[digit] > piece_size) {
        ends.push_back(ends.back());
        filled = 0;
      }
      filled += counts[digit];
      ends.back() += counts[digit];
      piece_of[digit] = static_cast<std::uint16_t>(ends.size() - 1);
    }
    return ends;
  }

  std::span<Row> scratch_;
  Cancellation& cancellation_;
};

template <class Row>
void sort_by_key(std::span<Row> rows, Cancellation& cancellation) {
  KeySorter<Row>::sort(rows, cancellation);
}

// A row that is nothing but its key.
struct BareKey {
  static constexpr Count count = 1;
  std::uint64_t key;
};

// Calls visit(run, before, size) for each run of equal keys in sorted rows. `before` and `size`
// add up the counts of the earlier rows and of the run.
template <class Row, class Visitor>
void for_each_tie(std::span<Row> rows, Visitor visit) {
  Count before = 0;
  for (std::size_t start = 0; start < rows.size();) {
    Count size = rows[start].count;
    std::size_t end = start + 1;
    for (; end < rows.size() && rows[end].key == rows[start].key; ++end) size += rows[end].count;
    visit(rows.subspan(start, end - start), before, size);
    before += size;
    start = end;
  }
}

}  // namespace covary
