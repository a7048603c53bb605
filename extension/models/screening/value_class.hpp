// A bin as users see it: which values it holds, and its row in a result.
#pragma once

#include <tuple>

#include "models/screening/bin_table.hpp"
#include "statistics/report.hpp"

namespace covary {

// A member belongs to its class even if it also lies in another's range.
struct ValueClass {
  struct Range {
    Number low;  // left out; either end may be infinite
    Number high;
  };

  // "(10, 20]", a lone member as it is, "a, b or missing", or NULL for the missing alone.
  Figure label(const Column& column) const;

  std::optional<Range> range;
  Vector<OwnedLabel> members;
  bool has_missing = false;
};

// A class for each range between these cuts.
Vector<ValueClass> classes_between(std::span<const Number> cuts);

// Unless one of them has the missing values.
void add_missing_class(Vector<ValueClass>& classes);

struct BinRow {
  BinRow() = default;
  BinRow(std::size_t place, const ValueClass& values, const Column& column, const BinTable& bins,
         std::size_t level);

  std::size_t number = 0;
  Figure label, members, low, high;
  bool is_missing = false;
  Count n = 0, events = 0, non_events = 0;
  std::optional<double> event_rate;
  double woe = 0, iv = 0;
};

// A row of a binning or a card. Some are no class.
struct NamedBin {
  String name;
  std::optional<BinRow> bin;
  Diagnostics notes = {};
};

}  // namespace covary
