// ols_json(), ols_predict() and ols().
#include <array>

#include "support/nist.hpp"
#include "support/oracle.hpp"
#include "support/random.hpp"

namespace testing {
namespace {

// "x1, x2, ..."
std::string predictors(std::size_t count) {
  std::string names = "x1";
  for (std::size_t i = 2; i <= count; ++i) names += ", x" + std::to_string(i);
  return names;
}

// Holds the fit to rational arithmetic, and returns a query that gives its report.
std::string check_fit(Database& db, const Rows& rows) {
  const std::string columns = "y, " + predictors(rows[0].size() - 1);
  db.create("t", columns, rows);
  db.create("fit", "report", {db.row("SELECT ols_json(" + columns + ") FROM t")});
  std::string report = "SELECT report FROM fit";
  for (const auto& figure : exact_fit_figures(rows)) {
    CAPTURE(figure.first);
    CHECK(db.field(report, figure.first) == near(figure.second.number()));
  }
  return report;
}

Rows random_rows(Random& random, int size, std::size_t columns, int style) {
  Rows rows(static_cast<std::size_t>(size));
  for (Row& row : rows) {
    while (row.size() < columns) row.push_back(random.number(style));
  }
  return rows;
}

}  // namespace

TEST_CASE("ols has the bits of ols_json, however widely the values spread") {
  Random random(31);
  for (std::size_t trial = 0; trial < 60; ++trial) {
    CAPTURE(trial);
    const int spread = std::array{1, 12, 40, 900}[trial % 4];
    const auto number = [&] {
      return std::ldexp(static_cast<double>(random.below(2'000'001) - 1'000'000) / 7,
                        random.below(spread) - spread / 2);
    };
    Rows rows;
    for (int row = 0; row < 300; ++row)
      rows.push_back({number(), number(), number(), random.below(9)});
    Database db;
    db.create("t", "y, a, b, c", rows);
    // The offset makes every low bit of the sums count.
    if (trial % 3 == 0) db.execute("UPDATE t SET a = a + 1e15, c = c + (1 << 60) * (rowid > 200)");
    CHECK(db.rows("SELECT estimate FROM ols('t', 'y')") ==
          db.rows("SELECT to_number(fit -> ('$.coefficients[' || key || ']')) FROM (SELECT "
                  "ols_json(y, a, b, c) AS fit FROM t), json_each(fit, '$.coefficients')"));
  }
}

TEST_CASE("NIST regression sets" * doctest::test_suite("data") *
          doctest::skip(data_folder().empty())) {
  struct Set {
    const char* name;
    std::size_t degree;
    int digits;  // as many as the stored doubles allow
  };
  Database db;
  for (const Set set : {Set{"Norris", 1, 14},
                        {"Pontius", 2, 13},
                        {"Longley", 1, 14},
                        {"Filip", 10, 7},
                        {"Wampler1", 5, 15},
                        {"Wampler2", 5, 13},
                        {"Wampler3", 5, 15},
                        {"Wampler4", 5, 15},
                        {"Wampler5", 5, 15}}) {
    CAPTURE(std::string(set.name));
    const NistFile file(std::string("linreg/") + set.name);
    Rows rows = file.data();
    for (Row& row : rows) {
      for (std::size_t power = 2; power <= set.degree; ++power) {
        row.emplace_back(row.back().number() * row[1].number());
      }
    }
    const std::string report = check_fit(db, rows);
    for (std::size_t i = 0; i < rows[0].size(); ++i) {
      const Value certified = file.certified(" B" + std::to_string(i) + " ").at(0);
      CHECK(db.field(report, "coefficients[" + std::to_string(i) + "]") ==
            near(certified.number(), std::pow(10.0, -set.digits)));
    }
  }
}

TEST_CASE("a fit matches rational arithmetic at any scale" * doctest::test_suite("properties")) {
  Database db;
  Random random(1);
  for (const int style : {0, 1, 3, 4, 5, 6, 8, 9, 10}) {
    CAPTURE(style);
    check_fit(db, random_rows(random, 9, style == 8 ? 3 : 4, style));
  }
  check_fit(
      db, {{3, 1, 5}, {6, 2, -1}, {9, 3, 0.1}, {21, 7, 4}});  // y = 3 x1, so the rest is exactly 0
  check_fit(db, {{1e15 + 1, 1e12 + 1}, {1e15 + 3, 1e12 + 2}, {1e15 + 2, 1e12 + 4}});
  check_fit(db, {{1e300, 1e300}, {1e-300, 0}, {1, 1}});
}

TEST_CASE("TSS = ESS + RSS, and R² is r² of y and the prediction" *
          doctest::test_suite("properties")) {
  Database db;
  Random random(2);
  for (std::size_t count = 1; count <= 12; ++count) {
    const std::string x = predictors(count);
    db.create("t", "y, " + x, random_rows(random, 30, count + 1, 0));
    const std::string report = "SELECT ols_json(y, " + x + ") FROM t";
    CHECK(db.field(report, "tss") ==
          near(db.field(report, "ess").number() + db.field(report, "rss").number()));
    const Row scores =
        db.row(fill("SELECT pearson(y, guess), r2(y, guess) FROM (SELECT y, ols_predict(($), $) AS "
                    "guess FROM t)",
                    {report, x}));
    CHECK(db.field(report, "r2") == near(scores[0].number() * scores[0].number(), 1e-13));
    CHECK(db.field(report, "r2") == near(scores[1].number(), 1e-13));
  }
}

TEST_CASE("a predictor that repeats earlier ones gets null, and is named") {
  Database db;
  db.generate("t", 20, "i * i % 7 AS y, i * 0.1 AS a, i % 3 * 0.7 AS b, i % 5 AS c");
  const std::string report = "SELECT ols_json(y, a, b, a + b, 4, c) FROM t";
  CHECK(db.field(report, "reason") == containing("x3 (argument 4)"));
  CHECK(db.field(report, "reason") == containing("x4 (argument 5)"));
  CHECK(db.field(report, "coefficients[3]") == Value());
  CHECK(db.field(report, "df_model") == Value(3));
  CHECK(db.field(report, "coefficients[5]") ==
        db.field("SELECT ols_json(y, a, b, c) FROM t", "coefficients[3]"));
  CHECK(db.value("SELECT ols_predict((" + report + "), 1, 2, 3, 4, 5)") ==
        db.value("SELECT ols_predict((SELECT ols_json(y, a, b, c) FROM t), 1, 2, 5)"));
  CHECK(db.field("SELECT ols_json(y, a, a + 1e-12 * c) FROM t", "reason") == Value());
  CHECK(db.field("SELECT ols_json(y, a) FROM t WHERE rowid < 3", "std_errors") ==
        Value("[null,null]"));
}

TEST_CASE("a predictor repeats others within the rounding of them all") {
  Database db;
  db.generate("s", 200,
              "round(10000 + i * 7919 % 10007 * .97, 2) rev, round(i * 37 % 5003 * .01, 2) profit, "
              "i * 31 % 17 / 8.0 e");
  db.execute(
      "CREATE TABLE t AS SELECT rev, round(rev - profit, 2) cost, profit, profit + e y FROM s");
  const Row estimates = db.column("SELECT estimate FROM ols('t', 'y')");
  CHECK(estimates.at(1) == digits("0.9992"));  // R's lm()
  CHECK(estimates.at(2) == digits("-0.9992"));
  CHECK(estimates.at(3) == Value());
  CHECK(db.value("SELECT note FROM ols('t', 'y') WHERE term = 'profit'") == containing("repeats"));
  for (const std::string scale : {"1e-200", "1e200"}) {
    CHECK(db.field(fill("SELECT ols_json(y, rev * $, cost * $, profit * $) FROM t",
                        {scale, scale, scale}),
                   "df_model") == Value(2));
  }
}

TEST_CASE("whole numbers carry no rounding") {
  Database db;
  for (const std::string gap : {"i * 7919 % 50000", "i % 2"}) {
    db.generate("t", 2000,
                fill("1700000000000000000 + i * 1000000000 t0, 1700000000000000000 + i * "
                     "1000000000 + $ t1, $ y, 3 * i + 1 step",
                     {gap, gap}));
    CHECK(db.rows(R"(SELECT estimate, r2 FROM ols('t', 'y', '["t0", "t1", "step"]'))") ==
          Rows{{0.0, 1.0}, {-1.0, 1.0}, {1.0, 1.0}, {Null(), 1.0}});
  }
}

TEST_CASE("fits and matrices say what they left out") {
  Database db;
  db.generate("t", 100,
              "i % 11 y, iif(i > 10, i, NULL) a, iif(i % 2, i * i, '') b, 7 flat, 'c' || i "
              "class, NULL nothing_here");
  db.execute(
      "CREATE TEMP VIEW apart AS SELECT y, iif(b = '', a, NULL) a, b FROM t;"
      "CREATE TEMP VIEW none AS SELECT * FROM t WHERE 0");
  for (const std::string call :
       {"ols('$', 'y') WHERE term", "vif('$') WHERE name", "pca('$') WHERE name"}) {
    CAPTURE(call);
    const auto note = [&](const std::string& source, const std::string& column) {
      return db.value(fill("SELECT note FROM $ = '$' LIMIT 1", {fill(call, {source}), column}));
    };
    const char* labels =
        call.starts_with("pca")
            ? "left out as labels"
            : "excluded for over 50 levels, or under 2 rows a level; name them to use them";
    CHECK(note("t", "a") == Value(fill("55 of 100 rows lost to blanks, chiefly in 'b' (50); $: "
                                       "'class'; left out as empty: 'nothing_here'",
                                       {labels})));
    CHECK(note("t", "flat") == containing("it is constant"));
    CHECK(note("apart", "a") == containing("no complete row"));
    CHECK(db.column("SELECT note FROM " + fill(call.substr(0, call.find(" WHERE")), {"none"})) ==
          Row{"the source has no rows"});
  }
  CHECK(db.column(R"(SELECT note FROM vif('t', '["y"]'))") == Row{Null()});
  CHECK(db.row(R"(SELECT component, note FROM pca('t', '["flat"]'))") ==
        Row{Null(), "it is constant"});
}

TEST_CASE("ols_predict on saved, several and bad models") {
  Database db;
  db.generate("t", 30, "i % 3 AS g, i AS x, 0.5 + i % 3 * i AS y");
  db.execute("CREATE TABLE models AS SELECT g, ols_json(y, x) AS model FROM t GROUP BY g");
  CHECK(db.value("SELECT sum(y = ols_predict(model, x)) FROM t CROSS JOIN models USING (g)") ==
        Value(30));
  CHECK(db.row("SELECT ols_predict(NULL, 1), ols_predict(model, 'NA'), ols_predict((SELECT "
               "ols_json(y, x) FROM t WHERE 0), 1) FROM models LIMIT 1") == Row(3));
  CHECK(db.error("SELECT ols_predict(model, 1, 2) FROM models") ==
        containing("the model has 1 predictors, but 2 were given"));
  CHECK(db.error("SELECT ols_predict(model, '5%') FROM models") ==
        containing("argument 2 is '5%'"));
  for (const std::string bad : {"'{}'", "'fit'", "7", "''", R"('{"coefficients":[]}')"}) {
    CHECK(db.error("SELECT ols_predict(" + bad + ", 1)") ==
          containing("not a report from ols_json()"));
  }
}

TEST_CASE("up to 100 predictors") {
  Database db;
  Random random(3);
  db.create("t", "y, " + predictors(101), random_rows(random, 110, 102, 0));
  db.execute("UPDATE t SET y = x100");
  CHECK(
      db.rows(
          R"(SELECT term, estimate FROM ols('t', 'y') WHERE estimate <> 0 AND ignored = '["x101"]')") ==
      Rows{{"x100", 1.0}});
  CHECK(db.value("SELECT estimate FROM ols('t', 'y') WHERE term = 'x100'") == near(1));
  CHECK(db.error("SELECT ols_json(y, " + predictors(101) + ") FROM t") ==
        containing("from 1 to 100 predictors"));
  CHECK(db.error("SELECT ols_json() FROM t") == containing("from 1 to 100 predictors"));
}

TEST_CASE("only the columns used decide which rows are complete") {
  Database db;
  db.generate(
      "t", 900,
      "i % 11 AS y, iif(i % 100, i / 2, 'NA') AS x, iif(i > 800, 'late', NULL) AS label, '' AS "
      "empty, i % 7 AS z");
  CHECK(db.rows("SELECT term, n FROM ols('t', 'y')") ==
        Rows{{"(intercept)", 891}, {"x", 891}, {"z", 891}});
  CHECK(db.value("SELECT estimate FROM ols('t', 'y') WHERE term = 'z'") ==
        db.field("SELECT ols_json(y, x, z) FROM t", "coefficients[2]"));
  CHECK(db.rows(R"(SELECT name, vif, n FROM vif('t', '["y", "empty"]'))") ==
        Rows{{"y", Null(), 0}, {"empty", Null(), 0}});
  CHECK(db.error("SELECT * FROM ols('t', 'label')") == containing("'label' has 'late'"));
}

}  // namespace testing
