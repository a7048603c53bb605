// Worker threads change no result and no error, and a host can stop a call at any stage.
#include <atomic>
#include <set>
#include <thread>

#include "support/database.hpp"
#include "support/injected_failures.hpp"

namespace testing {
namespace {

void create_long_table(Database& db, int rows = 50'000) {
  db.execute(fill(R"(CREATE TABLE t AS
    WITH RECURSIVE s(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM s WHERE i < $)
    SELECT i * 7919 % 10007 / 7.0 AS a, nullif(i * i % 1009, 3) AS b, char(65 + i % 7) AS label,
           iif(i < 30000, i % 90, (i % 90) || ',5') AS late, i * 31 % 977 + 0.5 AS c,
           i * 37 % 101 < i % 7 * 6 + i * 7919 % 10007 / 500 AS y FROM s)",
                  {std::to_string(rows)}));
}

std::vector<std::string> long_queries() {
  std::vector<std::string> queries;
  for (const char* call :
       {"screen('t', 'y')", "screen('t', 'c')", "describe_columns('t')",
        "select_features('t', 'y')", "auto_bins('t', 'y')", "fit_scorecard('t', 'y')",
        "corr_matrix('t')", "corr_matrix('t', 'spearman')", "ols('t', 'a')", "vif('t')",
        "stat_by('t', 'label', 'spearman', 'a', 'late')"}) {
    queries.push_back(fill("SELECT * FROM $", {call}));
  }
  return queries;
}

}  // namespace

TEST_SUITE_BEGIN("threads");

TEST_CASE("workers take part only when allowed, and change no result") {
  const WatchedAllocator allocator;
  const TemporaryFile file;
  std::string reader;
  SUBCASE("through SQL") { reader = "sql"; }
  SUBCASE("from the file's pages") { reader = "direct"; }
  Database db(reader == "sql" ? ":memory:" : file.path());
  create_long_table(db);
  CHECK(db.value("SELECT DISTINCT scan FROM describe_columns('t')") == Value(reader));
  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<int> by_workers = 0;
  WatchedAllocator::on_allocation = [&](int /*size*/) {
    by_workers += std::this_thread::get_id() == caller ? 0 : 1;
    return true;
  };
  std::vector<Rows> alone;
  for (const std::string& query : long_queries()) alone.push_back(db.rows(query));
  CHECK(by_workers == 0);
  db.execute("PRAGMA threads = 4");
  std::size_t place = 0;
  for (const std::string& query : long_queries()) {
    CAPTURE(query);
    by_workers = 0;
    // On a busy machine the caller may do all the work before a worker has started.
    for (int tries = 0; tries < 50 && by_workers == 0; ++tries)
      CHECK(db.rows(query) == alone[place]);
    CHECK(by_workers > 0);
    ++place;
  }
  WatchedAllocator::on_allocation = nullptr;
}

TEST_CASE("with workers, the first error is still the one reported") {
  Database db;
  create_long_table(db, 60'000);
  db.execute(R"(PRAGMA threads = 4;
    CREATE VIEW leaky AS SELECT *, a + 9999 * y AS first, y AS second FROM t;
    CREATE VIEW failing AS SELECT a, b, iif(rowid = 55000, abs(-9223372036854775807 - 1 + 0 * rowid), c) AS c FROM t)");
  CHECK(db.error("SELECT * FROM fit_scorecard('leaky', 'y')") == containing("'first' determines"));
  CHECK(db.error("SELECT * FROM corr_matrix('failing')") == containing("integer overflow"));
}

TEST_CASE("with workers, a failed allocation or an interrupt loses nothing") {
  const WatchedAllocator allocator;
  const sqlite3_int64 before = sqlite3_memory_used();
  {
    Database db;
    create_long_table(db, 25'000);
    db.execute("PRAGMA threads = 4");
    for (const char* query :
         {"SELECT * FROM screen('t', 'y')", "SELECT * FROM corr_matrix('t', 'spearman')"}) {
      check_injected_failures(db, query);
    }
  }
  CHECK(sqlite3_memory_used() == before);
}

TEST_CASE("a progress handler is heard after the rows have been read") {
  for (const char* threads : {"PRAGMA threads = 0", "PRAGMA threads = 4"}) {
    Database db;
    db.execute(threads);
    std::string columns = "i";
    for (int j = 1; j < 1000; ++j) columns += fill(", i * $ % 1009", {std::to_string(j)});
    db.execute(
        fill("CREATE TABLE t AS WITH RECURSIVE s(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM s "
             "WHERE i < 150) SELECT $ FROM s",
             {columns}));
    // Reading takes under 200,000 steps, and then the 500,000 pairs of columns take seconds.
    int calls = 0;
    sqlite3_progress_handler(
        db.handle(), 100'000, [](void* count) { return ++*static_cast<int*>(count) > 2 ? 1 : 0; },
        &calls);
    CHECK(db.error("SELECT count(*) FROM corr_matrix('t', 'kendall')") == "interrupted");
    CHECK(calls == 3);
  }
}

TEST_CASE("stat_by without group_by is the aggregate of the whole table") {
  Database db;
  create_long_table(db, 3000);
  const std::string call =
      "SELECT group_value, n, value FROM stat_by('t', NULL, 'spearman', 'a', 'b')";
  CHECK(db.rows(call) == db.rows("SELECT NULL, count(b), spearman(a, b) FROM t"));
  db.execute("DELETE FROM t");
  CHECK(db.rows(call) == db.rows("SELECT NULL, 0, NULL"));
}

TEST_SUITE_END();

}  // namespace testing
