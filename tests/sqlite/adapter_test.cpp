// How SQLite's joins, collations and views reach table functions.
#include <pthread.h>

#include "support/database.hpp"

namespace testing {
namespace {

// Returns the number of the virtual machine's steps, in hundreds, with those of nested statements.
int count_steps(Database& db, const std::string& query, const Value& expected) {
  int steps = 0;
  sqlite3_progress_handler(
      db.handle(), 100, [](void* count) { return ++*static_cast<int*>(count) > 200'000 ? 1 : 0; },
      &steps);
  CHECK(db.value(query) == expected);
  sqlite3_progress_handler(db.handle(), 0, nullptr, nullptr);
  return steps;
}

void create_cards(Database& db) {
  db.generate("t", 2000, "i AS id, i % 10 AS x, i % 97 < i % 10 * 5 AS y");
  db.execute(
      "CREATE TABLE card AS SELECT * FROM fit_scorecard('t', 'y'); CREATE TABLE other_card AS "
      "SELECT * FROM card");
}

}  // namespace

TEST_SUITE_BEGIN("calls");

TEST_CASE("a join that alternates between large results computes each at most twice") {
  Database db;
  create_cards(db);
  db.generate("a", 100'001, "i AS id, i % 10 AS x, iif(i % 2, 'card', 'other_card') AS c");
  CHECK(count_steps(
            db, "SELECT count(score) FROM a LEFT JOIN score_rows(a.c, 'a', 'id') s ON s.key = a.id",
            100'001) < 100'000);
}

TEST_CASE("keys that a double or a C string cannot tell apart are still looked up by index") {
  Database db;
  create_cards(db);
  for (const char* key : {"printf('89445%014d', i)", "printf('99445%019d', i)", "(1 << 62) + i",
                          "CAST(char(0) || i AS BLOB)", "char(0) || i"}) {
    CAPTURE(key);
    db.generate("a", 2000, fill("$ AS id, i % 10 AS x", {key}));
    CHECK(
        count_steps(
            db,
            "SELECT count(score) FROM a LEFT JOIN score_rows('card', 'a', 'id') s ON s.key = a.id",
            2000) < 2000);
  }
}

TEST_CASE("a lookup follows a host's own NOCASE") {
  Database db;
  // It folds the second byte of É and é too.
  const auto compare = [](void* /*data*/, int size_a, const void* a, int size_b, const void* b) {
    const auto fold = [](const void* bytes, int size) {
      std::string text(static_cast<const char*>(bytes), static_cast<std::size_t>(size));
      for (char& c : text) c |= 0x20;
      return text;
    };
    return fold(a, size_a).compare(fold(b, size_b));
  };
  REQUIRE(sqlite3_create_collation(db.handle(), "NOCASE", SQLITE_UTF8, nullptr, compare) ==
          SQLITE_OK);
  db.create("t", "g, x", {{"É", 1}, {"É", 2}, {"a", 3}});
  db.create("names", "name TEXT COLLATE NOCASE", {{"é"}, {"é"}, {"é"}, {"A"}});
  CHECK(db.column("SELECT n FROM names LEFT JOIN stat_by('t', 'g', 'pearson', 'x', 'x') s ON "
                  "names.name = s.group_value") == Row{2, 2, 2, 1});
}

TEST_CASE("a row-value IN leaves the result's order, and a join on two columns keeps its index") {
  Database db;
  create_cards(db);
  db.create("list", "name, kind", {{"id", "number"}, {"x", "number"}});
  for (const char* list :
       {"VALUES ('id', 'number'), ('x', 'number')", "SELECT name, kind FROM list"})
    CHECK(db.value(fill("SELECT name FROM screen('t', 'y') WHERE (name, kind) IN ($) LIMIT 1",
                        {list})) == Value("x"));
  db.generate("pairs", 2500, "i % 50 AS a, i / 50 % 50 AS b");
  CHECK(count_steps(
            db,
            "SELECT count(*) FROM crosstab('pairs', 'a', 'b') f JOIN crosstab('pairs', 'b', 'a') g "
            "ON f.a_label = g.b_label AND f.b_label = g.a_label",
            2500) < 20'000);
}

TEST_CASE("score_rows returns JSON that nests") {
  Database db;
  create_cards(db);
  CHECK(db.row("SELECT json_type(json_object('p', points), '$.p'), json_type(json_object('r', "
               "reasons), '$.r') "
               "FROM score_rows('card', 't') LIMIT 1") == Row{"object", "array"});
}

TEST_SUITE_END();

TEST_CASE("a cycle of views through different functions is an error on a small stack" *
          doctest::skip(is_webassembly)) {
  struct Attempt {
    Database db;
    std::string error;
  } attempt;
  const std::array calls{
      "corr_matrix('$')", "pca('$')",         "vif('$')",        "describe_columns('$')",
      "ols('$', 'a')",    "screen('$', 'a')", "logit('$', 'a')", "factor_analysis('$')"};
  for (std::size_t i = 0; i < calls.size(); ++i)
    attempt.db.execute(
        fill("CREATE TEMP VIEW v$ AS SELECT n AS a, n AS b FROM $",
             {std::to_string(i), fill(calls[i], {"v" + std::to_string((i + 1) % calls.size())})}));
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 512U << 10);
  pthread_t thread{};
  const auto run = [](void* data) -> void* {
    static_cast<Attempt*>(data)->error = static_cast<Attempt*>(data)->db.error("SELECT * FROM v0");
    return nullptr;
  };
  REQUIRE(pthread_create(&thread, &attributes, run, &attempt) == 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  CHECK(attempt.error == containing("more than 8 deep"));
}

TEST_CASE("a group that lacks most of the levels gets the index of a call on its own rows") {
  Database db;
  db.generate("t", 6000, "'level ' || (i * i % 1009) AS kind, i % 300 AS g");
  db.execute("CREATE TABLE earlier AS SELECT kind FROM t");
  // The sum of (a - b) ln(a / b) over the levels' shares, which information_value adds up too.
  for (const char* group : {"0", "7"}) {
    CHECK(db.value(fill("SELECT psi FROM stability_index('earlier', 't') WHERE group_by = 'g' AND "
                        "group_value = $",
                        {group})) ==
          near(db.number(fill(
              "SELECT information_value(later, kind) FROM (SELECT 0 AS later, kind FROM earlier "
              "UNION ALL SELECT 1, kind FROM t WHERE g = $)",
              {group}))));
  }
}

TEST_CASE("a window's percentile is right on frames of several blocks") {
  Database db;
  db.generate("t", 7000, "i, iif(i < 4000, i * 7919 % 1009, i) AS x");
  for (const char* frame :
       {"UNBOUNDED PRECEDING", "2500 PRECEDING", "BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING"}) {
    db.execute(
        fill("DROP TABLE IF EXISTS w; CREATE TABLE w AS SELECT i, percentile_disc(x, 0.25) OVER f "
             "AS value, "
             "min(i) OVER f AS low, max(i) OVER f AS high FROM t WINDOW f AS (ORDER BY i ROWS $)",
             {frame}));
    for (const Row& row : db.rows("SELECT value, low, high FROM w WHERE i % 97 = 0 OR i = 7000"))
      CHECK(row[0].number() ==
            db.number(
                "SELECT x FROM t WHERE i BETWEEN ?1 AND ?2 ORDER BY x LIMIT 1 OFFSET (?2 - ?1) / 4",
                {row[1], row[2]}));
  }
}

}  // namespace testing
