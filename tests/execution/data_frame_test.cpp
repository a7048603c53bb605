// Table functions on a data frame against the same calls on its source.
#include "support/calls.hpp"

using namespace testing;

namespace {

// Without the columns that name the source or the scan method.
Rows get_comparable_rows(Database& db, const std::string& sql, const std::string& source) {
  Rows rows = db.rows(sql);
  for (Row& row : rows) {
    if (sql.contains("describe_columns")) row.at(16) = Value();
    for (Value& value : row) {
      if (!std::holds_alternative<std::string>(value)) continue;
      auto& text = std::get<std::string>(value);
      for (std::size_t index = 0; (index = text.find(source, index)) != std::string::npos;)
        text.erase(index, source.size());
    }
  }
  return rows;
}

void check_calls(Database& db, const std::map<std::string, std::string>& arguments = {}) {
  db.execute(
      "DROP TABLE IF EXISTS snapshot; CREATE VIRTUAL TABLE temp.snapshot USING "
      "dataframe(original);"
      "DROP TABLE model; CREATE TABLE model AS SELECT * FROM ols('original', 'x ~ u * kind')");
  for (const TableCall& call : list_table_calls()) {
    CAPTURE(call.name);
    const auto get_rows = [&](const std::string& source) {
      std::map<std::string, std::string> all = arguments;
      if (call.name == "factor_analysis") all.erase("count");  // of factors
      all["source"] = all["other"] = "'" + source + "'";
      return get_comparable_rows(db, call.get_sql("*", all), source);
    };
    CHECK(get_rows("snapshot") == get_rows("original"));
  }
}

}  // namespace

TEST_CASE("table functions give the same rows on a data frame as on its source") {
  Database db;
  create_call_tables(db, 5000);
  SUBCASE("stored numbers, with declared keys and gaps in the rowids") {
    db.execute(
        "CREATE TABLE original(id INTEGER PRIMARY KEY, x, u, v, kind, y, shop REFERENCES shops, n, "
        "g);"
        "INSERT INTO original SELECT 3 * i, nullif(x, 4), u, v, kind, nullif(y, i % 97), i % 11, i "
        "% 4, nullif(i % 5, 0) FROM base");
    check_calls(db);
    check_calls(db, {{"count", "'n'"}, {"group_by", "'g'"}});
    check_calls(db, {{"missing_values", "'[5, 7.5]'"}, {"group_by", R"('["g", "n"]')"}});
  }
  SUBCASE("formatted text") {
    db.execute(
        "CREATE TABLE original AS SELECT printf('$%,.2f', 400 * x) AS x, iif(i % 9, u || '%', "
        "'NA') AS u, v, kind, "
        "iif(y, 'yes', 'no') AS y, printf('%02d/%02d/%02d', 1 + i % 28, 1 + i % 12, 50 + i % 40) "
        "AS born, "
        "printf('%05d', i % 7) AS zip FROM base;"
        "DROP TABLE card; CREATE TABLE card AS SELECT * FROM fit_scorecard('original', 'y') WHERE "
        "keep = '[\"u\", \"born\", \"zip\"]'");
    check_calls(db, {{"a", "'y'"}});
  }
}

TEST_CASE("stat_by on dictionary codes equals the aggregates on the source") {
  Database db;
  db.generate(
      "t", 120'000,
      "nullif(i % 37, 3) AS few, i * 7 % 9001 AS many, 'g' || (i % 3) AS name, "
      "iif(i % 13, (i * i % 1009 - 500) * iif(i % 101, 0.37, 1e-30), NULL) AS x, i * 31 % 17 AS y, "
      "iif(i % 11, 'k' || (i * i % 7), NULL) AS kind, nullif(i % 5, 2) AS level");
  db.execute("CREATE VIRTUAL TABLE temp.f USING dataframe(t)");
  for (const int thread_count : {0, 3}) {
    db.execute("PRAGMA threads = " + std::to_string(thread_count));
    for (const char* key : {"few", "many", "name"}) {
      for (const auto& [name, a, b] :
           {std::array{"pearson", "x", "y"}, std::array{"anova_f", "x", "kind"},
            std::array{"chi2_independence", "kind", "level"}}) {
        CAPTURE(key);
        CAPTURE(name);
        CHECK((db.rows(fill("SELECT group_value, report FROM stat_by('f', '$', '$', '$', '$')",
                            {key, name, a, b})) ==
               db.rows(fill("SELECT $, $_json($, $) FROM t GROUP BY 1", {key, name, a, b}))));
      }
    }
  }
}

TEST_CASE("a call's missing values and labels apply to a data frame") {
  Database db;
  db.generate("t", 300, "i % 50 AS x, iif(i = 9, 'oops', i || '') AS mixed, i % 3 AS y");
  db.execute("CREATE VIRTUAL TABLE temp.f USING dataframe(t)");
  for (const char* call :
       {R"(* FROM ols('$', 'x') WHERE missing_values = '{"x": [7], "mixed": ["oops"]}')",
        R"(name, kind, distinct_values FROM describe_columns('$') WHERE labels = '["x"]')"}) {
    CAPTURE(call);
    const std::string sql = std::string("SELECT ") + call;
    CHECK(db.rows(fill(sql, {"f"})) == db.rows(fill(sql, {"t"})));
  }
}
