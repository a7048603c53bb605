// A call of each table function on one table, for the rules that hold for all of them.
#pragma once

#include <algorithm>
#include <cmath>
#include <map>

#include "support/database.hpp"
#include "table_functions/table_function.hpp"

namespace testing {

struct TableCall {
  bool has_name_in(std::initializer_list<std::string_view> names) const {
    return std::ranges::contains(names, name);
  }
  bool takes(std::string_view argument) const {
    return std::ranges::contains(parameters, argument);
  }

  // `arguments` are added to the required ones, or replace them, if the function takes them.
  std::string get_sql(const std::string& select = "*",
                      std::map<std::string, std::string> arguments = {}) const {
    const std::map<std::string, std::string> defaults{{"source", "'t'"},
                                                      {"other", "'t'"},
                                                      {"card", "'card'"},
                                                      {"model", "'model'"},
                                                      {"formula", "'x ~ .'"},
                                                      {"target", "'y'"},
                                                      {"y", name == "ols" ? "'x'" : "'y'"},
                                                      {"predictor", "'kind'"},
                                                      {"value", "'x'"},
                                                      {"label", "'kind'"},
                                                      {"score", "'x'"},
                                                      {"a", name == "crosstab" ? "'y'" : "'x'"},
                                                      {"b", "'kind'"},
                                                      {"statistic", "'anova_f'"}};
    arguments.insert(defaults.begin(), defaults.end());
    // SQLite takes no NULL past the 16th argument, so later ones are named.
    constexpr std::size_t max_positional_count = 14;
    std::string list;
    std::string conditions;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      const std::string& parameter = parameters[i];
      if (i < max_positional_count) {
        list += ", " + (arguments.contains(parameter) ? arguments[parameter] : "NULL");
      } else if (arguments.contains(parameter)) {
        conditions += fill(" $ $ = $",
                           {conditions.empty() ? "WHERE" : "AND", parameter, arguments[parameter]});
      }
    }
    while (list.ends_with(", NULL")) list.resize(list.size() - 6);
    return fill("SELECT $ FROM $($)$", {select, name, list.substr(2), conditions});
  }

  std::string name;
  std::vector<std::string> parameters;
};

// All but scorecard_sql, which reads no rows.
inline std::vector<TableCall> list_table_calls() {
  std::vector<TableCall> calls;
  for (const covary::TableFunction& function : covary::table_function_list()) {
    if (function.name == std::string_view("scorecard_sql")) continue;
    calls.push_back({function.name, {}});
    for (const covary::Parameter& parameter : function.parameters())
      calls.back().parameters.emplace_back(parameter.name);
  }
  return calls;
}

// Creates `base`, its copy `t`, and `card`. The column `i` numbers the rows of `base` alone.
inline void create_call_tables(Database& db, int row_count = 600) {
  db.generate(
      "base", row_count,
      "i, (i * 37 % 101 + i % 3 * 9) / 4.0 AS x, i * 53 % 89 / 2.0 + i * 37 % 101 / 8.0 AS u, "
      "i * i % 23 + i * 37 % 101 / 16.0 AS v, char(97 + i % 3) || 'k' AS kind, "
      "i * 7919 % 100 < 5 + i * 37 % 101 / 2 + i % 3 * 10 AS y");
  db.execute(
      "CREATE TABLE t AS SELECT x, u, v, kind, y FROM base;"
      "CREATE TABLE model AS SELECT * FROM ols('t', 'x');"
      "CREATE TABLE card AS SELECT * FROM fit_scorecard('t', 'y') WHERE keep = '[\"x\", "
      "\"kind\"]'");
}

inline void replace_table(Database& db, const std::string& query) {
  db.execute("DROP TABLE t; CREATE TABLE t AS " + query);
}

// Iterative fits add their rows in order, so a REAL may differ by `tolerance` of 1 or its size.
inline void check_rows_near(const Rows& actual, const Rows& expected, double tolerance) {
  REQUIRE(actual.size() == expected.size());
  for (std::size_t row = 0; row < actual.size(); ++row) {
    for (std::size_t column = 0; column < actual[row].size(); ++column) {
      CAPTURE(row);
      CAPTURE(column);
      const Value& value = expected[row][column];
      if (actual[row][column] == value || !std::holds_alternative<double>(value)) {
        CHECK(actual[row][column] == value);
      } else {
        CHECK(std::abs(actual[row][column].number() - value.number()) <=
              tolerance * std::max(1.0, std::abs(value.number())));
      }
    }
  }
}

}  // namespace testing
