#include "values/date.hpp"

#include <array>
#include <chrono>
#include <cmath>

#include <utility>

#include "base/text.hpp"

namespace covary {
namespace {

constexpr std::int64_t day_in_ms = 86'400'000;
constexpr std::int64_t unix_epoch_in_ms = 210'866'760'000'000;  // Julian day 2440587.5

class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  struct Field {
    int value = 0;
    int digits = 0;
    bool is_month_name = false;
  };

  bool is_done() const { return rest_.empty(); }

  // Returns the character, or 0.
  char take_one_of(std::string_view characters) {
    if (rest_.empty() || characters.find(rest_.front()) == std::string_view::npos) return 0;
    return std::exchange(rest_, rest_.substr(1)).front();
  }

  bool take_word(std::string_view word) {
    if (!equal_ignoring_case(rest_.substr(0, word.size()), word)) return false;
    rest_.remove_prefix(word.size());
    return true;
  }

  Field take_digits(int most) {
    Field field;
    for (; field.digits < most && !rest_.empty() && is_digit(rest_.front()); ++field.digits) {
      field.value = field.value * 10 + (rest_.front() - '0');
      rest_.remove_prefix(1);
    }
    return field;
  }

  Field take_field() {
    static constexpr auto months = std::to_array<std::string_view>(
        {"january", "february", "march", "april", "may", "june", "july", "august", "september",
         "october", "november", "december"});
    if (rest_.size() < 3 || is_digit(rest_.front())) return take_digits(8);
    for (std::size_t i = 0; i < months.size(); ++i) {
      if (!take_word(months[i].substr(0, 3))) continue;
      if (!take_word(months[i].substr(3)) && months[i] == "september") take_word("t");
      return {static_cast<int>(i) + 1, 0, true};
    }
    return {};
  }

 private:
  std::string_view rest_;
};

// Of "13:05", "1:05:09 PM" or "13:05:09.25+02:00", since midnight UTC. It must end the text. A
// compact time has no colons.
std::optional<std::int64_t> take_time(Scanner& text, bool is_compact) {
  const auto hour = text.take_digits(2);
  if (hour.digits == 0 || (!is_compact && text.take_one_of(":") == 0)) return std::nullopt;
  const auto minute = text.take_digits(2);
  const bool has_colon = text.take_one_of(":") != 0;
  const auto second = has_colon || is_compact ? text.take_digits(2) : Scanner::Field();
  const auto fraction = text.take_one_of(".,") != 0 ? text.take_digits(9) : Scanner::Field();
  int minutes = hour.value * 60 + minute.value;
  const bool ends_day = hour.value == 24 && minute.value + second.value + fraction.value == 0;
  if (minute.digits != 2 || (second.digits != 2 && (has_colon || second.digits > 0)) ||
      (hour.value > 23 && !ends_day) || minute.value > 59 || second.value > 60) {
    return std::nullopt;
  }
  text.take_one_of(" ");
  if (const bool is_pm = text.take_word("pm"); is_pm || text.take_word("am")) {
    if (!is_pm && hour.value > 12) return std::nullopt;
    minutes = minutes % 720 + (is_pm ? 720 : 0);
  } else if (const char sign = text.take_one_of("+-"); sign != 0) {
    const auto hours = text.take_digits(2);
    text.take_one_of(":");
    const int more = text.take_digits(2).value;
    if (hours.digits == 0 || hours.value > 14 || more > 59) return std::nullopt;
    minutes -= (hours.value * 60 + more) * (sign == '+' ? 1 : -1);
  } else if (!text.take_word("z")) {
    text.take_word("utc");
  }
  if (!text.is_done()) return std::nullopt;
  // As in ISO 8601, the fraction belongs to the last field.
  const double unit_in_ms = second.digits > 0 ? 1000 : 60'000;
  return (minutes * std::int64_t{60} + second.value) * 1000 +
         (fraction.value == 0
              ? 0
              : std::llround(fraction.value * unit_in_ms / std::pow(10.0, fraction.digits)));
}

constexpr char none = '_';  // as a separator

// Y is a year of four digits, and y one of two. M and D are a month and a day of two digits, and m
// and d of one or two. b is a month's name. K is a Y that could not be the start of a band.
struct Spelling {
  std::string_view fields;
  std::string_view separators;          // one of them, throughout
  std::optional<DateOrder> order = {};  // if the same text may have other readings
};

// Beside dots and dashes a short year needs full fields: 1.2.10 is a version.
constexpr auto spellings = std::to_array<Spelling>({
    {"Ymd", "-/._"},                 // 2024-01-31, 20240131T1015
    {"dmY", "-/.", DateOrder::dmy},  // 31/01/2024
    {"mdY", "-/.", DateOrder::mdy},
    {"dmy", "/", DateOrder::dmy},
    {"mdy", "/", DateOrder::mdy},
    {"DMy", "-.", DateOrder::dmy},  // 16-07-68
    {"MDy", "-.", DateOrder::mdy},
    {"yMD", "-/.", DateOrder::ymd},
    {"dbY", "-/. _"},  // 15 Sept 2020, 15OCT1978
    {"dby", "-/. _"},
    {"bdY", "-/. "},  // Jan 5, 2024
    {"bdy", "-/. "},
    {"Ybd", "-/. "},
    {"KM", "-"},  // 2024-03
    {"bY", "-/. "},
    {"by", "-"},  // Oct-78
});

// The parts of some text that could be a date.
struct Written {
  // Returns whether they are all of it.
  bool scan(Scanner text) {
    fields[0] = text.take_field();
    if (fields[0].digits == 8) {  // alone it would be a number
      const int all = fields[0].value;
      fields = {{{all / 10'000, 4}, {all / 100 % 100, 2}, {all % 100, 2}}};
      return text.take_one_of("T") != 0 && scan_time(text, true);
    }
    if (fields[0].digits == 0 && !fields[0].is_month_name) return false;
    if (const char mark = text.take_one_of("-/. "); mark != 0) separator = mark;
    fields[1] = text.take_field();
    size = text.is_done() ? 2 : 3;
    if (size == 2) return true;
    if (fields[0].is_month_name || fields[1].is_month_name) text.take_one_of(",");
    if (separator != none && text.take_one_of({&separator, 1}) == 0) return false;
    fields[2] = text.take_digits(4);
    if (text.is_done()) return true;
    text.take_one_of(",");
    return text.take_one_of("T ") != 0 && scan_time(text, false);
  }

  bool scan_time(Scanner& text, bool is_compact) {
    return (time = take_time(text, is_compact)).has_value();
  }

  std::optional<double> read_as(const Spelling& spelling, int first_year) const {
    if (spelling.fields.size() != size) return std::nullopt;
    int year = 0;
    int month = 0;
    int day = 1;
    for (std::size_t i = 0; i < size; ++i) {
      const auto [value, digits, is_name] = fields[i];
      const char kind = spelling.fields[i];
      const bool fits = kind == 'b' ? is_name
                        : kind == 'Y' || kind == 'K'
                            ? digits == 4 && (kind == 'Y' || (value >= 1800 && value < 2200))
                            : digits == 2 || (digits == 1 && (kind == 'm' || kind == 'd'));
      if (!fits) return std::nullopt;
      const char part = to_lower(kind);
      (part == 'd' ? day : part == 'm' || part == 'b' ? month : year) = value;
    }
    // Whether 29/02/00 is a date must not depend on `first_year`.
    const bool is_short = spelling.fields.contains('y');
    const bool is_valid = (std::chrono::year(is_short ? 2000 + year : year) / month / day).ok();
    if (is_short) year = first_year + (year + 100 - first_year % 100) % 100;
    const auto date = std::chrono::year(year) / month / day;
    if (!is_valid || spelling.separators.find(separator) == std::string_view::npos)
      return std::nullopt;
    const std::int64_t days = std::chrono::sys_days(date).time_since_epoch().count();
    return static_cast<double>(unix_epoch_in_ms + days * day_in_ms + time.value_or(0)) / day_in_ms;
  }

  std::array<Scanner::Field, 3> fields;
  std::size_t size = 3;
  char separator = none;
  std::optional<std::int64_t> time;
};

constexpr auto order_names = std::to_array<std::string_view>({"dmy", "mdy", "ymd"});

}  // namespace

Date Date::of(std::string_view text, int first_year) {
  Date date;
  Written written;
  if (!written.scan(Scanner(trim(text)))) return date;
  date.has_time = written.time.has_value();
  date.ends = {written.fields[0].value, written.fields[2].value};
  for (const Spelling& spelling : spellings) {
    const std::optional<double> day = written.read_as(spelling, first_year);
    if (!day) continue;
    const std::size_t year_index = spelling.fields.find('y');
    date.has_short_year = year_index != std::string_view::npos;
    const int short_year = date.has_short_year ? written.fields[year_index].value : 0;
    if (!spelling.order) {
      date.readings.fill(day);
      date.short_years.fill(short_year);
      break;
    }
    date.readings[static_cast<std::size_t>(*spelling.order)] = day;
    date.short_years[static_cast<std::size_t>(*spelling.order)] = short_year;
  }
  return date;
}

std::optional<double> Date::settled() const {
  std::optional<double> day;
  for (const std::optional<double>& reading : readings) {
    if (reading && day && reading != day) return std::nullopt;
    if (reading) day = reading;
  }
  return day;
}

bool is_missing_date(std::string_view text) {
  text = trim(text);
  return text == "NaT" || (text.starts_with("0000-00-00") &&
                           text.find_first_not_of("0 T:.", 10) == std::string_view::npos);
}

DateOrder read_date_order(const Cell& cell, std::string_view argument) {
  for (std::size_t i = 0; i < order_names.size(); ++i) {
    if (cell.type == Cell::Type::text && equal_ignoring_case(cell.bytes, order_names[i]))
      return static_cast<DateOrder>(i);
  }
  throw InputError(argument, " is ", describe(cell),
                   ", not an order of dates: 'dmy', 'mdy' or 'ymd'");
}

std::optional<String> iso_date(const Cell& cell, std::optional<DateOrder> order) {
  const bool is_text = cell.type == Cell::Type::text;
  if (cell.type == Cell::Type::null ||
      (is_text && (means_missing(cell.bytes) || is_missing_date(cell.bytes))))
    return std::nullopt;
  const Date date = is_text ? Date::of(cell.bytes) : Date();
  if (const auto day = order ? date.in(*order) : date.settled())
    return write_date(*day, date.has_time);
  throw InputError("argument 1 is ", describe(cell),
                   !date.is_date() ? ", not a date; skip it with nullif()"
                   : order         ? concat(", not a date in the order ",
                                            quote(order_names.at(static_cast<std::size_t>(*order))))
                                   : ", which could be more than one date; give the order, as in "
                                     "to_date(x, 'dmy'), 'mdy' or 'ymd'");
}

String write_date(double julian_day, bool with_time) {
  using namespace std::chrono;
  const sys_time<milliseconds> moment(
      milliseconds(std::llround(julian_day * day_in_ms) - unix_epoch_in_ms));
  const year_month_day date(floor<days>(moment));
  const hh_mm_ss time(moment - floor<days>(moment));
  const auto padded = [](auto value, std::size_t width) {
    const String digits = concat(value);
    return String(width - std::min(width, digits.size()), '0') + digits;
  };
  String text = concat(padded(int{date.year()}, 4), "-", padded(unsigned{date.month()}, 2), "-",
                       padded(unsigned{date.day()}, 2));
  if (!with_time) return text;
  text += concat(" ", padded(time.hours().count(), 2), ":", padded(time.minutes().count(), 2), ":",
                 padded(time.seconds().count(), 2));
  return time.subseconds().count() == 0 ? text
                                        : concat(text, ".", padded(time.subseconds().count(), 3));
}

}  // namespace covary
