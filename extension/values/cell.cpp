#include "values/cell.hpp"

#include <algorithm>
#include <array>

#include "values/date.hpp"
#include "values/formatted_number.hpp"

namespace covary {

String quote(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::size_t size = std::min(text.size(), longest);
  const auto continues_character = [](char c) { return (c & 0xc0) == 0x80; };
  while (size > 0 && size < text.size() && continues_character(text[size])) --size;
  String out = "'";
  for (const char c : text.substr(0, size)) {
    if (c == '\0') {
      out += "\\0";  // would end the message
    } else {
      out.append(c == '\'' ? 2 : 1, c);
    }
  }
  out += size < text.size() ? "...'" : "'";
  return out;
}

bool means_missing(std::string_view text) {
  text = trim(text);
  if (text.empty()) return true;
  if (std::string_view("Nn<\\?.#").find(text.front()) == std::string_view::npos) return false;
  // A spreadsheet's errors, in any language: #DIV/0!, #NAME?, #WERT!
  if (text.size() > 3 && text.front() == '#' && (text.back() == '!' || text.back() == '?'))
    return true;
  return std::ranges::any_of(
      missing_words, [=](std::string_view word) { return equal_ignoring_case(text, word); });
}

Reading read_untidy_number(std::string_view text, Number& number) {
  if (means_missing(text)) return Reading::missing;
  return parse_decimal(trim(text), number) == Parsed::number ? Reading::value : Reading::invalid;
}

std::optional<FlagWord> FlagWord::of(const Cell& cell) {
  static constexpr auto words =
      std::to_array<std::string_view>({"false", "true", "no", "yes", "good", "bad"});
  const std::string_view text = trim(cell.bytes);
  for (std::size_t i = 0; cell.type == Cell::Type::text && i < words.size(); ++i) {
    if (equal_ignoring_case(text, text.size() == 1 && i < 4 ? words[i].substr(0, 1) : words[i]))
      return FlagWord{static_cast<Family>(i / 2), i % 2 == 1};
  }
  return std::nullopt;
}

std::optional<double> read_infinity(std::string_view text) {
  text = trim(text);
  const double sign = text.starts_with('-') ? -1 : 1;
  text.remove_prefix(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
  Number unused;
  const bool is_infinite =
      equal_ignoring_case(text, "inf") || equal_ignoring_case(text, "infinity") ||
      (text.ends_with("999") && parse_decimal(text, unused) == Parsed::out_of_range);
  return is_infinite ? std::optional(sign * std::numeric_limits<double>::infinity()) : std::nullopt;
}

char read_decimal_mark(const Cell& cell, std::string_view argument) {
  if (cell.type == Cell::Type::text && (cell.bytes == "." || cell.bytes == ","))
    return cell.bytes[0];
  throw InputError(argument, " is ", describe(cell), ", not a decimal mark: '.' or ','");
}

String describe(const Cell& cell) {
  if (cell.type == Cell::Type::null) return "NULL";
  if (cell.type == Cell::Type::blob) return "a BLOB";
  if (cell.type == Cell::Type::text) return quote(cell.bytes);
  if (cell.number.is_integer()) return concat(cell.number.as_integer());
  const double value = cell.number.as_double();
  if (std::isinf(value)) return value < 0 ? "-infinity" : "infinity";
  return concat(value);
}

String spelling_of(const Label& label) {
  if (label.is_number()) return describe(label);
  if (label.type() == Label::Type::text) return String(label.as_bytes());
  String literal = "X'";
  for (const char byte : label.as_bytes()) append_hex(literal, byte);
  return literal + "'";
}

String describe_bad_number(const Cell& cell) {
  Number unused;
  if (cell.type != Cell::Type::text) {
    return concat(describe(cell), ", not a ", cell.type == Cell::Type::number ? "finite " : "",
                  "number; skip it with nullif()");
  }
  if (parse_decimal(trim(cell.bytes), unused) == Parsed::out_of_range) {
    return concat(describe(cell), ", beyond the largest REAL; skip it with nullif()");
  }
  const auto formatted = FormattedNumber::of(cell.bytes);
  const bool fits_point = formatted && formatted->value('.');
  const bool fits_comma = formatted && formatted->value(',');
  const char* advice = "for labels, use a function such as chi2_independence or anova_f";
  if (fits_point || fits_comma) {
    advice = !fits_comma   ? "read it with to_number(x, '.')"
             : !fits_point ? "read it with to_number(x, ',')"
                           : "read it with to_number(x, '.') or to_number(x, ',')";
  } else if (Date::of(cell.bytes).is_date()) {
    advice = "count days with julianday(to_date(x))";
  } else if (FlagWord::of(cell)) {
    return concat(describe(cell),
                  ", not a number; make a flag with a comparison, such as x = ", describe(cell));
  } else if (read_infinity(cell.bytes)) {
    return concat(describe(cell), ", not a number that is finite; skip it with nullif()");
  } else if (std::ranges::any_of(cell.bytes, is_digit)) {
    advice = "convert it with replace()";
  }
  return concat(describe(cell), ", not a number; ", advice, ", or skip it with nullif()");
}

}  // namespace covary
