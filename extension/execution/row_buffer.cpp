#include "execution/row_buffer.hpp"

namespace covary {

TermRows RowBuffer::get_block(std::size_t term_count, std::size_t first, Scratch& scratch) const {
  const std::size_t width = values_.size() / size_;
  const std::size_t row_count = std::min(RecordBatch::max_rows, size_ - first);
  const double* const values = &values_[first * width];
  if (scratch.blocks.size() < term_count) scratch.blocks.extend(term_count - scratch.blocks.size());
  for (std::size_t i = 0; i < term_count; ++i) {
    TermBlock& block = scratch.blocks[i];
    bool has_missing = false;
    for (std::size_t row = 0; row < row_count; ++row)
      has_missing |= std::isnan(block.values[row] = values[row * width + i]);
    block.has_missing = has_missing;
    block.has_remainders = false;
  }
  scratch.counts.clear();
  for (std::size_t row = 0; width > term_count && row < row_count; ++row)
    scratch.counts.emplace_back(static_cast<Count>(values[row * width + term_count]));
  return {scratch.blocks.span().first(term_count), row_count, scratch.counts.span()};
}

}  // namespace covary
