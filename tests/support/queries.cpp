#include "support/queries.hpp"

#include <map>

#include "aggregates/distribution_functions.hpp"
#include "support/functions.hpp"
#include "table_functions/table_function.hpp"

namespace testing {

std::vector<std::string> table_function_queries(const std::string& source) {
  const std::map<std::string_view, std::string> samples{
      {"source", "'" + source + "'"},
      {"other", "'" + source + "'"},
      {"test", "'" + source + "'"},
      {"card", "'card'"},
      {"model", "'model'"},
      {"formula", "'number2 ~ peer * flag1'"},
      {"cluster", "'label1'"},
      {"score", "'number1'"},
      {"key_column", "'label2'"},
      {"weight", "'weight'"},
      {"special", "'[2]'"},
      {"target", "'flag1'"},
      {"predictor", "'number1'"},
      {"y", "'number1'"},
      {"value", "'number1'"},
      {"label", "'label1'"},
      {"count", "'weight'"},
      {"a", "'number1'"},
      {"b", "'number2'"},
      {"group_by", "'label1'"},
      {"statistic", "'spearman'"},
      {"method", "'spearman'"},
      {"cuts", "'[0.5, 2]'"},
      {"labels", R"('["flag2"]')"},
      {"ignored", R"('["id", "peer"]')"},
      {"missing_values", R"('[3, "a long way to say unknown"]')"}};
  // With every column, so few rows would separate the events.
  const std::string model = fill(R"('$', 'flag2', '["id", "peer", "number1"]')", {source});
  std::vector<std::string> queries{fill("SELECT * FROM best_subset($)", {model})};
  for (const covary::TableFunction& function : covary::table_function_list()) {
    std::string required;
    std::string optional;
    for (const auto& [argument, need] : function.parameters()) {
      if (need != covary::Parameter::Need::optional) {
        required += (required.empty() ? "" : ", ") + samples.at(argument);
      } else if (argument == "method" && function.name == std::string_view("fit_scorecard")) {
        optional += " AND method = 'woe'";
      } else if (argument == "method" && (function.name == std::string_view("logit") ||
                                          function.name == std::string_view("corr_matrix"))) {
        continue;
      } else if (samples.contains(argument) &&
                 (argument != "cluster" || function.name == std::string_view("anova_table")) &&
                 (argument != "count" || function.name == std::string_view("ols"))) {
        optional += fill(" AND $ = $", {std::string(argument), samples.at(argument)});
      }
    }
    const std::string_view name = function.name;
    if (name == "logit") required = model;
    if (name == "recalibrate_card")  // the table alone has under 20 rows of each outcome
      required = fill("'card', rows_of('SELECT * FROM $ UNION ALL SELECT * FROM $'), 'flag1'",
                      {source, source});
    if (name == "fit_scorecard")
      required += R"(, NULL, NULL, NULL, '["number1", "number2", "label1"]')";
    const std::string query = fill("SELECT * FROM $($)", {function.name, required});
    queries.push_back(query);
    if (!optional.empty()) queries.push_back(fill("$ WHERE 1$", {query, optional}));
  }
  queries.push_back(fill("SELECT * FROM logit($) WHERE method = 'firth'", {model}));
  for (const char* method : {"partial", "spearman", "association"})
    queries.push_back(fill("SELECT * FROM corr_matrix('$', '$')", {source, method}));
  queries.push_back(fill(
      "SELECT * FROM compare_groups('$', 'number1', 'label1') WHERE compare = 'ranks'", {source}));
  queries.push_back(fill(
      R"(SELECT * FROM screen(rows_of('SELECT * FROM $ WHERE id <> ?', 'a long value, which is bound'), 'flag1'))",
      {source}));
  return queries;
}

void create_awkward_columns(Database& db, const std::string& query) {
  for (const int levels : {30, 2}) {
    Random random(1);
    create_columns(db, random, 36, 0, levels);
    db.execute(
        "UPDATE t SET label2 = 'a label that is too long to be held inline ' || hex(label2);"
        "UPDATE t SET number1 = iif(id = 3, 1e80, (1 << 60) + 1) WHERE id IN (3, 5);"
        "UPDATE t SET number2 = coalesce(to_number(number2), 0) + 4 * to_number(flag1), peer = "
        "peer + 99 * to_number(flag1)");
    if (db.error(query) == "no error") return;
    // A logistic model has no estimate beside such an outlier.
    db.execute("UPDATE t SET number1 = id WHERE id IN (3, 5)");
    if (db.error(query) == "no error") return;
  }
}

bool host_has_percentiles() {
  return !Database()
              .rows("SELECT 1 FROM pragma_function_list WHERE name = 'median' AND builtin")
              .empty();
}

std::vector<std::string> all_queries() {
  std::vector<std::string> queries = table_function_queries("t");
  for (const Function& function : all_functions()) {
    queries.push_back(fill("SELECT $ FROM t", {function.call()}));
    queries.push_back(
        fill("SELECT $ OVER (ROWS 7 PRECEDING) FROM t WHERE id < 12", {function.call(", weight")}));
    if (function.state.empty()) continue;
    const std::string state = Function{function.state, function.kinds}.call();
    queries.push_back(
        fill("SELECT $(s) FROM (SELECT $ AS s FROM t GROUP BY id / 20)", {function.name, state}));
    if (function.name != function.state) continue;
    queries.push_back(
        fill("SELECT state_subtract(state_add(s, s), s) FROM (SELECT $ AS s FROM t)", {state}));
  }
  for (const covary::DistributionFunction& function : covary::distribution_functions()) {
    queries.push_back(
        fill("SELECT $($)",
             {function.name,
              std::string("0.3, 4, 5").substr(0, 3 * static_cast<std::size_t>(function.arity))}));
  }
  const std::string read = host_has_percentiles() ? "to_number" : "";  // the host's take no text
  queries.insert(
      queries.end(),
      {"SELECT to_number(number1), covary_version() FROM t",
       "SELECT ols_predict((SELECT ols_json(id, peer) FROM t), number1) FROM t",
       fill("SELECT median($(number1)), percentile($(number2), 30) FROM t", {read, read}),
       fill("SELECT percentile_disc($(number1), 0.3) OVER (ROWS 20 PRECEDING) FROM t", {read}),
       "SELECT heatmap_svg(id, label1, number1) FROM t WHERE id < 4"});
  return queries;
}

}  // namespace testing
