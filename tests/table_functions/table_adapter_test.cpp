// What all table functions share: names, arguments, wide tables and joins.
#include "support/database.hpp"

namespace testing {

TEST_CASE("names of tables and columns stay names") {
  Database db;
  db.execute(R"(ATTACH ':memory:' AS "my.schema";
    CREATE TABLE "my.schema"."t""; DROP TABLE kept; --"("a"") FROM kept; --", "select", "b.c", "");
    INSERT INTO "my.schema"."t""; DROP TABLE kept; --" VALUES (1, 2, 4, 0), (2, 1, 8, 1), (3, 0, 12, 0);
    CREATE TABLE kept(x); CREATE TABLE "main.kept" AS SELECT 1 AS y;)");
  for (const char* source :
       {R"(t"; DROP TABLE kept; --)", R"(MY.SCHEMA.T"; drop table kept; --)"}) {
    CHECK(db.rows("SELECT b, r FROM corr_matrix(?) WHERE a = 'select'", {source}) ==
          Rows{{R"(a") FROM kept; --)", -1.0}, {"select", 1.0}, {"b.c", -1.0}, {"", 0.0}});
  }
  CHECK(db.value("SELECT a FROM corr_matrix('main.kept')") == Value("y"));
  CHECK(db.error("SELECT * FROM corr_matrix('kept WHERE 1')") == containing("write rows_of("));
  CHECK(db.error("SELECT * FROM corr_matrix('kept' || char(0))") == containing("no table or view"));
  CHECK(db.error("SELECT * FROM corr_matrix('main.kpt')") == containing("nearest are 'main.kept'"));
  CHECK(db.error("SELECT * FROM screen('kept', 'z')") ==
        containing("screen(): there is no column 'z'; the only one is 'x'"));
}

TEST_CASE("arguments come by position or by name, and bad ones are named") {
  Database db;
  db.generate("t", 50, "i AS x, i % 3 = 0 AS y");
  CHECK(db.value("SELECT levels FROM screen('t', 'y', NULL, 4)") == Value(4));
  CHECK(db.row("SELECT levels, bins, source FROM screen WHERE bins = 4 AND target = 'y' AND source "
               "= 't'") == Row{4, 4, "t"});
  CHECK(db.column("SELECT levels FROM json_each('[3, 5]') JOIN screen('t', 'y') ON bins = value") ==
        Row{3, 5});
  CHECK(db.column("SELECT levels FROM screen('t', 'y') WHERE bins IN (3, 5)") == Row{3, 5});
  CHECK(db.column(
            "SELECT levels FROM screen('t', 'y') WHERE bins = 3 AND (rank = 1 OR name = 'z')") ==
        Row{3});
  db.execute(
      "CREATE TEMP VIEW padded AS SELECT x, y AS ' y' FROM t; CREATE TEMP VIEW none AS SELECT * "
      "FROM t WHERE 0");
  CHECK(db.value("SELECT name FROM screen('padded', 'y')") == Value("x"));
  CHECK(db.value("SELECT note FROM screen('none', 'y')") == Value("the source has no rows"));
  CHECK(db.value("SELECT levels FROM screen('t', 'y', NULL, NULL) WHERE bins = 4") == Value(4));
  CHECK(db.rows("SELECT levels FROM screen('t', 'y', NULL, 3) WHERE bins = 4").empty());
  CHECK(db.error("SELECT * FROM screen('t')") ==
        containing("target is missing from screen(source, target [, event"));
  CHECK(db.error("SELECT * FROM screen(7, 'y')") == containing("source is 7"));
  for (const std::string bins : {"1", "2.5", "'many'", "10001"}) {
    CHECK(db.error("SELECT * FROM screen('t', 'y') WHERE bins = " + bins) ==
          containing("bins is " + bins + ", not"));
  }
  for (const std::string list : {"'x'", "'[\"x\"'", "'{}'", "'[[1]]'", "3"}) {
    CHECK(db.error("SELECT * FROM screen('t', 'y') WHERE ignored = " + list) ==
          containing("ignored is " + list + ", not a JSON array"));
  }
}

TEST_CASE("a table of 2,000 columns") {
  Database db;
  std::string columns = "i % 2 AS y";
  for (int column = 1; column < 2000; ++column) {
    columns +=
        fill(", '' || (i * i % $) AS x$", {std::to_string(column + 2), std::to_string(column)});
  }
  db.generate("t", 40, columns);
  CHECK(db.value("SELECT count(strength) FROM screen('t', 'y')") == Value(1999));
  CHECK(db.value("SELECT pearson FROM screen('t', 'y') WHERE name = 'x1300'") ==
        db.value("SELECT pearson(x1300, y) FROM t"));
  db.execute("DELETE FROM t WHERE rowid > 3");
  sqlite3_limit(db.handle(), SQLITE_LIMIT_FUNCTION_ARG, 8);
  sqlite3_limit(db.handle(), SQLITE_LIMIT_VARIABLE_NUMBER, 10);
  CHECK(db.value("SELECT count(*) FROM screen('t', 'y')") == Value(1999));
}

TEST_CASE("a join or subquery reads the source once, and a new statement reads it again") {
  Database db;
  int rows_read = 0;
  const auto counted = [](sqlite3_context* context, int /*argc*/, sqlite3_value** argv) {
    ++*static_cast<int*>(sqlite3_user_data(context));
    sqlite3_result_value(context, argv[0]);
  };
  sqlite3_create_function(db.handle(), "counted", 1, SQLITE_UTF8, &rows_read, counted, nullptr,
                          nullptr);
  db.generate("t", 30, "i AS x, -i AS z, i % 3 = 0 AS y");
  db.execute("CREATE TEMP VIEW v AS SELECT x, z, counted(y) AS y FROM t");
  const auto scans = [&](const std::string& sql) {
    rows_read = 0;
    CHECK(db.column(sql).at(0) == Value(30));
    return rows_read / 30;
  };
  CHECK(
      scans(
          "SELECT count(woe) FROM t LEFT JOIN woe_table('v', 'y', 'x') ON x > low AND x <= high") ==
      1);
  CHECK(scans("SELECT count((SELECT woe FROM woe_table('v', 'y', 'x') WHERE x > low AND x <= "
              "high)) FROM t") == 1);
  CHECK(scans("SELECT count(*) FROM t CROSS JOIN woe_table('v', 'y', iif(x % 2, 'x', 'z')) WHERE "
              "bin = 1") == 2);
  db.execute(
      "CREATE TABLE log(x); CREATE TRIGGER logged AFTER UPDATE ON t BEGIN INSERT INTO log VALUES "
      "(1); END");
  CHECK(scans("UPDATE t SET z = (SELECT max(woe) FROM woe_table('v', 'y', 'z') WHERE z > low) "
              "RETURNING 30") == 1);
  db.execute("DELETE FROM t WHERE x > 20");
  CHECK(db.value("SELECT sum(n) FROM woe_table('v', 'y', 'x')") == Value(20));
}

TEST_CASE("a stored view cannot call a table function, nor anyone the reader") {
  Database db;
  db.execute("CREATE TABLE t(x); CREATE VIEW v AS SELECT * FROM corr_matrix('t')");
  CHECK(db.error("SELECT * FROM v") == containing("unsafe use of virtual table"));
  CHECK(db.error("SELECT covary_scan(1, 2)") == containing("only for covary's own use"));
}

}  // namespace testing
