// The formats in which a column can be parsed, and what one value is in each.
#pragma once

#include <bitset>

#include "values/cell.hpp"
#include "values/date.hpp"
#include "values/formatted_number.hpp"

namespace covary {

// Those up to yes_no parse a value as a number.
enum class Format : std::uint8_t {
  decimal_point,
  decimal_comma,
  day_first,
  month_first,
  year_first,
  true_false,
  yes_no,
  labels,
  mixed
};

inline bool is_decimal(Format format) { return format <= Format::decimal_comma; }
inline bool is_date(Format format) {
  return format >= Format::day_first && format <= Format::year_first;
}
inline bool is_flag(Format format) {
  return format == Format::true_false || format == Format::yes_no;
}
constexpr Format get_date_format(DateOrder order) {
  return static_cast<Format>(static_cast<int>(Format::day_first) + static_cast<int>(order));
}

inline constexpr std::size_t number_format_count = 7;
using FormatSet = std::bitset<number_format_count>;
inline constexpr FormatSet decimal_formats = 0b11;
inline constexpr FormatSet date_formats = 0b11100;
inline constexpr FormatSet flag_formats = 0b1100000;

// What one value, which is not missing, is in each of the formats that were tried.
struct ParseCandidates {
  ParseCandidates(const Cell& cell, FormatSet tried, int first_year = default_first_year);

  const std::optional<Number>& operator[](Format format) const {
    return values[static_cast<std::size_t>(format)];
  }

  std::array<std::optional<Number>, number_format_count> values;
  FormatSet fits;
  std::optional<FormattedNumber> formatted;
  Date date;
  bool is_dash = false;  // the accounting form of 0
};

// A dash with white space on both sides, as a spreadsheet's accounting format writes 0.
inline bool is_padded_dash(std::string_view text) {
  return trim(text) == "-" && text.front() != '-' && text.back() != '-';
}

// Text that is a missing value among numbers, dates or flags, though a label among labels.
inline bool is_missing_marker(std::string_view text) {
  return means_missing(text) || is_missing_date(text) ||
         (trim(text) == "-" && !is_padded_dash(text));
}

// The arguments that resolve a column with two readings.
struct Hints {
  std::optional<Format> mark;
  std::optional<DateOrder> date_order;
};

// What a label says if it is yes, no, true or false, in any spelling.
inline std::optional<bool> flag_of(const Label& label) {
  const auto word = FlagWord::of(Cell::of(label));
  return word && word->family != FlagWord::Family::bad_good ? std::optional(word->is_event)
                                                            : std::nullopt;
}

}  // namespace covary
