// Running out of memory, in every function.
#include "support/allocator.hpp"
#include "support/functions.hpp"
#include "support/queries.hpp"

namespace testing {
namespace {

constexpr int max_allocation_count = 50'000;  // of one query or load

// The time grows with the square of a query's allocations. Under the sanitizer, which is ten times
// slower, only some of those past the 200th fail.
int next_victim(int victim) {
#ifdef __SANITIZE_ADDRESS__
  return victim + 1 + victim / 200;
#else
  return victim + 1;
#endif
}

// Returns whether the query ran out of memory. Otherwise it must give the right rows.
bool runs_out(Database& db, const std::string& query, const Rows& expected) {
  try {
    const Rows rows = db.rows(query);
    REQUIRE(rows == expected);
    return false;
  } catch (const SqlError& error) {
    INFO(std::string(error.what()));
    REQUIRE(error.code == SQLITE_NOMEM);
    return true;
  }
}

}  // namespace

TEST_SUITE_BEGIN("faults");

TEST_CASE("each allocation fails in turn, once or from then on") {
  const WatchedAllocator allocator;
  const sqlite3_int64 before = sqlite3_memory_used();
  for (const std::string& query : all_queries()) {
    CAPTURE(query);
    {
      Database db;
      sqlite3_db_config(db.handle(), SQLITE_DBCONFIG_LOOKASIDE, nullptr, 0, 0);
      create_awkward_columns(db, query);
      const Rows expected = db.rows(query);
      for (const bool stays_failed : {false, true}) {
        int failures = 0;
        for (int victim = 0;; victim = next_victim(victim)) {
          REQUIRE(victim < max_allocation_count);
          int count = 0;
          WatchedAllocator::on_allocation = [&](int /*size*/) {
            return stays_failed ? count++ < victim : count++ != victim;
          };
          failures += runs_out(db, query, expected) ? 1 : 0;
          WatchedAllocator::on_allocation = nullptr;
          if (count <= victim) break;
        }
        CHECK(failures > 0);
        CHECK(db.rows(query) == expected);
      }
    }
    REQUIRE(sqlite3_memory_used() == before);
  }
}

// Closing the connection calls into the library for each function that is left.
TEST_CASE("a load that runs out of memory leaves nothing behind, or else the library loaded" *
          doctest::skip(is_webassembly)) {
  const WatchedAllocator allocator;
  const sqlite3_int64 before = sqlite3_memory_used();
  for (const bool is_from_sql : {false, true}) {
    const std::string load = fill("SELECT load_extension('$')", {library_path()});
    int failures = 0;
    for (int victim = 0, code = SQLITE_ERROR; code != SQLITE_OK; ++victim) {
      CAPTURE(victim);
      REQUIRE(victim < max_allocation_count);
      sqlite3* db = nullptr;
      sqlite3_open(":memory:", &db);
      sqlite3_enable_load_extension(db, 1);
      const auto run = [&](const char* sql) {
        return sqlite3_exec(db, sql, nullptr, nullptr, nullptr);
      };
      const auto own_function = [](sqlite3_context*, int, sqlite3_value**) {};
      if (!is_from_sql)
        sqlite3_create_function(db, "covary_version", 0, SQLITE_UTF8, nullptr, own_function,
                                nullptr, nullptr);
      int count = 0;
      WatchedAllocator::on_allocation = [&](int /*size*/) { return count++ < victim; };
      code = is_from_sql ? run(load.c_str())
                         : sqlite3_load_extension(db, library_path().c_str(), nullptr, nullptr);
      WatchedAllocator::on_allocation = nullptr;
      failures += code == SQLITE_OK ? 0 : 1;
      // A failure spares the host's function of the name that comes last.
      REQUIRE(run(is_from_sql ? "SELECT 1" : "SELECT covary_version()") == SQLITE_OK);
      // SQLite's own last step may fail after ours, and it then keeps the library.
      const int first = run("SELECT pearson(1, 2)");
      // A load inside a statement cannot remove functions, so it leaves a prefix of them, which
      // works.
      int previous = first;
      for (const char* use :
           {"SELECT * FROM describe_columns('sqlite_schema')", "SELECT to_number(1)"}) {
        const int actual = run(use);
        REQUIRE(actual == (is_from_sql && previous == SQLITE_OK && actual == SQLITE_ERROR
                               ? SQLITE_ERROR
                               : previous));
        previous = actual;
      }
      if (!is_from_sql || first != SQLITE_OK || previous == SQLITE_OK)
        REQUIRE(run("SELECT 'a' < 'b' COLLATE covary") == previous);
      if (code == SQLITE_OK) REQUIRE(previous == SQLITE_OK);
      REQUIRE(sqlite3_close(db) == SQLITE_OK);
      REQUIRE(sqlite3_memory_used() == before);
    }
    CHECK(failures > 100);
  }
}

TEST_CASE("the heap limit rises until the query fits") {
  for (const std::string& query : all_queries()) {
    CAPTURE(query);
    Database db;
    create_awkward_columns(db, query);
    const Rows expected = db.rows(query);
    bool is_short = true;
    for (sqlite3_int64 room = 1; is_short; room += 500 + room / 8) {
      REQUIRE(room < 64 << 20);
      sqlite3_hard_heap_limit64(sqlite3_memory_used() + room);
      is_short = runs_out(db, query, expected);
      sqlite3_hard_heap_limit64(0);
      sqlite3_soft_heap_limit64(0);
    }
  }
}

TEST_SUITE_END();

}  // namespace testing
