// Lists of places: 0, 1, 2 and so on. Not every libc++ that we build with has std::ranges::iota.
#pragma once

#include <numeric>
#include <ranges>

#include "base/memory.hpp"

namespace covary {

template <std::ranges::range Range>
void fill_with_indexes(Range&& range) {
  std::iota(range.begin(), range.end(), std::ranges::range_value_t<Range>{0});
}

template <class Index = std::size_t>
Vector<Index> indexes_below(std::size_t limit) {
  Vector<Index> indexes(limit);
  fill_with_indexes(indexes);
  return indexes;
}

}  // namespace covary
