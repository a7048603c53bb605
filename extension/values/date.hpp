// Dates and timestamps, as Julian days to the millisecond: the numbers of SQLite's julianday().
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "values/cell.hpp"

namespace covary {

enum class DateOrder : std::uint8_t { dmy, mdy, ymd };

// Two-digit years lie in the 100 years that start at some first year. This one is POSIX's.
inline constexpr int default_first_year = 1969;

struct Date {
  static Date of(std::string_view text, int first_year = default_first_year);

  const std::optional<double>& in(DateOrder order) const {
    return readings[static_cast<std::size_t>(order)];
  }
  bool is_date() const { return readings[0] || readings[1] || readings[2]; }
  // The reading, if there is only one.
  std::optional<double> settled() const;

  // By order. They are the same unless the text is digits alone with the year last, or short.
  std::array<std::optional<double>, 3> readings;
  bool has_time = false;
  bool has_short_year = false;
  std::array<int, 3> short_years{};  // by order, from 0 to 99
  std::array<int, 2> ends{};         // the first and last of its numbers
};

// How pandas and MySQL write a missing date: NaT and 0000-00-00.
bool is_missing_date(std::string_view text);

// 'dmy', 'mdy' or 'ymd'. Anything else is an error that names the argument.
DateOrder read_date_order(const Cell& cell, std::string_view argument);

// ISO 8601, in UTC.
String write_date(double julian_day, bool with_time);

// What to_date() returns. None for a missing value.
std::optional<String> iso_date(const Cell& cell, std::optional<DateOrder> order);

}  // namespace covary
