#include "columns/column_checks.hpp"

namespace covary {
namespace {

String describe_numbers_in(std::string_view unit) {
  return unit.empty() ? "plain numbers" : concat("numbers in ", unit);
}

}  // namespace

ColumnParseOptions get_matching_options(const Column& column) {
  const TypeInferenceState& inference = column.inference();
  const bool has_default_years = column.type().first_year == default_first_year;
  return {.format = inference.allows_other_than(column.format()) && has_default_years
                        ? std::nullopt
                        : std::optional(column.format()),
          .missing_values = column.reading().missing_values,
          .unit = String(is_decimal(column.format()) ? inference.unit() : ""),
          .is_named = true,
          .needs_numbers = true,
          .first_year = column.type().first_year};
}

String describe_non_numbers(const Column& column, std::string_view remedies) {
  const auto& ambiguity = column.ambiguity();
  return ambiguity ? ambiguity->description : column.inference().describe_invalid_value(remedies);
}

String describe_mismatch(const Column& column, bool holds_dates, std::string_view first_table) {
  const ColumnParseOptions& reading = column.reading();
  if (!column.invalid_value().empty()) {
    return concat("has ", column.invalid_value(), ", which is no ", holds_dates ? "date" : "number",
                  " as ", first_table, " wrote them",
                  !reading.is_open ? ""
                  : holds_dates    ? "; if only its order is in doubt, give date_order"
                                   : "; if only its decimal mark is in doubt, give decimal");
  }
  if (column.inference().is_empty()) return {};
  if (const std::string_view unit = column.inference().unit(); is_decimal(column.format())) {
    // As within a column, an amount may lack its sign. But 0.24 could mean 24% or 0.24%.
    const bool are_both_written = !unit.empty() && !reading.unit.empty();
    // SQL shows a data frame's percentages as plain numbers, so they match those too.
    const bool is_shown_alike = column.is_from_data_frame() && reading.unit.empty();
    if (unit != reading.unit && !is_shown_alike && !column.inference().has_only_zeros() &&
        (are_both_written || unit == "%" || reading.unit == "%")) {
      return concat("has ", describe_numbers_in(unit), ", but ", first_table, " had ",
                    describe_numbers_in(reading.unit));
    }
    if (!column.inference().has_one_unit()) return describe_non_numbers(column, "nullif()");
  }
  if (reading.format) return {};
  if (holds_dates)
    return is_date(column.format()) ? ""
                                    : concat("has ", column.inference().describe_non_date(),
                                             ", which is not plainly a date");
  return is_decimal(column.format()) ? "" : describe_non_numbers(column, "nullif()");
}

void require_numbers(const Column& column, std::string_view remedies) {
  if (column.holds_numbers()) return;
  throw InputError("the column ", quote(column.name()), " ",
                   column.is_declared_label() ? "is in labels, but must hold numbers"
                   : column.reading().key == Key::foreign
                       ? "is a foreign key, so it holds labels; to use it as numbers, select it in "
                         "a query given to rows_of()"
                       : describe_non_numbers(column, remedies));
}

void require_finite(const Column& column, std::string_view remedies) {
  require_numbers(column, remedies);
  if (column.has_infinity())
    throw InputError(
        "the column ", quote(column.name()),
        " has infinity, not a finite number; mend it with rows_of('SELECT …'), or use ", remedies);
}

}  // namespace covary
