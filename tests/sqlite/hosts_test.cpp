// Threads, transactions, and the kinds of table and connection that hosts bring.
#include <thread>

#include "support/functions.hpp"
#include "support/queries.hpp"

namespace testing {
namespace {

void create_sample(Database& db) {
  Random random(1);
  create_columns(db, random, 60, 0, 2);
}

std::vector<Rows> run_all(Database& db, const std::vector<std::string>& queries) {
  std::vector<Rows> results;
  results.reserve(queries.size());
  for (const std::string& query : queries) results.push_back(db.rows(query));
  return results;
}

// Every table function must give on `source` what it gives on the sample.
void check_same(Database& db, const std::string& source) {
  CAPTURE(source);
  Database plain;
  create_sample(plain);
  const auto queries = [](const std::string& table) {
    std::vector<std::string> all = table_function_queries(table);
    // The page and the exported SQL name their table.
    std::erase_if(all, [](const std::string& query) { return query.contains("FROM scorecard_"); });
    return all;
  };
  CHECK(run_all(db, queries(source)) == run_all(plain, queries("t")));
}

}  // namespace

TEST_CASE("eight threads with a connection each" * doctest::test_suite("threads")) {
  const std::vector<std::string> queries = all_queries();
  std::vector<std::vector<Rows>> results(8);
  std::vector<std::thread> threads;
  threads.reserve(results.size());
  for (auto& result : results) {
    threads.emplace_back([&] {
      Database db;
      create_sample(db);
      result = run_all(db, queries);
      result.push_back({{db.error("SELECT pearson(1, 'x')")}});
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (const auto& result : results) CHECK(result == results[0]);
  CHECK(results[0].back()[0][0] == containing("argument 2 is 'x'"));
}

TEST_CASE("very many cuts are read exactly, and a crosstab past its limit is refused") {
  Database db;
  db.execute(
      R"(CREATE TABLE t AS WITH RECURSIVE s(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM s WHERE i < 10001)
                SELECT i, i % 2 AS y FROM s)");
  CHECK(db.value(R"(SELECT count(*) FROM woe_table('t', 'y', 'i')
                    WHERE cuts = (SELECT json_group_array(i + 0.5) FROM t) AND high = bin + 0.5)") ==
        Value(10'001));
  CHECK(
      db.value(
          R"(SELECT missing FROM describe_columns('t') WHERE missing_values = '["a\",\\", ",", 2.0, 0.3e1]' AND name = 'i')") ==
      Value(2));
  CHECK(db.error("SELECT * FROM crosstab('t', 'i', 'i')") == containing("over 100,000,000 cells"));
}

TEST_CASE("table functions read any kind of table") {
  Database db;
  create_sample(db);
  db.execute(R"(PRAGMA trusted_schema = OFF;
    CREATE VIEW stored AS SELECT * FROM t;
    CREATE TEMP VIEW temporary AS SELECT * FROM t WHERE id < 9 UNION ALL SELECT * FROM t WHERE id >= 9;
    CREATE TABLE keyed(id, peer, weight, number1, number2, label1, label2, flag1, flag2, PRIMARY KEY (id, peer)) WITHOUT ROWID;
    INSERT INTO keyed SELECT * FROM t;
    ATTACH ':memory:' AS other;
    CREATE TABLE other.t AS SELECT * FROM main.t;
    CREATE TABLE computed(a, b AS (to_number(a) * 2) VIRTUAL, c AS (-a) STORED);
    INSERT INTO computed VALUES (1), (2), (4);
    DELETE FROM main.t;)");
  CHECK(db.rows("SELECT b, r FROM corr_matrix('computed') WHERE a = 'a'") ==
        Rows{{"a", 1.0}, {"b", 1.0}, {"c", -1.0}});
  check_same(db, "other.t");
  db.execute("INSERT INTO main.t SELECT * FROM keyed");
  for (const char* source : {"stored", "temporary", "temp.temporary", "keyed"}) {
    check_same(db, source);
  }
}

TEST_CASE("table functions see their own transaction, and only it") {
  const TemporaryFile file;
  Database reader(file.path());
  Database writer(file.path());
  reader.execute("PRAGMA journal_mode = WAL; BEGIN");
  create_sample(reader);
  check_same(reader, "t");
  reader.execute("COMMIT; BEGIN; SELECT count(*) FROM t");
  writer.execute("DELETE FROM t WHERE id > 9");
  check_same(reader, "t");
  CHECK(sqlite3_get_autocommit(reader.handle()) == 0);
  reader.execute("COMMIT");
  writer.execute("BEGIN; DELETE FROM t");
  CHECK(reader.value("SELECT n FROM corr_matrix('t') LIMIT 1") == Value(10));
}

TEST_CASE("a function that scans twice keeps one snapshot, even of an attached file") {
  const TemporaryFile file;
  Database writer(file.path());
  writer.execute("PRAGMA journal_mode = WAL");
  writer.generate("t", 50, "i AS x, i * 1e200 AS y");  // too large for doubles, so y is read again
  Database reader;
  reader.rows("ATTACH ? AS other", {file.path()});
  const auto delete_a_row = [](sqlite3_context* context, int /*argc*/, sqlite3_value** argv) {
    static_cast<Database*>(sqlite3_user_data(context))
        ->execute("DELETE FROM t WHERE rowid = (SELECT max(rowid) FROM t)");
    sqlite3_result_value(context, argv[0]);
  };
  sqlite3_create_function(reader.handle(), "meddle", 1, SQLITE_UTF8, &writer, delete_a_row, nullptr,
                          nullptr);
  reader.execute("CREATE TEMP VIEW v AS SELECT iif(x = 1, meddle(x), x) AS x, y FROM other.t");
  CHECK(reader.column("SELECT n FROM corr_matrix('v')") == Row(4, 50));
  CHECK(writer.value("SELECT count(*) FROM t") == Value(48));
}

TEST_CASE("table functions work on a read-only file") {
  const TemporaryFile file;
  {
    Database db(file.path());
    create_sample(db);
  }
  Database db(file.path(), SQLITE_OPEN_READONLY);
  db.execute("PRAGMA query_only = ON");
  check_same(db, "t");
}

TEST_CASE("a view may call the function that reads it, but not on itself") {
  Database db;
  create_sample(db);
  db.execute(R"(CREATE TEMP VIEW pairs AS SELECT n, r FROM corr_matrix('t', 'spearman');
    CREATE TEMP TABLE copied AS SELECT * FROM pairs;
    CREATE TEMP VIEW endless AS SELECT n, r FROM corr_matrix('endless'))");
  CHECK(db.rows("SELECT * FROM corr_matrix('pairs')") ==
        db.rows("SELECT * FROM corr_matrix('copied')"));
  CHECK(db.error("SELECT * FROM endless") ==
        "corr_matrix(): views call table functions more than 8 deep; does one read itself?");
  check_same(db, "t");
}

TEST_CASE("an authorizer that denies or ignores pragmas is named as the cause") {
  Database db;
  create_sample(db);
  struct Rule {
    std::string pragma;
    int verdict;
  };
  const auto apply = [](void* data, int action, const char* name, const char*, const char*,
                        const char*) {
    const Rule& rule = *static_cast<Rule*>(data);
    return action == SQLITE_PRAGMA && name == rule.pragma ? rule.verdict : SQLITE_OK;
  };
  for (const int verdict : {SQLITE_DENY, SQLITE_IGNORE}) {
    Rule rule{"table_xinfo", verdict};
    sqlite3_set_authorizer(db.handle(), apply, &rule);
    CHECK(db.error("SELECT * FROM corr_matrix('t')") == containing("denies PRAGMA table_xinfo"));
    rule.pragma = "table_list";
    CHECK(db.error("SELECT * FROM corr_matrix('u')") == containing("no table or view 'u'"));
    sqlite3_set_authorizer(db.handle(), nullptr, nullptr);
  }
}

// The other limits are those that SQLite's "Defense Against The Dark Arts" suggests.
TEST_CASE("table functions need only one variable, and two arguments to a function") {
  const TemporaryFile file;
  Database db(file.path());
  create_sample(db);
  db.generate("long", 3000, "i AS a, i % 7 AS b");
  std::vector<std::string> queries = table_function_queries("t");
  queries.back() =
      "SELECT * FROM screen(rows_of('SELECT * FROM t'), 'flag1')";  // it binds no value
  queries.insert(queries.end(),
                 {"SELECT * FROM stat_by('long', 'b', 'cramers_v', 'b', 'b')",
                  "SELECT * FROM stat_by('long', 'a', 'pearson', 'a', 'b')",
                  "SELECT * FROM describe_columns('long')",
                  R"(SELECT * FROM describe_columns('t') WHERE missing_values = '{"id": 3}')"});
  const std::vector<Rows> expected = run_all(db, queries);
  for (const auto& [limit, value] : {std::pair(SQLITE_LIMIT_VARIABLE_NUMBER, 1),
                                     {SQLITE_LIMIT_FUNCTION_ARG, 2},
                                     {SQLITE_LIMIT_COLUMN, 100},
                                     {SQLITE_LIMIT_EXPR_DEPTH, 10},
                                     {SQLITE_LIMIT_COMPOUND_SELECT, 3},
                                     {SQLITE_LIMIT_VDBE_OP, 25'000},
                                     {SQLITE_LIMIT_LENGTH, 1'000'000},
                                     {SQLITE_LIMIT_SQL_LENGTH, 100'000}}) {
    sqlite3_limit(db.handle(), limit, value);
  }
  CHECK(run_all(db, queries) == expected);
}

TEST_CASE("an authorizer that denies a column is obeyed") {
  Database db;
  create_sample(db);
  sqlite3_set_authorizer(
      db.handle(),
      [](void* /*data*/, int action, const char* /*table*/, const char* column, const char*,
         const char*) {
        return action == SQLITE_READ && std::string_view(column) == "number1" ? SQLITE_DENY
                                                                              : SQLITE_OK;
      },
      nullptr);
  for (const std::string& query : table_function_queries("t")) {
    if (query.contains("scorecard_sql")) continue;  // it reads only the card
    if (query.contains("anova_table")) continue;    // its formula lacks the column
    CHECK(db.error(query) == containing("number1 is prohibited"));
    CHECK(sqlite3_errcode(db.handle()) == SQLITE_AUTH);
  }
  CHECK(db.value(R"(SELECT count(*) FROM screen('t', 'flag1') WHERE ignored = '["number1"]')") ==
        Value(7));
}

}  // namespace testing
