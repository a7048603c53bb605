// Every name in the query is qualified by its table's alias, so none can collide with a column of
// the source. PostgreSQL and DuckDB classify each cell once, in lateral subqueries. SQLite has
// none, so there each result column repeats the rules.
#include "serialization/scorecard_sql.hpp"

#include "models/scorecard/scored_rows.hpp"
#include "serialization/cell_sql.hpp"

namespace covary {
namespace {

// One predictor's rules.
class PredictorSql {
 public:
  PredictorSql(const SavedColumn& column, std::size_t number, SqlDialect dialect)
      : cell(dialect == SqlDialect::sqlite ? create_sqlite_cell(column)
                                           : create_typed_cell(column, number, dialect)),
        column_(column),
        rules_(compile_rules(column.classes)),
        bin_name_(dialect == SqlDialect::sqlite ? "" : concat("bin_", number)) {
    std::erase_if(rules_,
                  [&](const Rule& rule) { return !rule.applies_to(cell->holds_numbers()); });
  }

  // Gives write_value(bin) for the cell's class, where the unseen class is last, and NULL if the
  // cell cannot be read.
  template <class WriteValue>
  String write_selection(WriteValue write_value) const {
    Vector<String> values;
    for (std::size_t bin = 0; bin <= column_.bins.size(); ++bin) values.push_back(write_value(bin));
    if (bin_name_.empty()) return write_rules(values);
    String text = "CASE bins." + bin_name_;
    for (std::size_t bin = 0; bin < values.size(); ++bin)
      text += concat(bin % 4 == 0 ? "\n   " : "", " WHEN ", bin + 1, " THEN ", values[bin]);
    return text + " END";
  }

  // For the subquery `bins`.
  String write_bin_definition() const {
    Vector<String> numbers;
    for (std::size_t bin = 0; bin <= column_.bins.size(); ++bin) numbers.push_back(concat(bin + 1));
    return concat(write_rules(numbers), " AS ", bin_name_);
  }

  std::unique_ptr<CellSql> cell;

 private:
  Id classify_infinity(double signed_infinity) const {
    const Label value = Label::number(Number::real(signed_infinity));
    const auto rule = std::ranges::find_if(rules_, [&](const Rule& each) {
      return each.test == Rule::Test::at_most
                 ? !(each.operand < value)
                 : each.test == Rule::Test::number && each.operand == value;
    });
    return rule == rules_.end() ? static_cast<Id>(column_.bins.size()) : rule->bin;
  }

  String write_unreadable_cases(std::span<const String> values) const {
    String text = concat("CASE\n      WHEN ", cell->write_is_missing_marker(), " THEN ",
                         values[rules_[0].bin]);
    const auto [negative, positive] = cell->write_infinity_tests();
    if (!negative.empty())
      text += concat("\n      WHEN ", negative, " THEN ", values[classify_infinity(-HUGE_VAL)],
                     "\n      WHEN ", positive, " THEN ", values[classify_infinity(HUGE_VAL)]);
    return text + " END";
  }

  String write_rules(std::span<const String> values) const {
    String text = "CASE";
    const auto add_case = [&](std::string_view condition, std::string_view value) {
      text += concat("\n    WHEN ", condition, " THEN ", value);
    };
    const String& missing_value = values[rules_[0].bin];
    add_case(cell->write_is_listed_missing(), missing_value);
    if (const String is_readable = cell->write_is_readable(); !is_readable.empty())
      add_case(concat("(", is_readable, ") IS NOT TRUE"),
               cell->holds_numbers() ? write_unreadable_cases(values) : "NULL");
    if (!cell->holds_numbers()) add_case(cell->write_is_missing_marker(), missing_value);

    // The last range needs no test, nor do the last rules if they give what all other cells get.
    std::span<const Rule> rules = std::span(rules_).subspan(1);
    const bool has_ranges = !rules.empty() && rules.back().test == Rule::Test::at_most;
    const String& other_value = has_ranges ? values[rules.back().bin] : values.back();
    while (!rules.empty() && values[rules.back().bin] == other_value)
      rules = rules.first(rules.size() - 1);
    // Consecutive rules with one test and one value share a condition.
    Vector<OwnedLabel> operands;
    for (std::size_t i = 0; i < rules.size(); ++i) {
      const auto& [test, operand, bin] = rules[i];
      operands.push_back(operand);
      if (i + 1 < rules.size() && rules[i + 1].test == test &&
          values[rules[i + 1].bin] == values[bin])
        continue;
      add_case(cell->write_test(test, operands), values[bin]);
      const double day =
          column_.holds_dates && operand.is_number() ? operand.as_number().as_double() : 0;
      if (day > 1.8e6 && day < 5.4e6) text += "  -- " + write_date(day, true);
      operands.clear();
    }
    return cell->wrap_expression(concat(text, "\n    ELSE ", other_value, "\n  END"));
  }

  const SavedColumn& column_;
  Vector<Rule> rules_;  // the first is for missing values
  String bin_name_;     // empty in SQLite
};

// A product of odds needs no exp(), which SQLite may lack.
String write_odds_against(double log_odds) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(),
                                       std::exp(-std::clamp(log_odds, -230.0, 230.0)),
                                       std::chars_format::scientific)
                             .ptr};
}

// Unless the connection knows better, a dot between two plain words follows a schema.
String quote_table(const SqlExportOptions& options) {
  const std::string_view table = options.table;
  const std::size_t dot = table.find('.');
  const auto is_word = [](std::string_view part) {
    return !part.empty() && std::ranges::all_of(part, [](char c) {
      return is_digit(c) || c == '_' || (to_lower(c) >= 'a' && to_lower(c) <= 'z');
    });
  };
  if (dot == std::string_view::npos ||
      !options.has_schema.value_or(is_word(table.substr(0, dot)) && is_word(table.substr(dot + 1))))
    return quote_identifier(table);
  return concat(quote_identifier(table.substr(0, dot)), ".",
                quote_identifier(table.substr(dot + 1)));
}

class QueryWriter {
 public:
  QueryWriter(const Card& card, const SqlExportOptions& options, Cancellation& cancellation)
      : card_(card),
        options_(options),
        cancellation_(cancellation),
        taken_names_(options.table_columns) {
    taken_names_.push_back(card.target);
    if (card.weight) taken_names_.push_back(*card.weight);
    for (const auto& [name, reason] : card.left_out) taken_names_.push_back(name);
    for (const SavedColumn& column : card.predictors) {
      taken_names_.push_back(column.name);
      predictors_.emplace_back(column, predictors_.size() + 1, options.dialect);
    }
  }

  String write_query() && {
    sql_ = concat(
        "-- A scorecard: each predictor's points, the score, the probability of the event, and "
        "the\n"
        "-- predictors whose value training never saw, which get their fallback points.\n"
        "-- It expects numbers or plain numeric text, in the unit that the card was fitted on, "
        "and\n"
        "-- dates or ISO text. A value that cannot be read makes the score NULL.\nSELECT t.*");
    add_points();
    add_totals();
    if (options_.with_reasons) add_reasons();
    sql_ += concat("\nFROM ", quote_table(options_), " AS t");
    if (options_.dialect != SqlDialect::sqlite && !predictors_.empty()) add_subqueries();
    if (sql_.contains('\0')) throw InputError("a name holds a NUL, which SQL cannot spell");
    return std::move(sql_);
  }

 private:
  // A result column must not hide behind one of the source's.
  void add_column(std::string_view comment, std::string_view expression, String name) {
    cancellation_.advance(expression.size() + 16 * taken_names_.size());
    const auto is_name = [&](const String& taken) { return equal_ignoring_case(taken, name); };
    while (std::ranges::any_of(taken_names_, is_name)) name.insert(0, "card_");
    sql_ += concat(",\n  ", comment.empty() ? "" : concat("-- ", comment, "\n  "), expression,
                   " AS ", quote_identifier(name));
    taken_names_.push_back(std::move(name));
  }

  String write_points(std::size_t index) const {
    return predictors_[index].write_selection(
        [&](std::size_t bin) { return concat(card_.predictors[index].get_bin(bin).points); });
  }

  void add_points() {
    constexpr std::size_t max_name_length = 50;  // PostgreSQL cuts names at 63 bytes
    for (std::size_t i = 0; i < predictors_.size(); ++i) {
      const SavedColumn& column = card_.predictors[i];
      const bool is_too_long =
          options_.dialect == SqlDialect::postgresql && column.name.size() > max_name_length;
      add_column(column.reading.unit == "%" ? "In percent: 8.9 for 8.9%." : "", write_points(i),
                 is_too_long ? concat("predictor_", i + 1, "_points") : column.name + "_points");
    }
  }

  void add_totals() {
    String sum = concat(card_.base_points);
    String product = write_odds_against(card_.log_odds);
    String unseen = "''";
    for (std::size_t i = 0; i < predictors_.size(); ++i) {
      const SavedColumn& column = card_.predictors[i];
      cancellation_.advance(4096 * column.bins.size());
      sum += "\n  + " + write_points(i);
      product += "\n  * " + predictors_[i].write_selection([&](std::size_t bin) {
        return write_odds_against(column.get_bin(bin).log_odds);
      });
      const String element =
          write_text_literal("," + write_json_name(column.name), options_.dialect);
      unseen += "\n  || " + predictors_[i].write_selection([&](std::size_t bin) {
        return bin == column.bins.size() ? element : "''";
      });
    }
    add_column("The base points, plus those of each predictor.", sum, "score");
    add_column("Each factor multiplies the odds against the event.",
               concat("CAST(1 / (1 + ", product, ") AS DOUBLE PRECISION)"), "probability");
    add_column("A JSON array.", concat("'[' || substr(", unseen, ", 2) || ']'"), "unseen");
  }

  void add_reasons() {
    const ReasonRanks reasons(card_);
    String rows = "(0, '')";
    for (std::size_t i = 0; i < predictors_.size(); ++i) {
      rows += concat(",\n  (", predictors_[i].write_selection([&](std::size_t bin) {
        return concat(reasons.ranks[i][bin]);
      }),
                     ", ", write_text_literal(card_.predictors[i].name, options_.dialect), ")");
    }
    const std::string_view alias =
        options_.dialect == SqlDialect::sqlite ? "" : "(column1, column2)";
    for (std::size_t i = 0; i < ReasonRanks::max_reason_count; ++i) {
      add_column(
          i == 0
              ? "Each class is ranked by how far it falls short of the average applicant's points."
              : "",
          concat("(SELECT ranks.column2 FROM (VALUES ", rows, ") AS ranks", alias,
                 "\n  WHERE ranks.column1 > 0 ORDER BY ranks.column1 DESC LIMIT 1 OFFSET ", i, ")"),
          concat("reason_", i + 1));
    }
  }

  // OFFSET keeps PostgreSQL from copying an expression into each of its uses.
  void add_subqueries() {
    std::array<String, 3> lists;
    for (const PredictorSql& predictor : predictors_) {
      const auto [cell, parsed] = predictor.cell->write_definitions();
      const std::array items{cell, parsed, predictor.write_bin_definition()};
      for (std::size_t i = 0; i < lists.size(); ++i)
        lists[i] += concat(lists[i].empty() ? "\n    " : ",\n    ", items[i]);
    }
    const auto add_subquery = [&](std::string_view list, std::string_view alias) {
      sql_ += concat("\nCROSS JOIN LATERAL (SELECT", list,
                     options_.dialect == SqlDialect::postgresql ? " OFFSET 0" : "", ") AS ", alias);
    };
    if (lists[0].contains("source.fields")) add_subquery(" to_jsonb(t.*) AS fields", "source");
    add_subquery(lists[0], "cell");
    add_subquery(lists[1], "parsed");
    add_subquery(lists[2], "bins");
  }

  const Card& card_;
  const SqlExportOptions& options_;
  Cancellation& cancellation_;
  Vector<String> taken_names_;
  Vector<PredictorSql> predictors_;
  String sql_;
};

}  // namespace

String scorecard_sql(const Card& card, const SqlExportOptions& options,
                     Cancellation& cancellation) {
  return QueryWriter(card, options, cancellation).write_query();
}

}  // namespace covary
