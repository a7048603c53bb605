// Values that the user gave, to be found among a column's cells.
#pragma once

#include <algorithm>

#include "columns/record_batch.hpp"
#include "columns/type_inference.hpp"

namespace covary {

// They match by number where both read as numbers, and otherwise as labels do, but for spaces
// around them and their encoding.
class ValueSet {
 public:
  ValueSet() = default;
  explicit ValueSet(std::span<const OwnedCell> values) { add(values); }
  void add(std::span<const OwnedCell> values);

  std::span<const Number> numbers() const { return numbers_; }
  std::span<const OwnedLabel> others() const { return others_; }
  bool is_empty() const { return numbers_.empty() && others_.empty(); }
  bool has_numbers() const { return !numbers_.empty(); }
  bool contains(Number number) const {
    return has_numbers() && std::ranges::binary_search(numbers_, number, std::less());
  }
  bool contains(const Cell& cell) const;
  // The Julian days of those that are dates in a column of this format.
  Vector<double> get_days(Format format, int first_year) const;

 private:
  Vector<Number> numbers_;
  Vector<OwnedLabel> others_;
};

// What a table declares a column to be. A primary key of several columns does not count.
enum class Key : std::uint8_t { none, foreign, primary };

// How a column's declared collation compares text.
enum class Collation : std::uint8_t { binary, nocase, rtrim };

// How one column is to be parsed.
struct ColumnParseOptions {
  // None if type inference is to decide.
  std::optional<Format> get_fixed_format() const {
    return !format && key == Key::foreign ? Format::labels : format;
  }

  std::optional<Format> format;
  ValueSet missing_values;
  String unit = {};            // that the numbers had in an earlier table
  std::size_t index = 0;       // in the source
  bool is_named = false;       // by the user, who so requests it whatever it contains
  bool needs_numbers = false;  // so zero-padded digits are no codes
  Key key = Key::none;
  int first_year = default_first_year;  // of two-digit years, if `format` is specified
  bool is_dash_zero = false;            // as some stored scorecards record for a bare dash
  // The format is only the likelier one, so a value that another would parse otherwise is invalid.
  bool is_open = false;
  bool merges_levels = true;  // a scorecard matches each spelling itself
  ValueSet spared = {};       // missing values of the other columns, which do not apply to this one
  OwnedCell reference = {};   // the level that the user wants a fit to compare the others with
};

// The same values for all columns, or some for each.
struct ValuesByColumn {
  const ValueSet& of(std::size_t column) const {
    return by_column.empty() ? for_all : by_column[column];
  }

  ValueSet for_all;
  Vector<ValueSet> by_column;
};

}  // namespace covary
