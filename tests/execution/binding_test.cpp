// The rules that binding gives every table function, as properties over the function list.
#include "support/calls.hpp"

namespace testing {
namespace {

struct CallTables {
  CallTables() { create_call_tables(db); }

  std::map<std::string, Rows> run_all(const std::map<std::string, std::string>& arguments = {}) {
    std::map<std::string, Rows> results;
    for (const TableCall& call : calls) results[call.name] = db.rows(call.get_sql("*", arguments));
    return results;
  }
  std::string get_notes(const TableCall& call,
                        const std::map<std::string, std::string>& arguments = {}) {
    return db.value(call.get_sql("coalesce(group_concat(note), '')", arguments)).text();
  }

  Database db;
  std::vector<TableCall> calls = list_table_calls();
  // With this, a fit uses the labels too.
  std::map<std::string, std::string> with_labels{{"labels", R"('["kind"]')"}};
};

}  // namespace

TEST_CASE_FIXTURE(CallTables, "a column's format depends on neither row order nor `columns`") {
  // Only one late row of another column proves the decimal comma.
  db.generate("proof", 11'000,
              "printf('%d.250', 1 + i % 9) AS a, iif(i = 10900, '1,5', i % 50) AS z");
  db.execute("CREATE TABLE reversed AS SELECT * FROM proof ORDER BY rowid DESC");
  const double mean = db.number("SELECT avg(1250 + 1000 * (rowid % 9)) FROM proof");
  for (const char* source : {"proof", "reversed"}) {
    for (const char* columns : {"NULL", R"('["a"]')"})
      CHECK(db.value(fill("SELECT mean FROM describe_columns('$', $) WHERE name = 'a'",
                          {source, columns})) == near(mean));
  }

  replace_table(
      db, "SELECT CAST(x * 4 + 1 AS INT) * 1000 + 250 AS x, u, v, kind, y, 1.5 AS z FROM base");
  const std::map<std::string, std::string> arguments{
      {"columns", R"('["x", "u", "v"]')"}, {"formula", "'x ~ u + v'"}, {"predictor", "'x'"}};
  const auto expected = run_all(arguments);
  for (const char* order : {"ASC", "DESC"}) {
    replace_table(db, fill("SELECT CAST(x * 4 + 1 AS INT) || '.250' AS x, u, v, kind, y, "
                           "iif(i = 590, '1,5', '2') AS z FROM base ORDER BY i $",
                           {order}));
    for (const TableCall& call : calls) {
      // A card has recorded its own format, and describe_columns shows the format.
      if (call.takes("card") || call.takes("model") ||
          call.has_name_in({"describe_columns", "fit_scorecard"}))
        continue;
      CAPTURE(call.name);
      Rows actual = db.rows(call.get_sql("*", arguments));
      if (call.has_name_in({"ols", "logit"}))
        actual[0].end()[-2] = expected.at(call.name)[0].end()[-2];  // `model` has the format
      check_rows_near(actual, expected.at(call.name), 1e-7);
    }
  }
}

TEST_CASE_FIXTURE(CallTables, "an ambiguous column is an error that names both readings") {
  const std::map<std::string, std::string> arguments{{"columns", R"('["x", "u", "v"]')"},
                                                     {"predictor", "'x'"}};
  const std::array<std::array<const char*, 3>, 2> cases{
      {{"iif(i = 1, '-3.000', i % 90)",
        "'-3.000', which is ambiguous: it is -3 with decimal = '.' and -3000 with decimal = ','",
        "decimal"},
       {"printf('%02d/%02d/2024', 1 + i % 12, 2 + i % 7)",
        "'02/03/2024', which is ambiguous: it is 2024-03-02 with date_order = 'dmy' and 2024-02-03 "
        "with date_order = 'mdy'",
        "date_order"}}};
  for (const auto& [expression, description, argument] : cases) {
    replace_table(db, fill("SELECT $ AS x, u, v, kind, y FROM base", {expression}));
    auto resolved = arguments;
    resolved[argument] = argument == std::string_view("decimal") ? "','" : "'dmy'";
    for (const TableCall& call : calls) {
      if (call.takes("card") || call.takes("model") || call.name == "crosstab") continue;
      CAPTURE(call.name);
      if (call.name == "describe_columns") {
        CHECK(get_notes(call) == containing(description));
      } else {
        CHECK(db.error(call.get_sql("*", arguments)) ==
              containing(std::string("the column 'x' has ") + description));
      }
      CHECK(db.error(call.get_sql("*", resolved)) == "no error");
    }
  }
  // These do not use a date that `columns` does not name.
  for (const char* call : {"corr_matrix('t')", "ols('t', 'u')", "logit('t', 'y')",
                           "select_features('t', 'y')", "fit_scorecard('t', 'y')"})
    CHECK(db.error(std::string("SELECT * FROM ") + call) == "no error");
}

TEST_CASE_FIXTURE(CallTables, "levels ignore outer white space, and case in a NOCASE column") {
  const auto expected = run_all(with_labels);
  replace_table(db,
                "SELECT x, u, v, CASE i % 7 WHEN 1 THEN ' ' || kind WHEN 2 THEN kind || char(9) "
                "ELSE kind END AS kind, y FROM base");
  for (const auto& [name, rows] : run_all(with_labels)) {
    CAPTURE(name);
    CHECK(rows == expected.at(name));
  }

  db.execute(
      "DROP TABLE t; CREATE TABLE t(x, u, v, kind TEXT COLLATE NOCASE, y);"
      "INSERT INTO t SELECT x, u, v, iif(i % 7 = 1, upper(kind), kind), y FROM base");
  for (const char* source : {"'t'", "rows_of('SELECT * FROM t WHERE x > ?', -1)"}) {
    auto arguments = with_labels;
    arguments["source"] = source;
    for (const TableCall& call : calls) {
      // A card matches the spellings that it lists.
      if (call.takes("card") || call.takes("model") ||
          call.has_name_in({"auto_bins", "fit_scorecard"}))
        continue;
      CAPTURE(call.name);
      CHECK(db.rows(call.get_sql("*", arguments)) == expected.at(call.name));
    }
  }
  db.execute(
      "CREATE TABLE nocase_card AS SELECT * FROM fit_scorecard('t', 'y') WHERE keep = '[\"x\", "
      "\"kind\"]'");
  CHECK(db.rows("SELECT score, unseen FROM score_rows('nocase_card', 't')") ==
        db.rows("SELECT score, unseen FROM score_rows('card', 'base')"));
}

TEST_CASE_FIXTURE(CallTables, "levels that differ only in case reach every function's note") {
  replace_table(db, "SELECT x, u, v, iif(i % 21 = 3, upper(kind), kind) AS kind, y FROM base");
  auto arguments = with_labels;
  arguments["keep"] = R"('["kind"]')";
  for (const TableCall& call : calls) {
    // These use no labels, or a card's.
    if (call.takes("card") || call.takes("model") ||
        call.has_name_in({"corr_matrix", "pca", "gains_table"}))
      continue;
    CAPTURE(call.name);
    CHECK(get_notes(call, arguments) == containing("'ak' and 'AK' count as two labels"));
  }
}

TEST_CASE_FIXTURE(CallTables, "the chosen event, and rows that lack a value, reach the note") {
  replace_table(db, "SELECT x, u, v, kind, iif(y AND i % 2, 'failure', 'success') AS y FROM base");
  for (const TableCall& call : calls) {
    if (!call.takes("event")) continue;
    CAPTURE(call.name);
    CHECK(get_notes(call, {{"value", "'y'"}, {"formula", "'y ~ .'"}}) == containing("'failure'"));
  }

  replace_table(
      db, "SELECT iif(i % 50, x, NULL) AS x, u, v, kind, iif(i % 50, y, NULL) AS y FROM base");
  for (const TableCall& call : calls) {
    // These drop no rows, or have no note.
    if (call.has_name_in({"describe_columns", "stability_index", "score_rows", "scorecard_html",
                          "predict_rows"}))
      continue;
    CAPTURE(call.name);
    CHECK(get_notes(call) == containing("12 of 600"));
  }
}

TEST_CASE_FIXTURE(CallTables, "no rows give one row with a note") {
  db.execute("DELETE FROM t");
  for (const TableCall& call : calls) {
    CAPTURE(call.name);
    for (const char* group_by : {"NULL", "'kind'"}) {
      const std::map<std::string, std::string> arguments{{"group_by", group_by}};
      if (call.name == "fit_scorecard") {
        CHECK(db.error(call.get_sql()) == containing("the source has no rows"));
      } else if (call.name == "recalibrate_card") {  // an error, so that no card is stored
        CHECK(db.error(call.get_sql()) == containing("the source has 0 events"));
      } else if (call.has_name_in({"score_rows", "predict_rows"})) {
        CHECK(db.rows(call.get_sql()).empty());  // it has a row for each of the source's
      } else {
        CHECK(db.value(call.get_sql(call.name == "scorecard_html" ? "html" : "note", arguments)) ==
              containing("the source has no rows"));
      }
    }
  }
  CHECK(db.value("SELECT note FROM stability_index('base', 't')") == Value("other has no rows"));
}

TEST_CASE_FIXTURE(CallTables,
                  "group_by takes several columns, and compares keys as GROUP BY does") {
  db.execute(
      "DROP TABLE t; CREATE TABLE t(x, u, v, kind, y, site TEXT COLLATE NOCASE, half, pair);"
      "INSERT INTO t SELECT x, u, v, kind, y, iif(i % 5 < 2, 'east', iif(i % 2, 'West', 'west')), "
      "iif(i > 300, 2, NULL), json_array(iif(i % 5 < 2, 'east', 'West'), iif(i > 300, 2, NULL)) "
      "FROM base");
  const std::string ignored = R"('["site", "half", "pair"]')";
  const Row keys{R"(["east",null])", R"(["east",2])", R"(["West",null])", R"(["West",2])"};
  for (const TableCall& call : calls) {
    if (!call.takes("group_by") || call.name == "scorecard_html") continue;
    CAPTURE(call.name);
    const std::map<std::string, std::string> by_two{{"group_by", R"('["site", "half"]')"},
                                                    {"ignored", ignored}};
    CHECK(db.column(call.get_sql("DISTINCT group_value", by_two)) == keys);
    const std::string order = " ORDER BY group_value";
    CHECK(db.rows(call.get_sql("*", by_two) + order) ==
          db.rows(call.get_sql("*", {{"group_by", "'pair'"}, {"ignored", ignored}}) + order));
    CHECK(db.column(call.get_sql("DISTINCT group_value",
                                 {{"group_by", "'site'"}, {"ignored", ignored}})) ==
          Row{"east", "West"});
  }
  CHECK(db.rows("SELECT n, value FROM stat_by('t', '[\"site\", \"half\"]', 'pearson', 'x', 'u')") ==
        db.rows("SELECT count(*), pearson(x, u) FROM t GROUP BY site, half"));
  CHECK(db.error("SELECT * FROM stat_by('t', '[]', 'pearson', 'x', 'u')") ==
        containing("group_by is an empty array"));
}

TEST_CASE("the event is the same value in every group") {
  Database db;
  db.generate("t", 10'000,
              "iif(i <= 5000, 'p', 'q') AS site, i % 2 AS arm, i % 100 AS x, "
              "iif(i % 100 < 30 AND i <= 5000, '1.1', iif(i % 100 < 60, '1.10', 'beta')) AS y");
  CHECK(db.column("SELECT mean_a FROM compare_groups('t', 'y', 'arm') WHERE event = '1.1' AND "
                  "group_by = 'site'") == Row{0.3, 0.0});
  db.execute(
      "CREATE TABLE card AS SELECT * FROM fit_scorecard('t', 'y', '1.1') WHERE columns = "
      "'[\"x\"]'");
  CHECK(db.column("SELECT events FROM validate_card('card', 't', 'y') WHERE group_by = 'site'") ==
        Row{1500, 0});
}

TEST_CASE("fits exclude a probable id unless `columns` names it") {
  Database db;
  create_call_tables(db, 5000);
  db.execute(
      "CREATE TABLE k(id INTEGER PRIMARY KEY, x, number, y);"
      "INSERT INTO k SELECT i, x, i * 7919 % 5003, y FROM base");
  for (const char* function : {"logit", "ols"}) {
    CAPTURE(function);
    for (const char* source : {"'k'", "rows_of('SELECT * FROM k')"})
      CHECK(db.column(fill("SELECT term FROM $($, 'y')", {function, source})) ==
            Row{"(intercept)", "x"});
    CHECK(db.value(fill("SELECT note FROM $('k', 'y') LIMIT 1", {function})) ==
          containing("probable id, unless named in columns: 'number'"));
    CHECK(db.column(fill("SELECT term FROM $('k', 'y', '[\"number\"]')", {function})) ==
          Row{"(intercept)", "number"});
    // A sequence is the intended predictor if there is no other, or if it is short.
    CHECK(db.column(fill("SELECT term FROM $(rows_of('SELECT i, y FROM base'), 'y')",
                         {function})) == Row{"(intercept)", "i"});
    CHECK(
        db.column(fill("SELECT term FROM $(rows_of('SELECT i, x, y FROM base WHERE i < 60'), 'y')",
                       {function})) == Row{"(intercept)", "i", "x"});
  }
  CHECK(db.column("SELECT columns FROM best_subset(rows_of('SELECT * FROM k'), 'y')") ==
        Row{R"(["x"])"});
}

TEST_CASE("a CTE's name gets an error that shows rows_of") {
  CHECK(
      Database().error("WITH recent AS (SELECT 1 AS a) SELECT * FROM corr_matrix('recent')") ==
      containing(
          "A CTE is not visible to a table function; to read a query, write rows_of('SELECT …')"));
}

}  // namespace testing
