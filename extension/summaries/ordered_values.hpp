// The values of one column, for percentiles. Only a window keeps them sorted.
#pragma once

#include <algorithm>
#include <array>

#include "base/buffer.hpp"
#include "base/key_sort.hpp"
#include "values/order_key.hpp"

namespace covary {

// Sorted values are held in blocks of bounded size, so an insertion moves only part of one block.
class OrderedValues {
 public:
  std::size_t size() const { return size_; }

  void add(double value) {
    const BareKey added{OrderKey::of_double(value)};
    is_sorted_ ? insert(added) : first_block_.emplace_back(added);
    ++size_;
  }

  void remove(double value, Cancellation& cancellation);
  void sort(Cancellation& cancellation);

  // Returns the value of this rank, from 0, and the next, or the same again if it is the last.
  std::array<double, 2> get_pair(std::size_t rank);

 private:
  using Block = Buffer<BareKey, 16>;
  static constexpr std::size_t max_block_size = 1024;

  Block& get_block(std::size_t index) {
    return index == 0 ? first_block_ : later_blocks_[index - 1];
  }
  std::size_t find_block(BareKey key) const;
  void insert(BareKey key);

  Block first_block_;           // all values, until they are sorted
  Vector<Block> later_blocks_;  // none is empty
  std::size_t size_ = 0;
  bool is_sorted_ = false;
  // The block of the last rank that was requested, and the number of values before it.
  std::size_t cursor_block_ = 0;
  std::size_t cursor_rank_ = 0;
};

}  // namespace covary
