// SQL on a data frame against the same SQL on an ordinary table, which SQLite evaluates itself.
#include <algorithm>

#include "support/random.hpp"

using namespace testing;

namespace {

constexpr std::array column_names{"small", "sparse", "long",  "real",  "exact", "label",
                                  "code",  "folded", "mixed", "stamp", "rowid"};
// As constants, and as the values of another table's columns.
constexpr std::array operands{"0",
                              "1",
                              "2",
                              "-3",
                              "2.0",
                              "2.5",
                              "-0.0",
                              "7000",
                              "1e300",
                              "9e999",
                              "-9e999",
                              "NULL",
                              "'2'",
                              "' 2 '",
                              "'2.0'",
                              "'002'",
                              "'1e0'",
                              "'ab'",
                              "'AB'",
                              "'ab '",
                              "'Ab'",
                              "'b'",
                              "''",
                              "'!'",
                              "'é'",
                              "'É'",
                              "'Ā'",
                              "x'6162'",
                              "'2024-01-03'",
                              "'2024'",
                              "9007199254740992",
                              "9007199254740993",
                              "9007199254740992.0",
                              "'9007199254740993'",
                              "4611686018427387906"};

template <class Choices>
auto pick(Random& random, const Choices& choices) {
  return std::data(choices)[random.below(static_cast<int>(std::size(choices)))];
}

Row create_row(Random& random) {
  constexpr std::int64_t inexact = std::int64_t{1} << 53;
  Row row{random.below(5) - 1,
          random.below(9) * 3500 - 7000,
          pick(random, std::array{inexact, 512 * inexact, -inexact}) + random.below(4),
          pick(random, Row{0.0, 2.0, 2.5, -3.0, 1e300, std::numeric_limits<double>::infinity()}),
          pick(random, Row{2, 2.5, inexact, inexact + 1}),
          pick(random, Row{"ab", "AB", "b", "é", "Ā", "!", "2", "x y", std::string("ab\0c", 4)}),
          pick(random, Row{"002", "001", "010"}),
          pick(random, Row{"ab", "AB", "Ab", "b", "B", "_", "é", "É"}),
          pick(random, Row{2, 2.0, 1, "2", "2%", "ab", "ab ", "", Blob{'a', 'b'},
                           random.below(1000), random.uniform()}),
          "2024-01-0" + std::to_string(1 + random.below(6))};
  for (Value& value : row) value = random.one_in(8) ? Value() : value;
  return row;
}

// Creates the data frame `f`, its ordinary copy `t`, and `other`.
void create_tables(Database& db, Random& random, int row_count) {
  Rows rows;
  for (int i = 0; i < row_count; ++i) rows.push_back(create_row(random));
  db.create("source",
            "small, sparse, long, real, exact, label, code, folded COLLATE NOCASE, mixed, stamp",
            rows);
  db.execute(
      "DELETE FROM source WHERE rowid % 7 = 3; CREATE VIRTUAL TABLE temp.f USING "
      "dataframe(source)");
  const std::string declaration = db.value(
                                        "SELECT group_concat(name || ' ' || type || iif(name = "
                                        "'folded', ' COLLATE NOCASE', '')) "
                                        "FROM pragma_table_info('f')")
                                      .text();
  const std::string names =
      db.value("SELECT group_concat(name) FROM pragma_table_info('f')").text();
  db.execute(
      fill("CREATE TABLE t($); INSERT INTO t(rowid, $) SELECT rowid, * FROM f;"
           "CREATE TABLE other(i INTEGER, r REAL, s TEXT, n TEXT COLLATE NOCASE, b)",
           {declaration, names}));
  for (const char* operand : operands)
    db.execute(fill("INSERT INTO other SELECT v, v, v, v, v FROM (SELECT $ AS v)", {operand}));
}

std::string create_operand(Random& random, bool is_join) {
  std::string operand = pick(random, operands);
  if (is_join && !random.one_in(4))
    operand = std::string("o.") + pick(random, std::array{"i", "r", "s", "n", "b"});
  if (random.one_in(8))
    operand =
        fill("CAST($ AS $)", {operand, pick(random, std::array{"INTEGER", "TEXT", "NUMERIC"})});
  if (random.one_in(8)) operand += pick(random, std::array{" COLLATE NOCASE", " COLLATE BINARY"});
  return operand;
}

std::string create_condition(Random& random, bool is_join) {
  const std::string column = std::string("x.") + pick(random, column_names);
  const std::string a = create_operand(random, is_join);
  const std::string b = create_operand(random, is_join);
  const std::string comparison =
      pick(random, std::array{"=", "=", "=", "IS", "IS NOT", "!=", "<", "<=", ">", ">="});
  switch (random.below(12)) {
    case 0:
      return column + pick(random, std::array{" IS NULL", " IS NOT NULL"});
    case 1:
      return fill("$ $ ($, $, 'b')", {column, random.one_in(4) ? "NOT IN" : "IN", a, b});
    case 2:
      return fill("$ IN (SELECT $ FROM other WHERE rowid % 3 > 0)",
                  {column, pick(random, std::array{"i", "r", "s", "b", "n COLLATE NOCASE"})});
    case 3:
      return fill("$ BETWEEN $ AND $", {column, a, b});
    case 4:
      return fill("($ OR $)",
                  {create_condition(random, is_join), create_condition(random, is_join)});
    case 5:
      return fill("$ $ $", {a, comparison, column});
    default:
      return fill("$ $ $", {column, comparison, a});
  }
}

struct RandomQuery {
  std::string sql;  // $ is the table
  bool is_ordered;
};

RandomQuery create_query(Random& random) {
  const int form = random.below(8);
  const bool is_join = form < 3;
  std::string where = random.one_in(5) ? "1" : create_condition(random, is_join);
  if (random.one_in(4)) where += " AND " + create_condition(random, is_join);
  std::string keys = std::string("x.") + pick(random, column_names);
  std::string order = keys + (random.one_in(2) ? " DESC" : "");
  while (random.one_in(2)) {
    const std::string key = std::string(", x.") + pick(random, column_names);
    keys += key;
    order += key + (random.one_in(2) ? " DESC" : "");
  }
  const std::string rows = "FROM $ x WHERE " + where;
  // Groups that include the rowid have one row each, and a table returns them unsorted.
  const bool are_groups_sorted = !keys.contains("rowid");
  switch (form) {
    case 0:
      return {"SELECT o.rowid, x.rowid FROM other o LEFT JOIN $ x ON " + where, false};
    case 1:
      return {"SELECT count(*), sum(x.rowid * o.rowid) FROM other o, $ x WHERE " + where +
                  " GROUP BY " + keys,
              are_groups_sorted};
    case 2:
      return {"SELECT (SELECT x.rowid " + rows + " ORDER BY " + order + ", x.rowid) FROM other o",
              true};
    case 3:
      return {"SELECT x.rowid, x.* " + rows + " ORDER BY " + order + ", x.rowid LIMIT 50 OFFSET 2",
              true};
    case 4:
      return {"SELECT count(*) FROM (SELECT DISTINCT " + keys + " " + rows + ")", true};
    case 5:
      return {"SELECT count(*), min(x.rowid) " + rows + " GROUP BY " + keys + " ORDER BY " + order,
              true};
    case 6:
      return {"SELECT x.rowid, x.* " + rows, false};
    default:
      return {
          "SELECT count(*), sum(x.rowid), count(DISTINCT x.small) " + rows + " GROUP BY " + keys,
          are_groups_sorted};
  }
}

void check_random_queries(Database& db, std::uint64_t seed, int row_count, int query_count) {
  Random random(seed);
  create_tables(db, random, row_count);
  // Older versions of SQLite lose rows when they build an index for some mixed affinities.
  db.execute("PRAGMA automatic_index = OFF");
  int nonempty_count = 0;
  for (int i = 0; i < query_count; ++i) {
    const auto [sql, is_ordered] = create_query(random);
    Rows actual = db.rows(fill(sql, {"f"}));
    Rows expected = db.rows(fill(sql, {"t"}));
    if (!is_ordered) std::ranges::sort(actual);
    if (!is_ordered) std::ranges::sort(expected);
    nonempty_count += expected.size() > 1 ? 1 : 0;
    CHECK_MESSAGE((actual == expected), sql);
  }
  CHECK((row_count < 10 || nonempty_count > query_count / 3));
}

std::string get_plan(Database& db, const std::string& sql) {
  std::string plan;
  for (const Row& step : db.rows("EXPLAIN QUERY PLAN " + sql)) plan += step.back().text() + "\n";
  return plan;
}

}  // namespace

TEST_SUITE("calls") {
  TEST_CASE("random queries on a data frame give the rows of an ordinary table") {
    for (const int row_count : {0, 2, 30, 150}) {
      Database db;
      check_random_queries(db, static_cast<std::uint64_t>(row_count), row_count,
                           row_count < 10 ? 200 : 2500);
      if (row_count == 150)
        CHECK(db.value("SELECT group_concat(type) FROM pragma_table_info('f')") ==
              Value("INTEGER,INTEGER,INTEGER,REAL,NUMERIC,TEXT,TEXT,TEXT,,TEXT"));
    }
  }

  TEST_CASE("a data frame orders text as a UTF-16 database does") {
    Database db;
    db.execute("PRAGMA encoding = 'UTF-16le'");
    check_random_queries(db, 1, 60, 600);
  }

  TEST_CASE("a data frame uses a host's own NOCASE") {
    Database db;
    // It treats É as é, and reverses the order.
    const auto compare = [](void* /*data*/, int a_size, const void* a, int b_size, const void* b) {
      const auto fold = [](const void* text, int size) {
        std::string folded(static_cast<const char*>(text), static_cast<std::size_t>(size));
        for (char& c : folded) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c | 0x20) : c;
        return folded == "É" ? "é" : folded;
      };
      return fold(b, b_size).compare(fold(a, a_size));
    };
    REQUIRE(sqlite3_create_collation(db.handle(), "NOCASE", SQLITE_UTF8, nullptr, compare) ==
            SQLITE_OK);
    check_random_queries(db, 2, 60, 600);
  }

  TEST_CASE("keys of many distinct values are sorted as SQLite sorts them") {
    Database db;
    db.generate(
        "t", 150'000,
        "i * 7919 % 100003 / 8.0 AS a, nullif(i * i % 70001, 4) AS b, 'k' || (i % 65537) AS c");
    db.execute("CREATE VIRTUAL TABLE temp.f USING dataframe(t)");
    for (const char* keys : {"a DESC", "b, a", "c, b DESC, a"}) {
      const std::string sql =
          std::string("SELECT group_concat(r) FROM (SELECT rowid r FROM $ ORDER BY ") + keys +
          ", rowid LIMIT 1e6)";
      CHECK((db.value(fill(sql, {"f"})) == db.value(fill(sql, {"t"}))));
    }
  }

  TEST_CASE("GROUP BY needs no sorter, and filters and joins read only their rows") {
    Database db;
    db.generate("t", 20'000, "i AS id, i % 7 AS g, 'k' || (i % 100) AS kind, i / 4.0 AS x");
    db.execute("CREATE VIRTUAL TABLE temp.f USING dataframe(t)");
    const std::string grouped = "SELECT pearson(x, id), avg(x) FROM $ WHERE x > 0 GROUP BY kind, g";
    CHECK(get_plan(db, fill(grouped, {"t"})).contains("TEMP B-TREE"));
    CHECK_FALSE(get_plan(db, fill(grouped, {"f"})).contains("TEMP B-TREE"));

    // The handler stops a statement that visits all rows.
    sqlite3_progress_handler(db.handle(), 15'000, [](void* /*data*/) { return 1; }, nullptr);
    CHECK(db.error("SELECT count(*) FROM t WHERE x < 10") == containing("interrupt"));
    CHECK(db.value("SELECT count(*) FROM f WHERE x < 10") == Value(39));
    CHECK(db.value("SELECT count(*) FROM f WHERE kind IN ('k1', 'k2')") == Value(400));
    CHECK(db.value("SELECT count(*) FROM f WHERE kind = 'k1' AND g = 1") == Value(29));
    CHECK(db.value("SELECT count(*) FROM f WHERE g IS NULL") == Value(0));
    CHECK(db.value("SELECT sum(b.x) FROM f a JOIN f b ON b.id = 4 * a.id WHERE a.id <= 100") ==
          Value(5050.0));
  }
}
