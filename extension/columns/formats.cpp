#include "columns/formats.hpp"

namespace covary {

ParseCandidates::ParseCandidates(const Cell& cell, FormatSet tried, int first_year) {
  auto& with_point = values[static_cast<std::size_t>(Format::decimal_point)];
  auto& with_comma = values[static_cast<std::size_t>(Format::decimal_comma)];
  if (cell.type == Cell::Type::number) with_point = with_comma = cell.number;
  if (cell.type == Cell::Type::text) {
    if ((tried & decimal_formats).any()) formatted = FormattedNumber::of(cell.bytes);
    if (formatted && tried[0]) with_point = formatted->value('.');
    if (formatted && tried[1]) with_comma = formatted->value(',');
    // Plain text can be longer than any formatted number.
    if (Number plain;
        formatted && tried[0] && !with_point && read_number(cell, plain) == Reading::value) {
      with_point = plain;
    }
    if ((tried & decimal_formats).any() && !with_point && !with_comma) {
      is_dash = trim(cell.bytes) == "-";
      if (const auto value = is_dash ? 0.0 : read_infinity(cell.bytes))
        with_point = with_comma = Number::real(*value);
    }
    if ((tried & date_formats).any()) date = Date::of(cell.bytes, first_year);
    for (const DateOrder order : {DateOrder::dmy, DateOrder::mdy, DateOrder::ymd}) {
      if (const auto& day = date.in(order))
        values[static_cast<std::size_t>(get_date_format(order))] = Number::real(*day);
    }
    const auto word = (tried & flag_formats).any() ? FlagWord::of(cell) : std::nullopt;
    if (word && word->family != FlagWord::Family::bad_good) {
      const Format format =
          word->family == FlagWord::Family::yes_no ? Format::yes_no : Format::true_false;
      values[static_cast<std::size_t>(format)] = Number::integer(word->is_event ? 1 : 0);
    }
  }
  for (std::size_t i = 0; i < number_format_count; ++i) fits[i] = values[i].has_value();
}

}  // namespace covary
