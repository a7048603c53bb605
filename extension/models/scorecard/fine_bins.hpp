// The bins from which a predictor's classes are made.
#pragma once

#include "models/screening/value_class.hpp"

namespace covary {

// Of the event rate, from the first bin to the last.
enum class Trend { automatic, ascending, descending, none, monotone };

struct ClassOptions {
  std::size_t bins = 10;
  double min_share = 0.02;
  Trend trend = Trend::automatic;       // of all columns that have an order
  Vector<std::optional<Trend>> trends;  // by column of the source, if any is given
  ValuesByColumn special;
};

struct FineBins {
  FineBins() = default;
  // `values` are there if the column holds numbers. The special values are removed from them.
  FineBins(const Target& target, const Column& predictor, SortedColumn* values,
           const ClassOptions& options, Cancellation& cancellation);
  // The user's classes, which stay as they are.
  FineBins(const Target& target, const Column& predictor, Vector<ValueClass> given);

  std::size_t size() const { return classes.size(); }
  // `values` are as the constructor left them. Returns whether any cut has moved.
  bool move_cuts_to_cliffs(const SortedColumn& values, const Target& target);
  // The bins with the same place in `class_of` become one.
  FineBins merged(std::span<const Id> class_of, const Target& target) const;

  const Column* column = nullptr;
  Vector<ValueClass> classes;
  BinTable table;
  // The first bins may be merged. Codes, special values and blanks follow, and stand alone.
  std::size_t mergeable = 0;
  bool is_ordered = false;   // those first bins
  bool is_specified = true;  // by the user
  Trend trend = Trend::none;
};

}  // namespace covary
