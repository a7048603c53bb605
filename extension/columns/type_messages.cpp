// What a TypeInferenceState says about its column.
#include "columns/type_inference.hpp"

namespace covary {

std::optional<String> TypeInferenceState::describe_ambiguity(Format format, Hints hints) const {
  const auto describe_readings = [](const Example& example, Format one, Format other) {
    const ParseCandidates candidates(example.value.view(), FormatSet().set());
    const auto describe_reading = [&](Format each) {
      constexpr std::array arguments{"decimal = '.'", "decimal = ','", "date_order = 'dmy'",
                                     "date_order = 'mdy'", "date_order = 'ymd'"};
      const Number value = candidates[each].value_or(Number());
      return concat(
          is_date(each) ? write_date(value.as_double(), false) : describe(Label::number(value)),
          " with ", arguments.at(static_cast<std::size_t>(each)));
    };
    return concat("has ", example.describe(), ", which is ambiguous: it is ", describe_reading(one),
                  " and ", describe_reading(other), "; specify the argument ",
                  is_date(one) ? "date_order" : "decimal");
  };
  if (is_decimal(format) && depends_on_separator() && !hints.mark && !infer_currency_format())
    return describe_readings(two_readings_, Format::decimal_point, Format::decimal_comma);
  if (!is_date(format) || (hints.date_order && format == get_date_format(*hints.date_order)))
    return std::nullopt;
  if (format != Format::year_first && two_readings_ && fits(Format::day_first) &&
      fits(Format::month_first))
    return describe_readings(two_readings_, Format::day_first, Format::month_first);
  if (format != Format::year_first && two_years_ && fits(Format::year_first) &&
      ends_[0].is_of_days() == ends_[1].is_of_days())
    return describe_readings(two_years_, format, Format::year_first);
  return std::nullopt;
}

String TypeInferenceState::describe_invalid_value(std::string_view remedies) const {
  const String advice = concat("; mend it with rows_of('SELECT …'), or use ", remedies);
  if (holds_codes())
    return "has zero-padded or very long codes, not numbers; to use them as numbers, read them "
           "with to_number() in a query given to rows_of()";
  if (other_) return concat("has ", other_.describe(), ", not a number", advice);
  if (number_count_ == 0) return concat("has only dashes, not numbers", advice);
  const bool has_both_separators = invalid_with_[point] && invalid_with_[comma];
  return concat("has both ", (has_both_separators ? invalid_with_[point] : with_unit_).describe(),
                " and ",
                (has_both_separators ? invalid_with_[comma]
                 : other_unit_       ? other_unit_
                                     : bare_number_)
                    .describe(),
                ", which are not written alike", advice);
}

String TypeInferenceState::describe_non_date() const {
  return (non_date_       ? non_date_
          : bare_number_  ? bare_number_
          : two_readings_ ? two_readings_
                          : other_)
      .describe();
}

String TypeInferenceState::describe_format(Format format) const {
  if (is_flag(format)) return format == Format::yes_no ? "yes/no" : "true/false";
  if (is_date(format)) {
    return concat(has_times_ ? "timestamp" : "date", allows_other_than(format)     ? ""
                                                     : format == Format::day_first ? ", day first"
                                                     : format == Format::month_first
                                                         ? ", month first"
                                                         : ", year first");
  }
  String text;
  const auto add_if = [&](bool condition, std::string_view part) {
    if (condition && is_decimal(format)) text += concat(text.empty() ? "" : ", ", part);
  };
  add_if(!unit_.empty(), is_percent() ? "percent" : concat("currency ", unit_));
  add_if(format == Format::decimal_comma, "decimal comma");
  add_if(has_thousands_[format == Format::decimal_comma ? comma : point], "thousands separators");
  add_if(has_brackets_, "negatives in brackets");
  return text;
}

void TypeInferenceState::add_diagnostics(Format format, Diagnostics& diagnostics) const {
  if (is_date(format) && get_short_years(format).any()) {
    const int first_year = infer_first_year(format);
    diagnostics.add(DiagnosticCode::two_digit_years, first_year, first_year + 99);
  }
  if (format != Format::labels) return;
  if (holds_codes() && has_leading_zero_) {
    diagnostics.add(DiagnosticCode::zero_padded_codes, code_width_);
  } else if (holds_codes()) {
    diagnostics.add(DiagnosticCode::long_codes, code_width_);
  } else if (2 * date_count_ > other_count_ && non_date_) {
    diagnostics.add(DiagnosticCode::non_date_among_dates, non_date_.describe());
  } else if (2 * date_count_ > other_count_) {
    diagnostics.add(DiagnosticCode::dates_in_two_orders);
  } else if (number_count_ > 0 && other_) {
    diagnostics.add(DiagnosticCode::text_among_numbers, other_.describe());
  }
}

}  // namespace covary
