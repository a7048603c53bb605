#include "serialization/cell_sql.hpp"

#include "base/utf8.hpp"

namespace covary {
namespace {

// SQLite may also hold a label as it was before the card spelt it: in Latin-1, or with a NUL.
String write_other_encoding(std::string_view text) {
  if (is_ascii(text)) return {};
  String bytes;
  while (!text.empty()) {
    const char32_t code = take_character(text).value_or(0x100);
    if (code > 0xff && code != portable_nul) return {};
    append_hex(bytes, static_cast<char>(code == portable_nul ? 0 : code));
  }
  return concat(", CAST(x'", bytes, "' AS TEXT)");
}

}  // namespace

String CellSql::replace_placeholder(std::string_view pattern, std::string_view replacement) {
  String text;
  for (const char c : pattern) c == '@' ? text.append(replacement) : text.append(1, c);
  return text;
}

String CellSql::write_text_test(std::string_view text, std::span<const OwnedLabel> operands) const {
  const auto write_operand = [&](const Label& operand) {
    const String spelling = spelling_of(operand);
    return write_text_literal(spelling, dialect_) +
           (dialect_ == SqlDialect::sqlite ? write_other_encoding(spelling) : "");
  };
  return concat(text, " IN (", write_list(operands, write_operand), ")");
}

String CellSql::write_number_test(std::span<const Number> numbers) const {
  // A chain of ORs would soon pass SQLite's limit on the depth of an expression.
  if (numbers.size() == 1) return write_comparison(" = ", numbers[0]);
  return concat("TRUE IN (",
                write_list(numbers, [&](Number number) { return write_comparison(" = ", number); }),
                ")");
}

String CellSql::write_test(Rule::Test test, std::span<const OwnedLabel> operands) const {
  using Test = Rule::Test;
  if (test == Test::spelling) return write_text_test(write_text(), operands);
  if (test == Test::trimmed_text) return write_text_test(write_trimmed_text(), operands);
  Vector<Number> numbers;
  for (const Label& operand : operands) numbers.push_back(operand.as_number());
  if (test == Test::at_most) return write_comparison(" <= ", numbers.back());
  if (test == Test::number) return write_number_test(numbers);
  if (test == Test::stored_value)
    return concat(write_is_stored_number(), " AND ", write_number_test(numbers));
  const auto write_words = [](Number flag) {
    return flag.as_double() == 1 ? "'true', 't', 'yes', 'y'" : "'false', 'f', 'no', 'n'";
  };
  return concat("lower(", write_trimmed_text(), ") IN (", write_list(numbers, write_words), ")");
}

String CellSql::write_is_listed_missing() const {
  const ValueSet& listed = column_.reading.missing_values;
  String condition = write_is_null();
  if (!listed.others().empty())
    condition += " OR " + write_text_test(write_trimmed_text(), listed.others());
  Vector<Number> numbers;
  for (const double day : listed.get_days(format_, column_.reading.first_year))
    numbers.push_back(Number::real(day));
  if (!is_date(format_)) numbers.assign(listed.numbers().begin(), listed.numbers().end());
  return numbers.empty() ? condition : concat(condition, " OR ", write_number_test(numbers));
}

String CellSql::write_is_missing_marker() const {
  if (format_ == Format::labels) return concat(write_trimmed_text(), " = ''");
  const String words = write_list(
      missing_words, [&](std::string_view word) { return write_text_literal(word, dialect_); });
  String markers = bind_trimmed_text(concat(
      "upper(@) IN ('', ", words,
      ")\n        OR @ LIKE '#__%!' OR @ LIKE '#__%?' OR @ = 'NaT'"
      "\n        OR (substr(@, 1, 10) = '0000-00-00' AND trim(substr(@, 11), '0 T:.') = '')"));
  // A dash with white space on both sides is 0.
  if (column_.reading.is_dash_zero) return markers;
  return concat(markers, "\n        OR (", write_trimmed_text(), " = '-' AND (", write_text(),
                " LIKE '-%' OR ", write_text(), " LIKE '%-'))");
}

}  // namespace covary
