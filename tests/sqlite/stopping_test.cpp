// Interrupts and progress handlers, in every function. tests/bench/limits.py times them.
#include <set>
#include <utility>

#include "support/allocator.hpp"
#include "support/functions.hpp"
#include "support/queries.hpp"

namespace testing {

TEST_SUITE_BEGIN("stopping");

// SQLite itself looks for an interrupt only between rows, so after the last row only covary can
// stop the step from giving its result. An aggregate of the test's own finishes first, and
// interrupts.
TEST_CASE("an interrupt stops the work that follows the last row") {
  Database db;
  db.generate("t", 400'000,
              "i * 7919 % 400009 AS number1, i * 104729 % 400031 AS number2, i % 2 AS flag1, i / 2 "
              "% 2 AS flag2");
  db.execute(R"(CREATE VIEW many AS SELECT *, number1 AS label1, number2 / 2 AS label2 FROM t;
    CREATE VIEW two AS SELECT *, flag1 AS label1, flag2 AS label2 FROM t)");
  sqlite3_create_function(
      db.handle(), "interrupt_at_end", 0, SQLITE_UTF8, nullptr, nullptr,
      [](sqlite3_context*, int, sqlite3_value**) {},
      [](sqlite3_context* context) { sqlite3_interrupt(sqlite3_context_db_handle(context)); });
  const auto first_step = [&](const std::string& call, const std::string& view) {
    sqlite3_stmt* statement = nullptr;
    sqlite3_prepare_v2(db.handle(),
                       fill("SELECT interrupt_at_end(), $ FROM $", {call, view}).c_str(), -1,
                       &statement, nullptr);
    const int code = sqlite3_step(statement);
    sqlite3_finalize(statement);
    return code;
  };
  CHECK(first_step("pearson(number1, number2)", "two") == SQLITE_ROW);
  std::set<std::string> checked;
  for (const Function& function : all_functions()) {
    CAPTURE(function.name);
    const bool takes_many =
        db.error(fill("SELECT $ FROM many WHERE number1 < 99", {function.call()})) == "no error";
    const sqlite3_int64 before = sqlite3_memory_used();
    sqlite3_memory_highwater(1);
    const int code = first_step(function.call(), takes_many ? "many" : "two");
    // A small summary leaves no work worth stopping.
    if (sqlite3_memory_highwater(0) - before <= 1'000'000) continue;
    CHECK(code == SQLITE_INTERRUPT);
    checked.insert(function.name);
  }
  for (const char* name : {"spearman", "kendall", "chi2_independence", "anova_f", "auc",
                           "kruskal_test", "groups_state"})
    CHECK(checked.contains(name));
  // The exact test is long even on few rows.
  CHECK(first_step("ks_test(number1 + 1e6 * flag1, flag1)", "t WHERE rowid <= 20000") ==
        SQLITE_INTERRUPT);
  CHECK(db.value("SELECT spearman(number1, number1) FROM t") == Value(1.0));
}

// The interrupt comes as the summary starts to grow. It must stop before it is full grown.
TEST_CASE("an interrupt stops the merging of one large state") {
  const WatchedAllocator allocator;
  Database db;
  db.generate("t", 200'000, "i AS x");
  db.execute(
      "CREATE TABLE s AS SELECT groups_state(x, x) AS g, contingency_state(x, x) AS c FROM t");
  for (const std::string call : {"anova_f(g)", "g_test(c)", "state_add(g, NULL)"}) {
    CAPTURE(call);
    // The state is smaller than this, so only the growing summary asks for as much.
    constexpr int large = 6'000'000;
    int large_allocations = 0;
    const std::string query = fill("SELECT $ FROM s", {call});
    WatchedAllocator::on_allocation = [&](int size) {
      large_allocations += size > large ? 1 : 0;
      return true;
    };
    db.rows(query);
    REQUIRE(std::exchange(large_allocations, 0) > 0);  // so a count of 0 below shows an early stop
    WatchedAllocator::on_allocation = [&](int size) {
      if (size > 100'000 && size < 200'000) sqlite3_interrupt(db.handle());
      large_allocations += size > large ? 1 : 0;
      return true;
    };
    CHECK(db.error(query) == "interrupted");
    WatchedAllocator::on_allocation = nullptr;
    CHECK(large_allocations == 0);
  }
}

TEST_CASE("an interrupt at any allocation of a table function leaves the connection working") {
  const WatchedAllocator allocator;
  for (const std::string& query : table_function_queries("t")) {
    CAPTURE(query);
    Database db;
    create_awkward_columns(db, query);
    const Rows expected = db.rows(query);
    int interrupted = 0;
    for (int victim = 0; victim < 600; victim += 7) {
      int count = 0;
      WatchedAllocator::on_allocation = [&](int /*size*/) {
        if (count++ == victim) sqlite3_interrupt(db.handle());
        return true;
      };
      const std::string error = db.error(query);
      WatchedAllocator::on_allocation = nullptr;
      interrupted += error == "interrupted" ? 1 : 0;
      CHECK((error == "interrupted" || error == "no error" ? "" : error) == "");
    }
    CHECK(interrupted > 0);
    CHECK(db.rows(query) == expected);
  }
}

TEST_CASE("a progress handler can stop any query at any step") {
  for (const std::string& query : all_queries()) {
    CAPTURE(query);
    Database db;
    create_awkward_columns(db, query);
    const Rows expected = db.rows(query);
    for (int victim = 0, steps_left = -1; steps_left < 0; victim += 1 + victim / 8) {
      steps_left = victim;
      sqlite3_progress_handler(
          db.handle(), 1, [](void* left) { return --*static_cast<int*>(left) < 0 ? 1 : 0; },
          &steps_left);
      const std::string error = db.error(query);
      REQUIRE(error == (steps_left < 0 ? "interrupted" : "no error"));
    }
    sqlite3_progress_handler(db.handle(), 0, nullptr, nullptr);
    CHECK(db.rows(query) == expected);
  }
}

TEST_SUITE_END();

}  // namespace testing
