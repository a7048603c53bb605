// How a dialect parses one predictor's cell, as ColumnDecoder does, and tests it as a Rule does.
#pragma once

#include <memory>

#include "models/scorecard/card.hpp"
#include "models/scorecard/rules.hpp"
#include "serialization/sql_dialect.hpp"

namespace covary {

class CellSql : public HostAllocated {
 public:
  virtual ~CellSql() = default;

  bool holds_numbers() const { return format_ < Format::true_false; }

  // Whether one of the operands passes a test other than is_missing.
  String write_test(Rule::Test test, std::span<const OwnedLabel> operands) const;
  // Whether it is NULL, or one of the card's missing_values.
  String write_is_listed_missing() const;
  // Whether it is blank, or in a column that has them, a marker such as NA.
  String write_is_missing_marker() const;
  // Whether it is a number or a date. For labels, whether it can be matched at all; empty if
  // always.
  virtual String write_is_readable() const = 0;

  // A condition for each infinity that write_is_readable() misses, the negative first.
  virtual std::array<String, 2> write_infinity_tests() const { return {}; }
  // Gives an expression the aliases that its conditions use.
  virtual String wrap_expression(String expression) const { return expression; }
  // Select-list items that the conditions use: first for the subquery `cell`, then for `parsed`.
  virtual std::array<String, 2> write_definitions() const { return {}; }

 protected:
  CellSql(const SavedColumn& column, SqlDialect dialect)
      : column_(column),
        dialect_(dialect),
        format_(column.reading.format.value_or(column.holds_dates ? Format::day_first
                                                                  : Format::decimal_point)) {}

  virtual String write_text() const = 0;
  virtual String write_trimmed_text() const = 0;
  virtual String write_is_null() const = 0;
  virtual String write_is_stored_number() const = 0;
  // `relation` is " = " or " <= ". A date is a Julian day. It never holds for an unreadable cell.
  virtual String write_comparison(std::string_view relation, Number value) const = 0;
  // Takes a condition with the placeholder @ for the trimmed text.
  virtual String bind_trimmed_text(std::string_view condition) const = 0;

  String write_text_test(std::string_view text, std::span<const OwnedLabel> operands) const;
  String write_number_test(std::span<const Number> numbers) const;
  static String replace_placeholder(std::string_view pattern, std::string_view replacement);

  const SavedColumn& column_;
  SqlDialect dialect_;
  Format format_;
};

// The cell is in the table `t`.
std::unique_ptr<CellSql> create_sqlite_cell(const SavedColumn& column);
// For PostgreSQL and DuckDB. `number` tells the predictors' aliases apart.
std::unique_ptr<CellSql> create_typed_cell(const SavedColumn& column, std::size_t number,
                                           SqlDialect dialect);

}  // namespace covary
