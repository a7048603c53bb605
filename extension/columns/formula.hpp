// Model formulas in Wilkinson and Rogers' (1973) notation, with R's meanings.
#pragma once

#include <span>
#include <string_view>

#include "base/indexes.hpp"
#include "base/memory.hpp"
#include "columns/record_batch.hpp"

namespace covary {

// All members are indexes of the source's columns.
struct Formula {
  static constexpr std::size_t max_length = 20'000;  // bytes
  static constexpr std::size_t max_depth = 32;       // of parentheses
  static constexpr std::size_t max_effect_count = 2000;

  std::size_t target = 0;
  ColumnList columns;          // of the effects, in order of first appearance
  ColumnList labels;           // those in C()
  ColumnList unnamed;          // those that only `.` includes
  Vector<ColumnList> effects;  // the columns of each, main effects first
};

// An error gives the position, in characters from 1.
Formula parse_formula(std::string_view text, std::span<const String> column_names);

}  // namespace covary
