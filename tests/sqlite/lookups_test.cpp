// A condition on a result column is served from an index, and gives what a stored copy gives.
#include "support/database.hpp"
#include "support/functions.hpp"

namespace testing {

TEST_SUITE_BEGIN("calls");

TEST_CASE("a lookup by a result column follows SQL's affinity and collation") {
  Database db;
  const Row values{1,
                   1.0,
                   "1",
                   "1.0",
                   " 1 ",
                   "01",
                   0.3,
                   0.1 + 0.2,
                   "0.3",
                   "3e-1",
                   "a",
                   "A",
                   "a  ",
                   "",
                   Null(),
                   Blob{'a'},
                   Blob{'1'},
                   std::int64_t{1} << 62,
                   (std::int64_t{1} << 62) + 1,
                   0x1p62,
                   "4611686018427387905",
                   "9e999",
                   "Inf",
                   -0.0,
                   0,
                   500,
                   "500",
                   "[]"};
  Rows contents;
  for (const Value& value : values) contents.push_back({value, 1, "a"});
  db.create("t", "k, x, label", contents);
  create_card(db, "x", "label");
  db.execute(
      R"(CREATE TABLE probes(plain, text TEXT, number NUMERIC, real REAL, folded TEXT COLLATE NOCASE);
      INSERT INTO probes SELECT k, k, k, k, k FROM t;
      CREATE TABLE copy AS SELECT * FROM score_rows('card', 't', 'k');
      PRAGMA automatic_index = OFF)");
  for (const char* probe : {"plain", "text", "number", "real", "folded", "+text",
                            "plain COLLATE NOCASE", "text COLLATE RTRIM"}) {
    for (const char* condition :
         {"key = $", "$ = key", "key IS $", "unseen = $", "key = $ AND probability IS NOT real"}) {
      const std::string on = fill(condition, {probe});
      CAPTURE(on);
      const auto joined = [&](const std::string& table) {
        return db.rows(
            fill("SELECT probes.rowid, key, score FROM probes LEFT JOIN $ ON $", {table, on}));
      };
      CHECK(joined("score_rows('card', 't', 'k')") == joined("copy"));
    }
  }
}

TEST_CASE("the work of a lookup by a result column grows with the rows, not their square") {
  Database db;
  db.generate("t", 2000, "i AS id, i % 3 AS x, 'a' AS label");
  create_card(db, "x", "label");
  for (const char* query :
       {"SELECT count(score) FROM t LEFT JOIN score_rows('card', 't', 'id') ON key = id",
        "SELECT count(*) FROM score_rows('card', 't', 'id') a JOIN score_rows('card', 't') b ON "
        "a.key = b.key",
        "SELECT count((SELECT score FROM score_rows('card', 't', 'id') WHERE key = id)) FROM t",
        "SELECT count(n) FROM t LEFT JOIN stat_by('t', 'id', 'pearson', 'x', 'x') ON group_value = "
        "id"}) {
    CAPTURE(query);
    sqlite3_stmt* statement = nullptr;
    REQUIRE(sqlite3_prepare_v2(db.handle(), query, -1, &statement, nullptr) == SQLITE_OK);
    CHECK(sqlite3_step(statement) == SQLITE_ROW);
    CHECK(sqlite3_column_int(statement, 0) == 2000);
    CHECK(sqlite3_stmt_status(statement, SQLITE_STMTSTATUS_VM_STEP, 0) < 100 * 2000);
    sqlite3_finalize(statement);
  }
}

TEST_CASE("a condition on a card's points filters its rows") {
  Database db;
  db.generate("t", 3000, "i % 3 AS x, i * 7919 % 100 < 10 + i % 3 * 20 AS y");
  const Row points = db.column("SELECT points FROM fit_scorecard('t', 'y')");
  CHECK(db.column("SELECT points FROM fit_scorecard('t', 'y') WHERE points = ?", {points.at(1)}) ==
        Row{points.at(1)});
  CHECK(db.number("SELECT points FROM fit_scorecard('t', 'y') WHERE base_points = 700 LIMIT 1") ==
        points[0].number() + 100);
}

TEST_SUITE_END();

}  // namespace testing
