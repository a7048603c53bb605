// Formats that a column's other values decide, and how a scorecard records them.
#include "support/database.hpp"

namespace testing {

TEST_CASE("an amount of money has no three decimals") {
  Database db;
  db.generate("t", 100,
              "printf('$%,d', 20000 + i * 800) AS dollars, printf('%,d', 20000 + i * 800) AS bare, "
              "printf('%d.500 €', 10 + i) AS euros, printf('$3.%03d', 400 + i) AS fuel");
  CHECK(db.rows("SELECT kind, max FROM describe_columns('t')") ==
        Rows{{"number", 100'000.0}, {"mixed", Null()}, {"number", 110'500.0}, {"mixed", Null()}});
  CHECK(db.error("SELECT * FROM corr_matrix('t')") ==
        containing("'bare' has '20,800', which is ambiguous"));
}

TEST_CASE("a bare dash is missing, and only its accounting forms are 0") {
  Database db;
  db.create("t", "p, z",
            {{"1,252,000", 9}, {"-", 7}, {"61,500", 2}, {"48,250", 1}, {"-", 8}, {"940,100", 6}});
  const std::string query = "SELECT n, r FROM corr_matrix('t') WHERE a = 'p' AND b = 'z'";
  const std::string oracle =
      "SELECT pearson(nullif(replace(replace(p, ',', ''), ' - ', '0'), '-'), z) FROM t";
  CHECK(db.row(query)[0] == Value(4));
  CHECK(db.row(query)[1] == near(db.number(oracle), 1e-12));
  db.execute("UPDATE t SET p = ' - ' WHERE p = '-'");
  CHECK(db.row(query)[0] == Value(6));
  CHECK(db.row(query)[1] == near(db.number(oracle), 1e-12));
}

TEST_CASE("a scorecard reads a bare dash as it recorded") {
  Database db;
  db.generate("t", 2000,
              "iif(i % 10 = 0, '-', printf('$%d', i % 100)) AS amount, i * 37 % 100 < iif(i % 10 = "
              "0, 5, 90 - i % 100 * 0.6) AS y");
  db.execute(
      "CREATE TABLE card AS SELECT * FROM fit_scorecard('t', 'y');"
      // As release 0.3.0 wrote it.
      "CREATE TABLE old_card AS SELECT * FROM card;"
      "UPDATE old_card SET reading = json_set(json_remove(reading, '$.bare_dash'), '$.accounting', "
      "1) WHERE name = 'amount'");
  db.create("new", "amount", {{"-"}, {Null()}, {"$0"}});
  const Row scores = db.column("SELECT score FROM score_rows('card', 'new')");
  CHECK(scores[0] == scores[1]);
  CHECK(scores[1] != scores[2]);
  CHECK(db.column("SELECT score FROM score_rows('old_card', 'new')") ==
        Row{scores[2], scores[1], scores[2]});
  const std::string exported = db.value("SELECT sql FROM scorecard_sql('card', 'new')").text();
  CHECK(db.value("SELECT score FROM (" + exported + ") LIMIT 1") == scores[0]);
}

TEST_CASE("a column's two-digit years form one span, which a scorecard records") {
  Database db;
  // The years ascend, so the first rows alone would give another span.
  db.generate(
      "t", 10'000,
      "printf('25/06/%02d', 45 + (i - 1) / 200) AS born, i * 37 % 100 < 5 + (i - 1) / 200 AS y");
  CHECK(db.row("SELECT min, max, note FROM describe_columns('t') WHERE name = 'born'") ==
        Row{"1945-06-25", "1994-06-25", "years of two digits are read as 1920 to 2019"});
  CHECK(db.value("SELECT auc FROM screen('t', 'y')") ==
        near(db.number("SELECT auc(y, substr(born, 7)) FROM t")));
  db.execute(
      "CREATE TABLE card AS SELECT * FROM fit_scorecard('t', 'y') WHERE columns = '[\"born\"]'");
  db.create("new", "born", {{"25/06/45"}, {"25/06/1945"}, {"25/06/94"}});
  const Row scores = db.column("SELECT score FROM score_rows('card', 'new')");
  CHECK(scores[0] == scores[1]);
  CHECK(scores[0].number() > scores[2].number());

  db.create("t", "day", {{"25/06/98"}, {"26/06/05"}});
  CHECK(db.row("SELECT min, max FROM describe_columns('t')") == Row{"1998-06-25", "2005-06-26"});
}

TEST_CASE("times that cannot be, fractions of a minute, and missing dates") {
  Database db;
  CHECK(db.error("SELECT to_date('2024-01-31 13:05 AM')") == containing("not a date"));
  CHECK(
      db.row(
          "SELECT to_date('2024-01-31T10:15.5'), to_date('NaT'), to_date('0000-00-00 00:00:00')") ==
      Row{"2024-01-31 10:15:30", Null(), Null()});
  db.create("t", "day", {{"NaT"}, {"2024-01-31"}, {"0000-00-00"}, {"2024-02-01"}});
  CHECK(db.row("SELECT kind, missing FROM describe_columns('t')") == Row{"date", 2});
}

}  // namespace testing
