#include "values/formatted_number.hpp"

#include <array>
#include <span>
#include <utility>

#include "base/text.hpp"

namespace covary {
namespace {

using Words = std::span<const std::string_view>;

constexpr auto spaces = std::to_array<std::string_view>({" ", "\u00a0", "\u202f", "\u2009"});
constexpr auto minus_signs = std::to_array<std::string_view>({"-", "−"});
constexpr auto apostrophes = std::to_array<std::string_view>({"'", "’"});
// Where one ends another, the longer comes first.
constexpr auto units = std::to_array<std::string_view>(
    {"%", "US$", "R$", "CA$", "AU$", "NZ$", "HK$", "MX$", "A$",  "C$",  "S$", "$",
     "€", "£",   "¥",  "￥",  "％",  "₹",   "₽",   "₩",   "₺",   "₪",   "₫",  "₴",
     "₦", "₱",   "฿",  "¢",   "zł",  "Kč",  "kr",  "CHF", "EUR", "GBP", "USD"});

// Takes one of the words off the front or the back, and returns it.
std::string_view take(std::string_view& text, Words words, bool from_back = false) {
  if (text.empty()) return {};
  for (const std::string_view word : words) {
    if (from_back ? word.back() != text.back() : word.front() != text.front()) continue;  // no call
    if (!(from_back ? text.ends_with(word) : text.starts_with(word))) continue;
    text = text.substr(from_back ? 0 : word.size(), text.size() - word.size());
    return word;
  }
  return {};
}

std::string_view take_digits(std::string_view& text) {
  const auto size =
      static_cast<std::size_t>(std::ranges::find_if_not(text, is_digit) - text.begin());
  return std::exchange(text, text.substr(size)).substr(0, size);
}

std::string_view take_separator(std::string_view& text, char mark) {
  if (text.empty() || text.front() == mark) return {};
  if (text.front() == '.' || text.front() == ',')
    return std::exchange(text, text.substr(1)).substr(0, 1);
  const std::string_view space = take(text, spaces);
  return space.empty() ? take(text, apostrophes) : space;
}

}  // namespace

std::optional<FormattedNumber> FormattedNumber::of(std::string_view text) {
  // Most labels are plain words, and need no search for units.
  if (std::ranges::all_of(text, [](char c) { return c == ' ' || (c >= 'A' && c <= 'z'); }))
    return std::nullopt;
  FormattedNumber number;
  int signs = 0;
  int open_brackets = 0;
  int unit_count = 0;
  const auto take_decoration = [&](bool from_back) {
    if (text.empty()) return false;
    const char next = from_back ? text.back() : text.front();
    if (is_digit(next)) return false;
    if (const std::string_view sign = take(text, units, from_back); !sign.empty()) {
      number.unit = sign;
      return ++unit_count == 1;
    }
    if (next == (from_back ? ')' : '(') || (next == '+' && !from_back)) {
      text = text.substr(from_back ? 0 : 1, text.size() - 1);
      open_brackets += next == '+' ? 0 : from_back ? -1 : 1;
      signs += from_back ? 0 : 1;
      number.has_brackets |= next == '(';
      return true;
    }
    if (!from_back && !take(text, minus_signs).empty()) {
      number.is_negative = true;
      return ++signs == 1;
    }
    return !take(text, spaces, from_back).empty();
  };
  text = trim(text);
  while (take_decoration(false)) continue;
  while (take_decoration(true)) continue;
  if (signs > 1 || unit_count > 1 || open_brackets != 0) return std::nullopt;
  // Accounts write a zero amount as "$ -".
  if (text.empty() && number.is_negative && unit_count == 1 && number.unit != "%") {
    return FormattedNumber{"0", number.unit};
  }
  if (text.empty() || !(is_digit(text.front()) || text.front() == '.' || text.front() == ',')) {
    return std::nullopt;
  }
  number.digits = text;
  number.is_negative |= number.has_brackets;
  return number;
}

std::optional<Number> FormattedNumber::value(char mark) const {
  std::array<char, 80> bare;
  if (digits.size() >= bare.size()) return std::nullopt;
  char* end = bare.data();
  const auto keep = [&](std::string_view part) {
    for (const char c : part) *end++ = c;
    return part.size();
  };
  keep(is_negative ? "-" : "");
  std::string_view rest = digits;
  const std::size_t leading = keep(take_digits(rest));
  const std::string_view separator = take_separator(rest, mark);
  if (!separator.empty() && (leading == 0 || leading > 3 || digits.front() == '0'))
    return std::nullopt;
  for (bool has_more = !separator.empty(); has_more;) {
    const std::size_t group = keep(take_digits(rest));
    has_more = !take(rest, {&separator, 1}).empty();
    const bool is_lakh = group == 2 && has_more && separator == "," && leading < 3;  // 12,34,567
    if (group != 3 && !is_lakh) return std::nullopt;
  }
  for (const char c : rest) {
    if (c == '.' && mark != '.') return std::nullopt;
    *end++ = c == mark ? '.' : c;
  }
  Number number;
  if (parse_decimal({bare.data(), end}, number) != Parsed::number) return std::nullopt;
  return number;
}

bool FormattedNumber::has_separators(char mark) const {
  std::string_view rest = digits;
  take_digits(rest);
  return !take_separator(rest, mark).empty();
}

}  // namespace covary
