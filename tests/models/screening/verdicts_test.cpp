// Ordinary tables on which a plausible rule for bins, tests or selection gives the wrong verdict.
#include <cmath>

#include "support/random.hpp"

namespace testing {
namespace {

double strength(Database& db) { return db.number("SELECT strength FROM screen('t', 'y')"); }

Row kept(Database& db, const std::string& filter = "1") {
  return db.column("SELECT name FROM select_features('t', 'y') WHERE keep AND " + filter);
}

// The rows of the bin that holds this value.
double rows_beside(Database& db, int value) {
  return db.number("SELECT n FROM woe_table('t', 'y', 'x') WHERE ?1 > low AND ?1 <= high", {value});
}

std::string note_of(Database& db, const std::string& name) {
  return db.value("SELECT coalesce(note, '') FROM screen('t', 'y') WHERE name = ?", {name}).text();
}

}  // namespace

TEST_CASE("a level with a zero count has the right sign, whichever outcome is rare") {
  Database db;
  for (const int sign : {1, -1}) {
    db.generate("t", 3020,
                fill("(i <= 30) = $ AS y, iif(i > 3000, 'b', 'a') AS x", {sign > 0 ? "1" : "0"}));
    const Row woe = db.column("SELECT woe * ? FROM woe_table('t', 'y', 'x')", {sign});
    // By hand: half a row of 30 is added to both shares, so the WoE is ln((1/60) / (20/2990 +
    // 1/60)),
    // and the IV is 20/2990 × (0.337427 + ln(2990/2970)).
    CHECK(woe.at(1) == digits("-0.337427"));
    CHECK(db.value("SELECT iv FROM screen('t', 'y')") == digits("0.00230193"));
    CHECK(db.value("SELECT information_value(y, x) FROM t") == digits("0.00230193"));
  }
}

TEST_CASE("small tails beside a dominant value get bins") {
  Database db;
  for (const std::string sign : {"", "-"}) {
    db.generate(
        "t", 2000,
        sign + "iif(i <= 80, -i, iif(i > 1920, i, 0)) x, iif(i <= 80, i % 10 > 0, i % 10 = 0) y");
    CHECK(strength(db) > 1);
    CHECK(kept(db) == Row{"x"});
    CHECK(db.column("SELECT n FROM woe_table('t', 'y', 'x')") ==
          Row{20, 20, 20, 20, 1840, 20, 20, 20, 20});
  }
  db.generate("t", 20'000,
              "max(0, i % 200 - 183) x, i / 200 % 100 < iif(i % 200 >= 196, 17, iif(i % 200 > 183, "
              "1, 5)) y");
  CHECK(strength(db) > 0.1);
}

TEST_CASE("codes get bins of their own") {
  Database db;
  db.generate("t", 2000,
              "iif(i <= 60, -9, iif(i <= 120, -8, i)) x, iif(i <= 60, i % 10 > 0, iif(i <= 120, i "
              "% 10 = 0, i % 2)) y");
  CHECK(strength(db) > 0.15);
  CHECK(rows_beside(db, -9) == 60);
  CHECK(rows_beside(db, -8) == 60);
  CHECK(db.value("SELECT levels FROM screen('t', 'y')") == Value(10));
  // No more frequent than an age, but far from any.
  db.generate("t", 2000, "iif(i <= 30, 999, 18 + i % 60) x, i % 2 y");
  CHECK(rows_beside(db, 999) == 30);
  // Near the end, with real values beyond it.
  db.generate("t", 2000, "iif(i <= 50, 9999, iif(i <= 62, 10000 + i, i)) x, i % 2 y");
  CHECK(rows_beside(db, 9999) == 50);
}

TEST_CASE("bins of tied columns" * doctest::test_suite("properties")) {
  Database db;
  Random random(4);
  for (int trial = 0; trial < 60; ++trial) {
    CAPTURE(trial);
    const int heavy = random.below(40);
    const int share = 2 + random.below(6);
    const int grain = 1 + random.below(2);
    Rows rows;
    for (int i = 0; i < 3000; ++i) {
      const int x = i % share == 0 ? heavy : random.below(40) / grain;
      rows.push_back({x, -x, random.below(100) < 10 + x ? 1 : 0});
    }
    db.create("t", "x, mirror, y", rows);
    CHECK(rows_beside(db, heavy) == db.number("SELECT count(*) FROM t WHERE x = ?", {heavy}));
    CHECK(db.number("SELECT count(*) FROM woe_table('t', 'y', 'x')") == 10);
    CHECK(db.number("SELECT max(strength) - min(strength) FROM screen('t', 'y')") < 0.02);
  }
}

TEST_CASE("many small levels neither make an effect nor hide one") {
  Database db;
  db.generate("t", 2000, "iif(i <= 200, 'r' || i, 'common') x, i % 50 = 0 OR i < 4 y");
  CHECK(db.number("SELECT chi2_independence(x, y) FROM t") < 1e-7);
  CHECK(db.number("SELECT p_value FROM screen('t', 'y')") > 0.05);
  db.generate("t", 20'000,
              "'d' || (i % 1000) x, iif(i % 1000 < 100, (i / 1000 + i % 1000) % 7 = 0, (i / 1000 * "
              "3 + i % 1000) % 150 = 0) y");
  CHECK(std::abs(strength(db) - (1.94 - 1.27)) < 0.01);
  CHECK(kept(db) == Row{"x"});
  // Rates of 1% and 0.1%, beside some labels of one row.
  db.generate("t", 20'000,
              "iif(i % 999 = 5, 'r' || i, iif(i <= 10000, 'a', 'b')) x, i % iif(i <= 10000, 100, "
              "1000) = 0 y");
  CHECK(db.number("SELECT p_value FROM screen('t', 'y')") < 1e-12);
}

TEST_CASE("shared blanks neither make repeats nor hide them") {
  Database db;
  for (const std::string target :
       {"i / 4 % 10 < $", "i / 4 % 10 / 9.0 + $", "'c' || ((i / 4 % 3 + $) / 2)"}) {
    CAPTURE(target);
    db.generate("t", 2000,
                "iif(i > 1600, NULL, iif(i % 2, 'yes', 'no')) p, iif(i > 1600, NULL, iif(i / 2 % "
                "2, 'yes', 'no')) q, " +
                    fill(target, {"1 + 3 * (i % 2) + 3 * (i / 2 % 2)"}) + " y");
    CHECK(kept(db).size() == 2);
    db.generate(
        "t", 2000,
        "iif(i % 10 < 3, 1, NULL) a, iif(i % 10 < 3, 1, NULL) b, iif(i % 10 < 3, 'x', NULL) c, " +
            fill(target, {"2 + 5 * (i % 10 < 3)"}) + " y");
    CHECK(kept(db) == Row{"a"});
  }
  // They agree on the three rows that they share, and tell of different rows.
  db.generate("t", 2000,
              "iif(i <= 1003, i % 50, NULL) a, iif(i > 1000, i % 50, NULL) b, i % 50 + i % 7 y");
  CHECK(kept(db).size() == 2);
}

TEST_CASE("a column is never dropped for weaker ones") {
  Database db;
  db.generate("s", 2000, "i, i % 7 * 3 u, i % 11 * 2 v, i % 13 * 2 w");
  db.execute(
      "CREATE TABLE t AS SELECT u, v, w, u + v + w + i % 9 total, u + v + w + i % 29 y FROM s");
  const Row names = kept(db);
  CHECK(names.at(0) == Value("total"));
  CHECK(names.size() == 3);
}

TEST_CASE("an id is left out, but not an amount whose values happen to differ") {
  Database db;
  for (const std::string id :
       {"i AS x", "i * 1009 AS x", "i * 7 % 2003 AS x", "i * i * 7919 % 100003 / 2 AS loan_id"}) {
    CAPTURE(id);
    db.generate("t", 2000, id + ", i % 10 < 2 + 5 * (i > 1000) y");
    CHECK(db.value("SELECT reason FROM select_features('t', 'y')") == containing("probably an id"));
  }
  db.generate("t", 2000, "i AS x, i % 10 < 2 + 5 * (i > 1000) AS y");
  CHECK(kept(db, R"(columns = '["x"]')") == Row{"x"});
  db.generate("t", 300,
              "i * 7919 % 100003 AS paid, i % 10 < 2 + 5 * (i * 7919 % 100003 > 50000) y");
  CHECK(kept(db) == Row{"paid"});
}

TEST_CASE("a column that determines the target is noted as a leak") {
  Database db;
  db.generate("t", 2000,
              "i % 7 = 0 AS y, iif(i % 7, 'open', 'charged off') status, iif(i % 7, NULL, i % 50) "
              "recovered, "
              "(i % 7 = 0) + i / 1e4 score, i % 7 = 0 OR i = 1 near, i % 7 < 2 honest");
  for (const std::string name : {"status", "recovered", "score"}) {
    CHECK(note_of(db, name) == containing("probable leak"));
  }
  CHECK(note_of(db, "near") == containing("possible leak"));
  CHECK(note_of(db, "honest").empty());
  CHECK(db.value("SELECT reason FROM select_features('t', 'y') WHERE rank = 1") ==
        containing("leak"));
  db.generate("t", 500, "i * 37 % 101 AS y, i * 37 % 101 * 1.2 AS gross");
  CHECK(note_of(db, "gross") == containing("probable leak"));
}

TEST_SUITE_BEGIN("data");

TEST_CASE("verdicts on HMEQ" * doctest::skip(data_folder().empty())) {
  Database db;
  db.import_csv(data_folder() / "credit/hmeq.csv", "hmeq");
  for (const std::string blank : {"NULL", "-1", "-9999", "9999999"}) {
    db.execute(
        fill("DROP TABLE IF EXISTS t; CREATE TABLE t AS SELECT BAD y, coalesce(to_number(VALUE), "
             "$) x FROM hmeq",
             {blank}));
    CHECK(std::abs(strength(db) - 0.46) < 0.03);
  }
  db.execute(
      "DROP TABLE t; CREATE TABLE t AS SELECT BAD y, DEBTINC, DEBTINC = '' flag, iif(DEBTINC = '', "
      "NULL, "
      "rowid * 7919 % 101) a, iif(DEBTINC = '', NULL, rowid * 104729 % 997) b FROM hmeq");
  CHECK(kept(db) == Row{"DEBTINC"});
}

TEST_CASE("a trend that the levels hide, and Lending Club's id" *
          doctest::skip(data_folder().empty())) {
  Database db;
  db.import_csv(data_folder() / "credit/credit-g.csv", "credit");
  db.execute(
      "CREATE TABLE t AS SELECT *, ['class'] y FROM credit WHERE rowid % 3; ALTER TABLE t DROP "
      "['class']");
  CHECK(kept(db, "name LIKE '_age_'").size() == 1);
  db.import_csv(data_folder() / "credit/loansData.csv", "loans");
  db.execute(
      "DROP TABLE t; CREATE TABLE t AS SELECT *, CAST([Interest.Rate] AS REAL) >= 17 y FROM loans");
  CHECK(kept(db, "name = 'ID'").empty());
  CHECK(kept(db, R"(columns = '["ID"]')") == Row{"ID"});
}

TEST_SUITE_END();

}  // namespace testing
