// Every table function on several threads, and the memory of those that stream.
#include <atomic>
#include <set>

#include "support/calls.hpp"
#include "support/injected_failures.hpp"

namespace testing {

TEST_SUITE_BEGIN("threads");

TEST_CASE("the number of threads changes no bit of any table function's result") {
  const TemporaryFile file;
  Database db(file.path());
  create_call_tables(db, 600);
  // Late rows have a decimal comma, new spellings of a level, and a record that overflows its page.
  db.execute(R"(DROP TABLE t; CREATE TABLE t AS
    WITH RECURSIVE s(j) AS (SELECT 0 UNION ALL SELECT j + 1 FROM s WHERE j < 99)
    SELECT iif(j = 70 AND i = 1, zeroblob(9000), NULL) AS padding, nullif(x, 3) + j / 7.0 AS x, iif(j < 80, j % 9, j % 9 || ',5') AS late,
           u, v, iif(j > 60 AND i % 9 = 0, kind || ' ', kind) AS kind, iif(i % 97, y, NULL) AS y, (i + j) % 11 AS g, 1 + j % 3 AS n
    FROM s CROSS JOIN base)");
  for (const TableCall& call : list_table_calls()) {
    std::map<std::string, std::string> arguments{{"ignored", R"('["padding", "g", "n"]')"}};
    std::vector<std::string> queries{call.get_sql("*", arguments)};
    arguments["group_by"] = "'g'";
    if (call.name != "factor_analysis") arguments["count"] = "'n'";
    if (call.has_name_in(
            {"stat_by", "crosstab", "ols", "corr_matrix", "woe_table", "compare_groups"}))
      queries.push_back(call.get_sql("*", arguments));
    if (call.name == "stat_by") {
      for (const char* statistic : {"'pearson'", "'spearman'"})
        queries.push_back(
            call.get_sql("*", {{"group_by", "'g'"}, {"statistic", statistic}, {"b", "'late'"}}));
      queries.push_back(call.get_sql("*", {{"group_by", "'g'"}, {"statistic", "'kruskal_test'"}}));
    }
    for (const std::string& query : queries) {
      CAPTURE(query);
      db.execute("PRAGMA threads = 0");
      const Rows expected = db.rows(query);
      db.execute("PRAGMA threads = 4");
      CHECK((db.rows(query) == expected));
    }
  }
}

TEST_CASE("a failed allocation or an interrupt on any thread of a direct scan loses nothing") {
  const WatchedAllocator allocator;
  const TemporaryFile file;
  const sqlite3_int64 before = sqlite3_memory_used();
  {
    Database db(file.path());
    db.generate("t", 60'000,
                "i * 37 % 101 / 4.0 AS x, i * 53 % 89 AS u, char(97 + i % 3) AS kind, i % 5 AS g");
    db.execute("PRAGMA threads = 4");
    for (const char* call :
         {"stat_by('t', 'g', 'anova_f', 'x', 'kind')", "corr_matrix('t') WHERE group_by = 'g'",
          "ols('t', 'x') WHERE group_by = 'g'",
          "compare_groups('t', 'x', 'kind') WHERE group_by = 'g'"}) {
      CAPTURE(call);
      check_injected_failures(db, std::string("SELECT * FROM ") + call);
    }
  }
  CHECK(sqlite3_memory_used() == before);
}

TEST_SUITE_END();

TEST_CASE("streaming by group takes memory that does not depend on the rows") {
  Database db;
  const auto measure_peak = [&](int row_count, const char* call) {
    db.generate("t", row_count,
                "i * 37 % 101 / 4.0 AS x, i * 53 % 89 AS u, i * i % 23 AS v, i % 20 AS g, "
                "i % 3 AS a, i / 7 % 3 AS b");
    const sqlite3_int64 before = sqlite3_memory_used();
    sqlite3_memory_highwater(1);
    db.rows(std::string("SELECT * FROM ") + call);
    return sqlite3_memory_highwater(0) - before;
  };
  for (const char* call :
       {"stat_by('t', 'g', 'pearson', 'x', 'u')", "crosstab('t', 'a', 'b') WHERE group_by = 'g'",
        "ols('t', 'x') WHERE group_by = 'g'", "corr_matrix('t') WHERE group_by = 'g'",
        "vif('t') WHERE group_by = 'g'"}) {
    CAPTURE(std::string(call));
    // The first call also declares the function's table to SQLite.
    measure_peak(100, call);
    // By 100,000 rows the hash tables have their final size. The extra rows would take 1.6 MB or
    // more as columns.
    // A slow call also runs the statement that polls the progress handler, of up to 120 KB.
    CHECK(measure_peak(200'000, call) < measure_peak(100'000, call) + 200'000);
  }
}

TEST_CASE("a group that streaming cannot serve gets the result of a call on its own rows") {
  Database db;
  for (const char* u : {"iif(i % 2, i * 53 % 89, NULL)",         // empty in one group
                        "(1 << 60) + i * 53 % 89",               // no double holds it
                        "iif(i % 2, 1e200, 1) * (i * 53 % 89)",  // its squares overflow
                        "iif(i < 300, 0, 1e9) + i * 53 % 89"}) {
    db.generate("t", 20'000,
                fill("i * 37 % 101 / 4.0 AS x, $ AS u, i * i % 23 AS v, i % 2 AS g", {u}));
    for (const char* group : {"0", "1"}) {
      CAPTURE(u);
      const std::string part = fill("rows_of('SELECT x, u, v FROM t WHERE g = $')", {group});
      CHECK(db.rows(fill("SELECT term, estimate, note FROM ols('t', 'x') WHERE group_by = 'g' AND "
                         "group_value = $",
                         {group})) ==
            db.rows(fill("SELECT term, estimate, note FROM ols($, 'x')", {part})));
      check_rows_near(db.rows(fill("SELECT r FROM corr_matrix('t') WHERE group_by = 'g' AND "
                                   "group_value = $ AND a = 'x' AND b = 'u'",
                                   {group})),
                      db.rows(fill("SELECT pearson(x, u) FROM t WHERE g = $", {group})), 1e-12);
    }
  }
}

}  // namespace testing
