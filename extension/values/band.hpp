// Text that names a range of numbers, such as "640-644", "3+", "< 1 year" or "more than 69000".
#pragma once

#include <optional>

#include "values/cell.hpp"

namespace covary {

struct Band {
  // A number with a unit, such as "36 months", is a band too.
  static std::optional<Band> of(const Cell& cell);
  bool is_range() const { return low < high; }

  // Spans of time are in months.
  double low;
  double high;
  String unit;
};

}  // namespace covary
