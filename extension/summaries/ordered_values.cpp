#include "summaries/ordered_values.hpp"

namespace covary {

// Returns the last block that starts at or below `key`, or the first block.
std::size_t OrderedValues::find_block(BareKey key) const {
  const auto get_min_key = [](const Block& block) { return block[0].key; };
  return static_cast<std::size_t>(
      std::ranges::upper_bound(later_blocks_, key.key, {}, get_min_key) - later_blocks_.begin());
}

void OrderedValues::insert(BareKey key) {
  const std::size_t index = find_block(key);
  Block& block = get_block(index);
  const auto position = std::ranges::upper_bound(block, key.key, {}, &BareKey::key) - block.begin();
  block.emplace_back(key);
  std::copy_backward(block.begin() + position, block.end() - 1, block.end());
  block.begin()[position] = key;
  if (index < cursor_block_) ++cursor_rank_;
  if (block.size() <= max_block_size) return;

  Block upper_half;
  upper_half.assign(block.span().subspan(max_block_size / 2));
  block.resize(max_block_size / 2);
  later_blocks_.insert(later_blocks_.begin() + static_cast<std::ptrdiff_t>(index),
                       std::move(upper_half));
  if (index < cursor_block_) ++cursor_block_;
}

void OrderedValues::remove(double value, Cancellation& cancellation) {
  sort(cancellation);
  const BareKey removed{OrderKey::of_double(value)};
  const std::size_t index = find_block(removed);
  Block& block = get_block(index);
  BareKey* const after = std::ranges::upper_bound(block, removed.key, {}, &BareKey::key);
  if (after == block.begin() || after[-1].key != removed.key)
    throw InputError(
        "a row changed its value while in the window; compute the arguments in a subquery");
  std::copy(after, block.end(), after - 1);
  block.resize(block.size() - 1);
  --size_;
  if (index < cursor_block_) --cursor_rank_;
  if (!block.empty() || index == 0) return;

  later_blocks_.erase(later_blocks_.begin() + static_cast<std::ptrdiff_t>(index - 1));
  if (index == cursor_block_) cursor_rank_ -= get_block(index - 1).size();
  if (index <= cursor_block_) --cursor_block_;
}

void OrderedValues::sort(Cancellation& cancellation) {
  if (std::exchange(is_sorted_, true)) return;
  sort_by_key(first_block_.span(), cancellation);
  for (std::size_t start = max_block_size; start < size_; start += max_block_size) {
    later_blocks_.emplace_back().assign(
        first_block_.span().subspan(start, std::min(max_block_size, size_ - start)));
  }
  first_block_.resize(std::min(size_, max_block_size));
}

std::array<double, 2> OrderedValues::get_pair(std::size_t rank) {
  while (rank < cursor_rank_) cursor_rank_ -= get_block(--cursor_block_).size();
  while (rank >= cursor_rank_ + get_block(cursor_block_).size())
    cursor_rank_ += get_block(cursor_block_++).size();
  Block& block = get_block(cursor_block_);
  BareKey* const value = block.begin() + (rank - cursor_rank_);
  if (!is_sorted_) std::ranges::nth_element(block, value, {}, &BareKey::key);
  const BareKey* const next =
      rank + 1 == size_          ? value
      : value + 1 == block.end() ? get_block(cursor_block_ + 1).begin()
      : is_sorted_               ? value + 1
                   : std::ranges::min_element(value + 1, block.end(), {}, &BareKey::key);
  return {OrderKey::to_double(value->key), OrderKey::to_double(next->key)};
}

}  // namespace covary
