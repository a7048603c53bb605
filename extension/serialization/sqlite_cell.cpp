// A cell in SQLite, which may have any type in any row.
#include "serialization/cell_sql.hpp"

namespace covary {
namespace {

class SqliteCell final : public CellSql {
 public:
  explicit SqliteCell(const SavedColumn& column)
      : CellSql(column, SqlDialect::sqlite), cell_("t." + quote_identifier(column.name)) {}

  String write_is_readable() const override {
    if (!holds_numbers()) return concat("typeof(", cell_, ") <> 'blob'");
    if (is_date(format_)) return "parsed.day IS NOT NULL";
    String is_number = write_comparison(" <= ", Number::real(INFINITY));
    // With a decimal comma, 19.500 is another number.
    if (format_ != Format::decimal_comma) return is_number;
    return concat(is_number, " AND (typeof(", cell_, ") <> 'text' OR ", cell_, " NOT LIKE '%.%')");
  }

  std::array<String, 2> write_infinity_tests() const override {
    if (!is_decimal(format_)) return {};
    const String text = concat("lower(", write_trimmed_text(), ")");
    return {text + " IN ('-inf', '-infinity')",
            text + " IN ('inf', '+inf', 'infinity', '+infinity')"};
  }

  // julianday() takes only some ISO forms, and also text that is no date, such as 2020-02-31.
  String wrap_expression(String expression) const override {
    if (!is_date(format_)) return expression;
    return concat("(SELECT ", expression, R"( FROM (
    SELECT iif(date(substr(iso, 1, 10), '+0 days') = substr(iso, 1, 10), julianday(iso), NULL) AS day FROM (
      SELECT CASE WHEN raw GLOB '[12][0-9][0-9][0-9]-[0-9][0-9]' AND raw BETWEEN '1800' AND '2200' THEN raw || '-01'
        WHEN raw GLOB '*:*[-+][0-9][0-9][0-9][0-9]' THEN substr(raw, 1, length(raw) - 2) || ':' || substr(raw, -2)
        WHEN raw GLOB '*:*[-+][0-9][0-9]' THEN raw || ':00'
        WHEN raw GLOB '*:*UTC' THEN substr(raw, 1, length(raw) - 3) ELSE raw END AS iso
      FROM (SELECT iif(typeof()",
                  cell_, ") = 'text', ", write_trimmed_text(), ", NULL) AS raw))) AS parsed)");
  }

 private:
  // The plus sign removes the column's affinity, so that no number equals text.
  String write_text() const override { return concat("+", cell_, " COLLATE BINARY"); }
  String write_trimmed_text() const override {
    return concat("trim(", cell_, ", char(32, 9, 10, 11, 12, 13))");
  }
  String write_is_null() const override { return cell_ + " IS NULL"; }
  String write_is_stored_number() const override { return concat("typeof(", cell_, ") <> 'text'"); }

  // Beside a cast, SQLite turns numeric text into a number, and leaves other text above all
  // numbers.
  String write_comparison(std::string_view relation, Number value) const override {
    const String literal = write_number_literal(value, dialect_);
    if (!is_date(format_)) return concat(cell_, relation, "CAST(", literal, " AS NUMERIC)");
    if (relation != " = ") return concat("parsed.day", relation, literal);
    return concat("abs(parsed.day - ", literal, ") < 5e-9");  // half a millisecond
  }

  String bind_trimmed_text(std::string_view condition) const override {
    return concat("(SELECT ", replace_placeholder(condition, "token"), " FROM (SELECT ",
                  write_trimmed_text(), " AS token))");
  }

  String cell_;
};

}  // namespace

std::unique_ptr<CellSql> create_sqlite_cell(const SavedColumn& column) {
  return std::make_unique<SqliteCell>(column);
}

}  // namespace covary
