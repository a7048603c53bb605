// The second and third promises, and `count`, for every function in the list: the same rows give
// the same bits, however they arrive.
#include <algorithm>
#include <set>

#include "support/functions.hpp"

namespace testing {
namespace {

// Calls check(db, function) on several random tables. Fails if a function is always NULL.
template <class Check>
void for_each_function(int rows, Check check) {
  std::uint64_t seed = 0;
  for (const Function& function : all_functions()) {
    CAPTURE(function.name);
    Database db;
    Random random(++seed);
    int defined = 0;
    for (const int style : {0, 1, 7, 12}) {
      CAPTURE(style);
      create_columns(db, random, rows, style, style == 1 ? 30 : 2 + style % 3);
      const std::string whole = "SELECT " + function.call() + " FROM t";
      if (db.error(whole) == containing("third label")) create_columns(db, random, rows, style, 2);
      defined += db.value(whole).is_null() ? 0 : 1;
      check(db, function);
    }
    CHECK(defined > 0);
  }
}

}  // namespace

TEST_SUITE_BEGIN("properties");

TEST_CASE("row order changes no bit") {
  for_each_function(150, [](Database& db, const Function& function) {
    const Value expected = db.value("SELECT " + function.call() + " FROM t");
    for (const char* order : {"id DESC", "number1", "label2, number2 DESC", "id * 7919 % 151"}) {
      db.execute(
          fill("DROP TABLE IF EXISTS u; CREATE TABLE u AS SELECT * FROM t ORDER BY $", {order}));
      CHECK(db.value("SELECT " + function.call() + " FROM u") == expected);
    }
  });
}

TEST_CASE("a window gives the bits of the aggregate on its frame") {
  struct Frame {
    const char* window;
    const char* holds;  // for the current row c and a row t
  };
  const std::vector<Frame> frames{
      {"OVER (ORDER BY id ROWS 11 PRECEDING)", "t.id BETWEEN c.id - 11 AND c.id"},
      {"OVER (ORDER BY id ROWS BETWEEN 2 FOLLOWING AND 20 FOLLOWING)",
       "t.id - c.id BETWEEN 2 AND 20"},
      {"OVER (ORDER BY peer RANGE BETWEEN 5 PRECEDING AND 1 PRECEDING)",
       "c.peer - t.peer BETWEEN 1 AND 5"},
      {"OVER (ORDER BY id / 4 GROUPS BETWEEN 1 PRECEDING AND 1 FOLLOWING)",
       "abs(t.id / 4 - c.id / 4) <= 1"},
      {"FILTER (WHERE weight > 0) OVER (ORDER BY id ROWS 14 PRECEDING)",
       "t.weight > 0 AND t.id BETWEEN c.id - 14 AND c.id"},
      {"OVER (PARTITION BY id % 2 ORDER BY id)", "t.id % 2 = c.id % 2 AND t.id <= c.id"},
      {"OVER (ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING EXCLUDE CURRENT ROW)",
       "t.id <> c.id"},
  };
  for_each_function(36, [&](Database& db, const Function& function) {
    for (const Frame& frame : frames) {
      const std::string call =
          function.call(&frame == frames.data() || &frame == &frames[2] ? ", weight" : "");
      const std::string windowed = fill("SELECT $ $ FROM t ORDER BY id", {call, frame.window});
      CAPTURE(windowed);
      CHECK(db.column(windowed) ==
            db.column(fill("SELECT (SELECT $ FROM t WHERE $) FROM t AS c ORDER BY id",
                           {call, frame.holds})));
    }
  });
}

TEST_CASE("a count gives the bits of the repeated rows") {
  for (const int rows : {14, 60}) {
    for_each_function(rows, [](Database& db, const Function& function) {
      if (function.is_variadic) return;
      CHECK(db.value("SELECT " + function.call(", weight") + " FROM t") ==
            db.value("SELECT " + function.call() +
                     " FROM t JOIN json_each('[0, 1, 2]') ON value < weight"));
    });
  }
}

TEST_CASE("rows that wait in a batch, as they do with many labels, are all counted") {
  Database db;
  db.generate("t", 150'001,
              "i AS id, i % 1000 * 0.5 AS number1, i % 7 AS number2, i % 2 AS flag1, 'g' || (i % "
              "3) AS label1, "
              "printf('%.*c', i * 7919 % 70001 % 30, '-') || (i * 7919 % 70001) AS label2");
  const std::set<std::string> for_two_labels{"fisher_exact_test", "t_test", "mann_whitney_test",
                                             "ks_test"};
  for (const Function& function : all_functions()) {
    if (function.kinds.back() != "label" || function.name.ends_with("_json")) continue;
    CAPTURE(function.name);
    const std::string counted = "SELECT " + function.call(", 2") + " FROM t";
    if (for_two_labels.contains(function.name)) {
      CHECK(db.error(counted) == containing("third label"));
      continue;
    }
    const Value expected = db.value(counted);
    CHECK(!expected.is_null());
    CHECK(db.value("SELECT " + function.call() + " FROM t, (SELECT 1 UNION SELECT 2)") == expected);
  }
  CHECK(db.value("SELECT groups_state(number1, label2) OVER (ROWS BETWEEN 1 PRECEDING AND 20000 "
                 "FOLLOWING) FROM t LIMIT 1 OFFSET 9") ==
        db.value("SELECT groups_state(number1, label2) FROM t WHERE id BETWEEN 9 AND 20010"));
  CHECK(db.rows("SELECT group_value, value FROM stat_by('t', 'label2', 'covar_pop', 'number1', "
                "'number2')") ==
        db.rows("SELECT label2, covar_pop(number1, number2) FROM t GROUP BY label2"));
}

TEST_CASE("a report always has the same keys, and a reason just where the result is NULL") {
  for_each_function(40, [](Database& db, const Function& function) {
    if (!function.name.ends_with("_json")) return;
    const Function plain{function.name.substr(0, function.name.size() - 5), function.kinds};
    Row first_keys;
    for (const char* rows : {"0", "1", "2", "3", "5", "40"}) {
      CAPTURE(std::string(rows));
      const std::string report = fill("SELECT $ FROM t WHERE id < $", {function.call(), rows});
      const Row keys = db.column("SELECT key FROM json_each(?)", {db.value(report)});
      if (first_keys.empty()) first_keys = keys;
      CHECK(keys == first_keys);
      CHECK(db.field(report, "n").number() + db.field(report, "skipped").number() ==
            std::stod(rows));
      if (function.is_variadic) continue;
      const Value result = db.value(fill("SELECT $ FROM t WHERE id < $", {plain.call(), rows}));
      CHECK(result.is_null() != db.field(report, "reason").is_null());
      CHECK(std::ranges::any_of(
          keys, [&](const Value& key) { return db.field(report, key.text()) == result; }));
    }
  });
}

TEST_SUITE_END();

}  // namespace testing
