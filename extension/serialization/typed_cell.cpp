// A cell in PostgreSQL or DuckDB, whose column has one type that the export does not know. The
// subquery `cell` turns it into text and a type, and `parsed` into a number.
#include "serialization/cell_sql.hpp"

namespace covary {
namespace {

constexpr std::int64_t day_in_milliseconds = 86'400'000;
constexpr std::int64_t unix_epoch_in_milliseconds = 210'866'760'000'000;

// The last Unix millisecond whose Julian day, as Date computes it, is at most `day`.
std::int64_t convert_to_milliseconds(double day) {
  auto moment = std::llround(std::clamp(day, 0.0, 1e8) * day_in_milliseconds) + 1;
  while (moment > 0 && static_cast<double>(moment) / day_in_milliseconds > day) --moment;
  return moment - unix_epoch_in_milliseconds;
}

class TypedCell final : public CellSql {
 public:
  TypedCell(const SavedColumn& column, std::size_t number, SqlDialect dialect)
      : CellSql(column, dialect), suffix_(concat("_", number)) {}

  String write_is_readable() const override {
    return holds_numbers() ? concat("parsed.value", suffix_, " IS NOT NULL") : "";
  }

  std::array<String, 2> write_definitions() const override {
    const auto [text, type] = write_source();
    return {concat(text, " AS text", suffix_, ",\n    ", type, " AS type", suffix_),
            concat(is_date(format_) ? write_moment() : write_number(), " AS value", suffix_)};
  }

 private:
  bool is_postgresql() const { return dialect_ == SqlDialect::postgresql; }
  String write_text() const override { return "cell.text" + suffix_; }
  String write_trimmed_text() const override {
    return concat("trim(", write_text(), R"(, E' \t\n\r\f' || chr(11)))");
  }
  String write_type() const { return "cell.type" + suffix_; }
  String write_is_stored_number() const override {
    return write_type() + " IN ('number', 'boolean')";
  }
  // SQLite stores NaN as NULL.
  String write_is_null() const override {
    return concat(write_text(), " IS NULL OR (", write_type(), " = 'number' AND ", write_text(),
                  " IN ('NaN', 'nan', '-nan'))");
  }
  String bind_trimmed_text(std::string_view condition) const override {
    return replace_placeholder(condition, write_trimmed_text());
  }

  String write_comparison(std::string_view relation, Number value) const override {
    const String cell = "parsed.value" + suffix_;
    if (is_date(format_)) return concat(cell, relation, convert_to_milliseconds(value.as_double()));
    const std::optional<std::int64_t> integer = value.whole();
    String comparison = concat(cell, relation, write_number_literal(value, dialect_));
    // DuckDB's value is a double, so an integer that no double holds is compared as a wider one.
    if (is_postgresql() || std::abs(value.as_double()) < 0x1p53 || !integer) return comparison;
    return concat("coalesce(TRY_CAST(", write_text(), " AS HUGEINT)", relation, *integer, ", ",
                  comparison, ")");
  }

  // PostgreSQL folds a name that was not quoted to lower case, so a column may have either
  // spelling. Only through JSON can a query take whichever exists. If neither does, the cast fails.
  String write_either_spelling() const {
    String folded = column_.name;
    std::ranges::transform(folded, folded.begin(), to_lower);
    const auto is_plain = [](char c) {
      return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c & 0x80) != 0;
    };
    if (!is_postgresql() || folded == column_.name || !std::ranges::all_of(folded, is_plain))
      return {};
    return concat("coalesce(source.fields -> '", column_.name, "', source.fields -> '", folded,
                  "',\n      to_jsonb(('the source has no column ", column_.name,
                  "' || left(source.fields::text, 0))::int))");
  }

  // Through text, a 4-byte 0.1 stays 0.1. The type is 'number', 'boolean' or something else.
  std::array<String, 2> write_source() const {
    if (const String json = write_either_spelling(); !json.empty())
      return {json + " #>> '{}'", concat("jsonb_typeof(", json, ")")};
    const String cell = "t." + quote_identifier(column_.name);
    const String type = is_postgresql() ? concat("pg_typeof(", cell, ")::text")
                                        : concat("lower(typeof(", cell, "))");
    return {
        cell + "::text",
        concat("CASE WHEN ", type,
               " ~ '^(u?(tiny|small|big|huge)?int(eger)?|numeric|decimal.*|real|float|double.*)$' "
               "THEN 'number' ELSE ",
               type, " END")};
  }

  String write_number() const {
    const std::string_view type = is_postgresql() ? "numeric" : "double";
    // With a decimal comma, the text 19.500 is another number.
    const String guard = format_ == Format::decimal_comma
                             ? concat("\n      WHEN ", write_type(), " <> 'number' AND ",
                                      write_text(), " LIKE '%.%' THEN NULL")
                             : "";
    return concat("CASE WHEN ", write_type(), " = 'boolean' THEN (", write_text(),
                  " = 'true')::int::", type, guard, "\n      WHEN lower(", write_text(),
                  ") ~ '^[[:space:]]*[-+]?(([0-9]+[.]?[0-9]*|[.][0-9]+)(e[-+]?[0-9]{1,3})?",
                  holds_numbers() ? "|inf|infinity" : "", ")[[:space:]]*$'\n      THEN ",
                  write_trimmed_text(), "::", type, " END");
  }

  // In Unix milliseconds. The pattern admits only valid ISO dates, since a failed cast is an error.
  String write_moment() const {
    constexpr std::string_view date =
        "([0-9]{4}-((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02]"
        ")-31)"
        "|([0-9]{2}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)-02-29)";
    constexpr std::string_view time =
        "[T ]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.][0-9]{1,9})?)?";
    const String text = write_trimmed_text();
    const auto write_case = [&](std::string_view pattern, std::string_view value,
                                std::string_view type) {
      return concat("\n      WHEN ", text, " ~ '^", pattern,
                    "$'\n      THEN round(extract(epoch FROM (", value, ")::", type, ") * 1000)");
    };
    // DuckDB takes a zone only after the seconds.
    const String with_seconds =
        concat("regexp_replace(", text, R"(, '^(.{16})([-+Z])', E'\\1:00\\2'))");
    return concat(
        "CASE WHEN ", text, " LIKE '0000%' THEN NULL",
        write_case(concat(date, "(", time, ")?"), text, "timestamp"),
        write_case(concat(date, time, "(Z|[-+](0[0-9]|1[0-4])(:?[0-5][0-9])?)"), with_seconds,
                   "timestamptz"),
        write_case("(18|19|20|21)[0-9]{2}-(0[1-9]|1[0-2])", text + " || '-01'", "timestamp"),
        " END");
  }

  String suffix_;
};

}  // namespace

std::unique_ptr<CellSql> create_typed_cell(const SavedColumn& column, std::size_t number,
                                           SqlDialect dialect) {
  return std::make_unique<TypedCell>(column, number, dialect);
}

}  // namespace covary
