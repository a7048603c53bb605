// A table of counts gives the result of its repeated rows, at the cost of its own rows.
#include "support/calls.hpp"

namespace testing {
namespace {

std::vector<TableCall> list_counting_calls() {
  std::vector<TableCall> calls = list_table_calls();
  // In factor_analysis it is the number of factors.
  std::erase_if(calls, [](const TableCall& call) {
    return !call.takes("count") || call.name == "factor_analysis";
  });
  return calls;
}

}  // namespace

TEST_CASE("counts give the results of the repeated rows") {
  Database db;
  create_call_tables(db, 400);
  db.execute(R"(
    CREATE TABLE counted AS SELECT iif(i % 31, x, NULL) AS x, u, iif(i % 40 = 1, -999, v) AS v, kind, iif(i % 43, y, NULL) AS y,
      1 + i % 4 / 2.0 AS w, i % 2 AS half, i * i % 7 + iif(i % 100 = 1, 60, 0) AS n FROM base;
    CREATE TABLE repeated AS WITH RECURSIVE copies(k) AS (SELECT 1 UNION ALL SELECT k + 1 FROM copies WHERE k < 70)
      SELECT x, u, v, kind, y, w, half FROM counted CROSS JOIN copies ON k <= n ORDER BY counted.rowid)");
  const std::vector<std::map<std::string, std::string>> variants{
      {},
      {{"weight", "'w'"}},
      {{"group_by", "'half'"}, {"labels", R"('["kind"]')"}, {"predictor", "'x'"}},
      {{"target", "'u'"}, {"y", "'u'"}},
      {{"target", "'kind'"}},
      {{"method", "'firth'"}},
      {{"method", "'woe'"}}};
  for (const TableCall& call : list_counting_calls()) {
    int compared_count = 0;
    for (auto arguments : variants) {
      const auto run = [&](const char* source) {
        db.execute(fill("DROP TABLE t; CREATE TABLE t AS SELECT * FROM $", {source}));
        const std::string sql = call.get_sql("*", arguments);
        const std::string error = db.error(sql);
        return error == "no error" ? db.rows(sql) : Rows{{error}};
      };
      const Rows expected = run("repeated");
      arguments["count"] = "'n'";
      CAPTURE(call.get_sql("*", arguments));
      Rows actual = run("counted");
      // A card's base row has JSON, whose REALs are text.
      if (call.name == "fit_scorecard" && actual[0].size() > 1)
        actual[0].end()[-2] = expected[0].end()[-2];
      check_rows_near(actual, expected, 1e-7);
      compared_count += expected[0].size() > 1 || call.name == "scorecard_html" ? 1 : 0;
    }
    CHECK(compared_count >= 3);
  }
}

TEST_CASE("four rows whose counts reach 2^53 take the memory of four rows") {
  Database db;
  create_call_tables(db);
  for (const std::int64_t unit : {std::int64_t{10'000'000}, (std::int64_t{1} << 53) / 100}) {
    db.create("t", "x, u, v, kind, y, n",
              {{1, 1, 1, "ak", 0, 45 * unit},
               {1, 1, 1, "ak", 1, 5 * unit},
               {2, 1, 1, "bk", 0, 40 * unit},
               {2, 1, 1, "bk", 1, 10 * unit}});
    const std::map<std::string, std::string> arguments{{"count", "'n'"}, {"y", "'y'"}};
    for (const TableCall& call : list_counting_calls()) {
      CAPTURE(call.name);
      const sqlite3_int64 before = sqlite3_memory_used();
      sqlite3_memory_highwater(1);
      CHECK(db.error(call.get_sql("*", arguments)) == "no error");
      CHECK(sqlite3_memory_highwater(0) - before < 500'000);
    }
    const double n = 100.0 * static_cast<double>(unit);
    // The odds are 1/9 and 1/4, and the standard error is Woolf's.
    const Row logit = db.row(
        "SELECT estimate, std_error, n FROM logit('t', 'y') WHERE count = 'n' AND term = 'x'");
    CHECK(logit[0] == near(std::log(9.0 / 4), 1e-9));
    CHECK(logit[1] == near(std::sqrt((1 / 0.45 + 1 / 0.05 + 1 / 0.4 + 1 / 0.1) / n), 1e-9));
    CHECK(logit[2] == Value(100 * unit));
    CHECK(db.value("SELECT estimate FROM ols('t', 'y') WHERE count = 'n' AND term = 'x'") ==
          near(0.1));
    CHECK(db.row("SELECT auc, spearman FROM screen('t', 'y') WHERE count = 'n' AND name = 'x'") ==
          db.row("SELECT auc(y, x, n), spearman(x, y, n) FROM t"));
  }
  db.execute("UPDATE t SET n = n + 100");
  CHECK(db.error("SELECT * FROM ols('t', 'y') WHERE count = 'n'") ==
        containing("more than the limit of 2^53"));
}

}  // namespace testing
