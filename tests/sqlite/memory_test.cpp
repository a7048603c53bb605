// Memory stays within what the docs state, and running out of it is an error like any other.
#include "support/queries.hpp"

namespace testing {
namespace {

// A slow call runs a statement for the progress handler's sake. SQLite would give its one temporary
// page a cache of 20, and so the peaks below would depend on the machine's speed.
// NOLINTNEXTLINE(bugprone-throwing-static-initialization): a C function throws nothing
[[maybe_unused]] const int no_bulk_pages = sqlite3_config(SQLITE_CONFIG_PAGECACHE, nullptr, 0, 0);

// The rows are made as they are read, so all memory that grows is the function's.
std::string over_rows(const std::string& expression, int rows) {
  return fill(
      "WITH RECURSIVE s(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM s WHERE i < $) "
      "SELECT $ FROM (SELECT i, i * 7919 % 1000003 * 0.37 AS x, i * 104729 % 999983 AS y FROM s)",
      {std::to_string(rows), expression});
}

double peak_bytes(Database& db, const std::string& sql) {
  const sqlite3_int64 before = sqlite3_memory_used();
  sqlite3_memory_highwater(1);
  db.rows(sql);
  return static_cast<double>(sqlite3_memory_highwater(0) - before);
}

double peak_bytes(Database& db, const std::string& expression, int rows) {
  return peak_bytes(db, over_rows(expression, rows));
}

}  // namespace

TEST_CASE("memory grows only with groups, cells or ranked rows") {
  Database db;
  for (const std::string call :
       {"pearson(x, y)", "r2(x, y)", "anova_f(x, i % 50)", "chi2_independence(i % 7, i % 9)"}) {
    CAPTURE(call);
    db.rows(over_rows(call, 1));  // the first query also loads the schema
    CHECK(peak_bytes(db, call, 250'000) <= peak_bytes(db, call, 50'000) + 1000);
  }
  const double of_sqlite = peak_bytes(db, "count(x) + count(y)", 600);
  CHECK(peak_bytes(db, "pearson(x, y)", 600) <= of_sqlite + 1000);
  CHECK(peak_bytes(db, "pearson('1e' || (i - 300), '3e' || (300 - i))", 600) <= of_sqlite + 5000);
  for (const int rows : {50'000, 66'000, 131'100, 300'000}) {
    CAPTURE(rows);
    CHECK(peak_bytes(db, "spearman(x, y)", rows) > 16.0 * rows);
    CHECK(peak_bytes(db, "spearman(x, y)", rows) <= 32.0 * rows);
    CHECK(peak_bytes(db, "spearman(x, y + (1 << 62))", rows) <= 32.0 * rows);
    CHECK(peak_bytes(db, "spearman(x, y, 2)", rows) <= 48.0 * rows);
    CHECK(peak_bytes(db, fill("spearman(x, y, 1 + i / $)", {std::to_string(rows)}), rows) <=
          48.0 * rows);
  }
}

// What docs/limits.md allows a table function for its morsel.
constexpr double scan_bytes = 1e6;

TEST_CASE("table functions stay within their stated memory") {
  Database db;
  std::string columns = "i % 3 = 0 AS y";
  for (int column = 0; column < 30; ++column) {
    columns +=
        fill(column % 3 == 0 ? ", '' || (i * $ % 1009) AS x$" : ", i * $ % 99991 * 0.1 AS x$",
             {std::to_string(7919 + column), std::to_string(column)});
  }
  for (const int rows : {37'000, 45'000}) {
    db.generate("t", rows, columns);
    CHECK(peak_bytes(db, "SELECT * FROM screen('t', 'y')") <= 12.0 * 31 * rows);
    for (const std::string model : {"logit", "best_subset"}) {
      CHECK(peak_bytes(db, "SELECT * FROM " + model + "('t', 'y')" +
                               (model == "logit" ? "" : " WHERE max_size = 2")) <=
            10.0 * 31 * rows + 200 * 30 * 30 + 6000 * 30);
    }
    db.execute("DROP TABLE IF EXISTS card; UPDATE t SET y = x1 + x2 + x4 > 15000");
    CHECK(peak_bytes(db, "CREATE TABLE card AS SELECT * FROM fit_scorecard('t', 'y')") <=
          (18.0 * 31 + 50) * rows);
    const double predictors =
        db.number("SELECT count(DISTINCT name) * 1.0 FROM card WHERE bin NOT NULL");
    CHECK(peak_bytes(db, "SELECT count(reasons) FROM score_rows('card', 't')") <=
          (24 + 2 * predictors) * rows + 250'000);
    CHECK(peak_bytes(db, "SELECT * FROM validate_card('card', 't')") <=
          (14 * (predictors + 1) + 60) * rows);
    for (const std::string call : {"corr_matrix('t')", "ols('t', 'x1')", "screen('t', 'x1')"}) {
      CAPTURE(call);
      CHECK(peak_bytes(db, "SELECT count(*) FROM " + call + " WHERE group_by = 'y'") <=
            (14.0 * 31 + 60) * rows);
    }
    CHECK(peak_bytes(db, "SELECT * FROM corr_matrix('t')") < scan_bytes);
    CHECK(peak_bytes(db, "SELECT * FROM stat_by('t', 'x1', 'pearson', 'x2', 'x4')") <=
          512.0 * rows);
  }
}

// The figures are those of docs/limits.md. Each size is just past a doubling of the hash tables.
TEST_CASE("memory for many labels") {
  struct Case {
    std::string query;
    double bytes_a_row;
  };
  std::vector<Case> cases{
      {"anova_f(x, i) FROM t", 210},
      {"welch_anova_test(x, i / 2) FROM t", 210 / 2.0},
      {"groups_state(x, i) FROM t", 210 + 100},
      {"chi2_independence_json(i, -i) FROM t", 2 * 80 + 45},
      {"chi2_independence_json(i % 200, i / 200) FROM t", 45},
      {"contingency_state(i, -i) FROM t", 2 * 80 + 45 + 3 * 100},
      {"count(*) FROM crosstab('t', 'i', 'flag')", 80 + 45},

      {"levene_test(x, i % 9) FROM t", 48},
      {"levene_test(x, i) FROM t", 48 + 700},
      {"count(*) FROM compare_groups('t', 'x', 'flag')", 2 * 14 + 60},
      {"kendall(x, y) FROM t", 32},
      {"kendall(x, y, 2) FROM t", 48},
      {"kruskal_test(x, i) FROM t", 32 + 80},
      {"information_value_json(flag, i) FROM t", 650},
      {R"(count(*) FROM woe_table('t', 'flag', 'i') WHERE labels = '["i"]')",
       650 + 2 * 10 + 50 + 150},
      {R"(count(*) FROM screen('t', 'flag') WHERE labels = '["i"]')", 4 * 10 + 50 + 150},
      {"count(*) FROM select_features('t', 'y')", 4 * 18 + 50},
      {"count(*) FROM corr_matrix('t', 'spearman')", 4 * 18 + 50},
      {"count(*) FROM corr_matrix('t', 'kendall')", 4 * 18 + 50},
      {"count(*) FROM stat_by('t', 'i', 'spearman', 'x', 'y')", 512},
      {"count(*) FROM stat_by('t', 'i', 'g_test', 'x', 'flag')", 2000}};
  Database db;
  if (!host_has_percentiles()) cases.push_back({"median(x) FROM t", 12});
  for (const int rows : {33'000, 66'000}) {
    db.generate("t", rows,
                "i, i * 7919 % 100003 * 0.37 AS x, i * 104729 % 99991 + i AS y, i % 2 AS flag");
    for (const Case& each : cases) {
      CAPTURE(each.query);
      const bool is_table_function = each.query.starts_with("count(*)");
      CHECK(peak_bytes(db, "SELECT " + each.query) <=
            each.bytes_a_row * rows + (is_table_function ? scan_bytes : 100'000));
    }
  }
}

TEST_CASE("memory for many columns") {
  constexpr int k = 100;
  Database db;
  for (const auto& [factor, scale] :
       {std::pair("1", 1), std::pair("('1e' || (i * 2 - 300))", 12)}) {
    std::string columns = "i AS y";
    for (int column = 1; column < k; ++column) {
      columns += fill(", nullif(i * i * $ % 99991, $) * $ AS x$",
                      {std::to_string(7919 * column), column == 1 ? "7919" : "-1", factor,
                       std::to_string(column)});
    }
    db.generate("t", 290, columns);
    const double stated = 90 * k * k + 6000 * k + scan_bytes;
    CHECK(peak_bytes(db, "SELECT count(*) FROM ols('t', 'y')") <=
          scale * (160.0 * k * k + 9000 * k) + scan_bytes);
    const double exact_pairs = scale == 1 ? 0 : scale * 400.0 * k * (k + 1) / 2;
    for (const std::string name : {"corr_matrix", "vif", "pca"}) {
      CAPTURE(name);
      CHECK(peak_bytes(db, "SELECT count(*) FROM " + name + "('t')") <= stated + exact_pairs);
    }
  }
}

TEST_CASE("two columns of a million distinct ids") {
  Database db;
  const Value report = db.value(over_rows("chi2_independence_json(i, 'id' || i)", 1'000'000));
  // X² = n (n - 1) on (n - 1)² df. mpmath puts that tail at 0.23974998786.
  CHECK(
      db.row("SELECT ?1 ->> 'statistic', ?1 ->> 'df', ?1 ->> 'cells_expected_below_5'", {report}) ==
      Row{999'999e6, std::int64_t{999'999} * 999'999, std::int64_t{1'000'000'000'000}});
  CHECK(db.value("SELECT ? ->> 'p_value'", {report}) == digits("0.23974998786"));
}

TEST_CASE("growing state counts against the heap limit") {
  Database db;
  for (const std::string call : {"spearman(x, y)", "anova_f(x, i)", "chi2_independence(i, y)"}) {
    CAPTURE(call);
    db.execute("PRAGMA hard_heap_limit = " + std::to_string(sqlite3_memory_used() + 1'000'000));
    const std::string error = db.error(over_rows(call, 200'000));
    const int code = sqlite3_errcode(db.handle());
    sqlite3_hard_heap_limit64(0);
    sqlite3_soft_heap_limit64(0);
    CHECK(error == "out of memory");
    CHECK(code == SQLITE_NOMEM);
    CHECK(db.error(over_rows(call, 200'000)) == "no error");
  }
}

}  // namespace testing
