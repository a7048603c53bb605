// corr_matrix(), crosstab() and stat_by(), against the aggregates.
#include "support/functions.hpp"

namespace testing {
namespace {

void check_matrix(Database& db, const std::string& method, std::size_t columns) {
  const Rows pairs = db.rows("SELECT a, b, n, r, p_value FROM corr_matrix('t', ?)", {method});
  CHECK(pairs.size() == columns * columns);
  for (const Row& pair : pairs) {
    const std::string report =
        fill("SELECT $_json($, $) FROM t", {method, pair[0].text(), pair[1].text()});
    if (pair[0].text() > pair[1].text()) continue;
    CAPTURE(report);
    const std::string stored = "SELECT '" + db.value(report).text() + "'";
    const Value r = db.field(stored, method == "kendall" ? "tau" : "r");
    const Value p = db.field(stored, "p_value");
    CHECK(pair[2] == db.field(stored, "n"));
    if (method == "pearson" && !r.is_null()) {
      CHECK(std::abs(pair[3].number() - r.number()) <= 1e-12);
    } else {
      CHECK(pair[3] == r);
    }
    CHECK(pair[4].is_null() == p.is_null());
    if (!p.is_null()) CHECK(pair[4] == near(p.number(), 1e-9));
  }
}

}  // namespace

TEST_SUITE_BEGIN("properties");

TEST_CASE("corr_matrix agrees with the aggregates at any offset, scale and pattern of gaps") {
  Database db;
  Random random(1);
  std::string names = "flat, flat_with_late, late, far, twin, nothing_here";
  for (int style = 0; style < Random::number_styles; ++style) {
    names += ", x" + std::to_string(style);
  }
  for (const int size : {1, 2, 7, 60, 400}) {
    for (const bool has_gaps : {false, true}) {
      CAPTURE(size);
      Rows rows;
      for (int i = 0; i < size; ++i) {
        const bool is_late = i > size / 2;
        const double shared = random.bell();
        Row row{0.1,
                is_late ? 0.3 : shared,
                is_late || !has_gaps ? Value(shared) : Value("NA"),
                (is_late ? 1e9 : 0) + shared,
                3 * shared + 1e-9 * random.bell(),
                has_gaps ? Value() : Value(i)};
        for (int style = 0; style < Random::number_styles; ++style) {
          row.push_back(has_gaps && random.one_in(6) ? Value() : random.number(style));
        }
        rows.push_back(row);
      }
      db.create("t", names, rows);
      for (const char* method : {"pearson", "spearman", "kendall"}) {
        check_matrix(db, method, 6 + Random::number_styles);
      }
    }
  }
}

TEST_CASE("corr_matrix stays accurate over many blocks of few values") {
  Database db;
  db.generate("t", 70'000, "i % 3 * 0.1 AS a, iif(i = 50000, NULL, i % 6 * 0.7) AS b, i AS c");
  check_matrix(db, "pearson", 3);
}

TEST_CASE("corr_matrix on sorted columns and on integers that no double holds") {
  Database db;
  for (const std::string gap : {"0", "i % 9 = 0"}) {
    db.generate(
        "t", 20'000,
        fill("1e9 / i / i + i % 7 AS falling, iif($, NULL, iif(i < 200, 1e6, i % 5)) AS step, "
             "1700000000000000001 + i * i * 100003 AS time, (1 << 62) + i * i % 101 AS narrow, "
             "(1 << 62) + 1001 AS flat, iif(i % 2, -9223372036854775807 + i, 0.5) AS both",
             {gap}));
    check_matrix(db, "pearson", 6);
  }
}

TEST_CASE("stat_by equals GROUP BY for every statistic") {
  Database db;
  Random random(2);
  create_columns(db, random, 200, 0, 2);
  db.execute(
      "ALTER TABLE t ADD g; UPDATE t SET g = CASE id % 8 WHEN 0 THEN NULL WHEN 1 THEN '' WHEN 2 "
      "THEN ' ' "
      "WHEN 3 THEN 2.0 WHEN 4 THEN x'' WHEN 5 THEN 'a rather long name of a group' ELSE id % 16 "
      "END");
  for (const Function& function : all_functions()) {
    if (function.kinds.size() != 2 || function.is_variadic) continue;
    CAPTURE(function.name);
    const bool is_report = function.name.ends_with("_json");
    const std::string statistic =
        function.name.substr(0, function.name.size() - (is_report ? 5 : 0));
    CHECK(db.rows(fill("SELECT group_value, $ FROM stat_by(rows_of('SELECT g, $ AS a, $ AS b FROM "
                       "t'), 'g', '$', 'a', 'b')",
                       {is_report ? "report" : "value", function.get_column(0),
                        function.get_column(1), statistic})) ==
          db.rows("SELECT g, " + function.call() + " FROM t GROUP BY g"));
  }
  CHECK(db.column("SELECT n FROM stat_by('t', 'g', 'PEARSON', 'number1', 'number2')") ==
        db.column("SELECT regr_count(number1, number2) FROM t GROUP BY g"));
  CHECK(db.error("SELECT * FROM stat_by('t', 'g', 'pearsn', 'id', 'id')") ==
        containing("nearest are 'pearson'"));
  CHECK(db.error("SELECT * FROM stat_by('t', 'g', 'var_pop', 'id', 'id')") ==
        containing("two arguments"));
  CHECK(db.error("SELECT * FROM stat_by('t', 'g', 'r2', 'id', 'g')") ==
        containing("'g' has a BLOB, not a number"));
  CHECK(db.error("SELECT * FROM stat_by('t', 'g', 'auc', 'id', 'id')") ==
        containing("in auc('id', 'id'), argument 1 is 2, not 0 or 1"));
}

// A state holds the exact sums, so any lost bit shows. The style changes twice on the way, as it
// would in a sorted or patched table.
TEST_CASE("stat_by has the aggregate's exact sums, whatever the scale and however it drifts") {
  Database db;
  Random random(3);
  for (int style = 0; style < Random::number_styles; ++style) {
    CAPTURE(style);
    Rows rows;
    for (int i = 0; i < 1500; ++i) {
      const int later = (style + i / 500) % Random::number_styles;
      const Value group = random.one_in(9) ? Value(1.0) : Value(2047 * random.below(5) - 2046);
      rows.push_back({group, random.one_in(7) ? Value() : random.number(later),
                      random.number(i < 700 ? 0 : style)});
    }
    db.create("t", "g, x, y", rows);
    CHECK(db.column("SELECT value FROM stat_by('t', 'g', 'moments_state', 'x', 'y')") ==
          db.column("SELECT moments_state(x, y) FROM t GROUP BY g"));
  }
}

TEST_CASE("a Spearman matrix ranks afresh around gaps, with ties of every length") {
  Database db;
  db.generate("t", 2500,
              "nullif(i * 7919 % 2503, i % 2503) AS a, iif(i % 3 = 0, NULL, i % 2) AS b, "
              "iif(i * i % 11 < 4, NULL, max(0, i * 31 % 977 - 500)) AS c, "
              "iif(i % 3 = 0, NULL, i / 3) AS d, iif(i > 40, NULL, -i) AS e");
  check_matrix(db, "spearman", 5);
}

TEST_SUITE_END();

TEST_CASE("corr_matrix leaves out labels, and refuses a mixed column") {
  Database db;
  db.generate("t", 1000,
              "i AS a, 'c' || (i % 3) AS label, iif(i > 700, 'x', NULL) AS late_label, "
              "iif(i = 900, '9OO', i % 50) AS typo, i * i AS b");
  for (const std::string method : {"pearson", "spearman", "kendall"}) {
    const std::string matrix = "SELECT DISTINCT a, n FROM corr_matrix('t', '" + method + "')";
    CHECK(db.error(matrix) == containing("'typo' has '9OO'"));
    CHECK(db.error(matrix) == containing("ignored"));
    CHECK(db.rows(matrix + R"( WHERE ignored = '["typo"]')") == Rows{{"a", 1000}, {"b", 1000}});
    CHECK(db.rows(matrix + R"( WHERE missing_values = '["9OO", 1]' AND a = b)") ==
          Rows{{"a", 999}, {"typo", 979}, {"b", 999}});
    CHECK(db.error(matrix + R"( WHERE columns = '["a", "label"]')") ==
          containing("'label' has 'c1'"));
  }
  CHECK(db.error("SELECT * FROM corr_matrix('t', 'tau')") == containing("method is 'tau', not"));
}

TEST_CASE("numbers of few distinct values are never silently left out for a typo") {
  Database db;
  for (const std::string call :
       {"corr_matrix('t')", "corr_matrix('t', 'spearman')", "corr_matrix('t', 'kendall')",
        "vif('t')", "pca('t')", "ols('t', 'a')"}) {
    CAPTURE(call);
    const auto error_with = [&](const std::string& column, const std::string& filter = "") {
      db.generate("t", 1000, "i AS a, i * i AS b, " + column + " AS c");
      return db.error(fill("SELECT * FROM $$", {call, filter}));
    };
    CHECK(error_with("iif(i = 1, 'l', i % 5)") == containing("'c' has 'l', not a number"));
    CHECK(error_with("iif(i = 999, 'l', '' || (i % 5))") == containing("'c' has 'l'"));
    CHECK(error_with("iif(i = 1, 'l', i % 5)", R"( WHERE ignored = '["c"]')") == "no error");
    for (const std::string label : {"'1.2.'", "'31.01.202'", "'10.0.0.'", "'2024_'"}) {
      CHECK(error_with(label + " || (i % 3)") == "no error");
    }
    // Text is a typo if it is rare, wherever its rows stand.
    for (const std::string place : {"i", "1001 - i"}) {
      CHECK(error_with(fill("iif($ <= 20, 'other', i % 5)", {place})) == containing("'other'"));
      CHECK(error_with(fill("iif($ <= 21, 'other', '' || (i % 5))", {place})) == "no error");
    }
  }
}

TEST_CASE("crosstab lists empty cells too") {
  Database db;
  db.create("t", "x, y, k", {{"b", 1, 3}, {"a", 1, 1}, {"a", 2, 4}, {"", 2, 9}});
  const Rows cells =
      db.rows("SELECT a_label, b_label, observed, expected FROM crosstab('t', 'x', 'y', 'k')");
  CHECK(cells == Rows{{"a", 1, 1, 2.5}, {"a", 2, 4, 2.5}, {"b", 1, 3, 1.5}, {"b", 2, 0, 1.5}});
  // -1.5 / sqrt(2.5 (1 - 5/8) (1 - 4/8))
  CHECK(db.value("SELECT residual FROM crosstab('t', 'x', 'y', 'k') LIMIT 1") ==
        near(-1.5 / std::sqrt(15.0 / 32)));
  CHECK(db.column("SELECT observed FROM crosstab('t', 'x', 'y')") == Row{1, 1, 1, 0});
  CHECK(db.error("SELECT * FROM crosstab('t', 'x', 'y', 'x')") ==
        containing("the count 'x' has 'b', not a whole number"));
}

}  // namespace testing
