// The latest rows of one group's terms. A kernel needs whole blocks, and the rows of many groups
// come interleaved.
#pragma once

#include "base/prefetch.hpp"
#include "columns/terms.hpp"

namespace covary {

class RowBuffer {
 public:
  // Memory for the blocks that a RowBuffer yields.
  struct Scratch {
    Buffer<TermBlock> blocks;
    Buffer<Count> counts;
  };

  std::size_t size() const { return size_; }

  // No term has remainders. Either all rows come with counts, or none does.
  [[gnu::always_inline]] void append(const TermRows& rows, std::size_t row) {
    const std::size_t width = rows.terms.size() + (rows.counts.empty() ? 0 : 1);
    // In large steps, since many groups grow at once.
    if (size_ == 0 || size_ == 4 || size_ == 16 || (size_ >= 64 && std::has_single_bit(size_)))
      values_.reserve(std::max<std::size_t>((size_ < 64 ? 4 : 2) * size_, 4) * width);
    values_.extend(width);
    double* const values = values_.end() - width;
    for (std::size_t i = 0; i < rows.terms.size(); ++i) values[i] = rows.terms[i].values[row];
    if (!rows.counts.empty()) values[width - 1] = static_cast<double>(rows.counts[row]);
    ++size_;
  }
  // The next row begins in the same cache line, or in the one that the processor loads after it.
  void prefetch_end() const {
    if (size_ > 0) prefetch(values_[values_.size() - 1]);
  }
  void append(const RowBuffer& other) {
    values_.extend(other.values_.size());
    std::ranges::copy_backward(other.values_, values_.end());
    size_ += other.size_;
  }
  void clear() {
    values_.clear();
    size_ = 0;
  }

  // Calls visit(TermRows) on each block.
  template <class Visitor>
  void for_each_block(std::size_t term_count, Scratch& scratch, Visitor visit) const {
    for (std::size_t first = 0; first < size_; first += RecordBatch::max_rows)
      visit(get_block(term_count, first, scratch));
  }

 private:
  TermRows get_block(std::size_t term_count, std::size_t first, Scratch& scratch) const;

  Buffer<double> values_;  // row by row, each followed by its count if it has one
  std::size_t size_ = 0;
};

}  // namespace covary
