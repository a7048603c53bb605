// Saved summaries.
#include "support/functions.hpp"

namespace testing {

TEST_CASE("a statistic of merged states has the bits of that of the rows" *
          doctest::test_suite("properties")) {
  Database db;
  Random random(1);
  for (const Function& function : all_functions()) {
    CAPTURE(function.name);
    if (function.kinds.size() == 2 && function.state.empty()) {
      CHECK(db.error("SELECT " + function.name + "(NULL)") ==
            containing("wrong number of arguments"));
    }
    if (function.state.empty()) continue;
    for (const int style : {0, 8, 12}) {
      create_columns(db, random, 80, style, style == 0 ? 2 : 9);
      if (db.error("SELECT " + function.call() + " FROM t") != "no error") {
        create_columns(db, random, 80, style, 2);
      }
      const std::string state = Function{function.state, function.kinds}.call();
      db.execute("DROP TABLE IF EXISTS days; CREATE TABLE days AS SELECT peer / 4 AS day, " +
                 state + " AS s FROM t GROUP BY 1");
      CHECK(db.value("SELECT " + function.name + "(s) FROM days") ==
            db.value("SELECT " + function.call() + " FROM t"));
      CHECK(db.column("SELECT " + function.name +
                      "(s) OVER (ORDER BY day RANGE 2 PRECEDING) FROM days") ==
            db.column("SELECT (SELECT " + function.call() +
                      " FROM t WHERE day - peer / 4 BETWEEN 0 AND 2) FROM days ORDER BY day"));
      CHECK(db.value("SELECT " + function.name + "(NULL)") ==
            db.value("SELECT " + function.call() + " FROM t WHERE 0"));
      if (function.name != function.state) continue;
      const Row parts =
          db.row(fill("SELECT $, $ FILTER (WHERE id < 30), $ FILTER (WHERE id >= 30) FROM t",
                      {state, state, state}));
      CHECK(db.row("SELECT state_add(?2, ?3), state_subtract(?1, ?3), state_subtract(?1, ?2)",
                   parts) == parts);
      CHECK(db.value("SELECT state_subtract(?1, ?1)", {parts[0]}) ==
            db.value("SELECT " + state + " FROM t WHERE 0"));
      CHECK(db.error("SELECT state_subtract(?2, ?3), ?1", parts) ==
            containing("no rows could give"));
    }
  }
}

TEST_CASE("golden states of version 1 open, whole") {
  Database db;
  db.execute(read_file(COVARY_ROOT "/tests/golden/version1.sql"));
  int opened = 0;
  for (const Function& function : all_functions()) {
    for (const Row& golden :
         db.rows("SELECT arguments, condition, state FROM golden WHERE function = ?",
                 {function.state})) {
      const std::string fresh = fill("SELECT $($) FROM golden_rows WHERE $",
                                     {function.name, golden[0].text(), golden[1].text()});
      CAPTURE(fresh);
      if (db.error(fresh) == containing("third label")) continue;
      CHECK(db.value("SELECT " + function.name + "(?)", {golden[2]}) == db.value(fresh));
      ++opened;
    }
  }
  CHECK(opened > 100);
}

TEST_CASE("equal data give equal bytes, and few of them") {
  Database db;
  CHECK(db.row("SELECT moments_state(1.0, -0.0), groups_state('2', 1.0), contingency_state(-0.0, "
               "3.0)") ==
        db.row("SELECT moments_state(1, 0), groups_state(2, 1), contingency_state(0, 3)"));
  db.generate("t", 100'000, "i * 7919 % 100003 / 7.0 - 7000 AS x, 1.0 / i AS y");
  CHECK(db.number("SELECT length(moments_state(x, y)) FROM t") < 200);
}

TEST_CASE("a subtraction that no rows could explain is an error") {
  Database db;
  db.create_xy({1, 2, 3, 4}, {1, 2, 3, 4});
  for (const char* other :
       {"moments_state(100, 1)", "moments_state(2, 3)", "moments_state(1, 1, 5)",
        "moments_state(NULL, 1)", "contingency_state(1, 2)", "contingency_state(1, 1, 2)",
        "groups_state(7, 1)", "groups_state(1, 9)", "ols_state(2, 3)"}) {
    const std::string call = other;
    CAPTURE(call);
    CHECK(db.error(fill("SELECT state_subtract($(x, y), (SELECT $)) FROM t",
                        {call.substr(0, call.find('(')), call})) ==
          containing("no rows could give"));
  }
  // Each pair of columns is possible here, but not y = a + b with this row gone.
  db.generate("t", 40, "i % 5 AS a, i % 7 AS b");
  CHECK(db.error(
            "SELECT state_subtract(ols_state(a + b, a, b), (SELECT ols_state(6, 2, 3))) FROM t") ==
        containing("no rows could give"));
  CHECK(db.row("SELECT state_add(NULL, NULL), state_add(NULL, moments_state(1, 2)) = "
               "moments_state(1, 2)") == Row{Null(), 1});
}

TEST_CASE("a wrong, cut, altered or newer state gets a clear error") {
  Database db;
  const Blob state = std::get<Blob>(db.value("SELECT moments_state(1.5, 2)"));
  CHECK(db.error("SELECT anova_f(?)", {state}) ==
        "anova_f(): argument 1 is a state from moments_state(), but this needs one from "
        "groups_state()");
  CHECK(db.error("SELECT state_add(ols_state(1, 2), ?)", {state}) ==
        containing("argument 2 is a state from moments_state()"));
  CHECK(db.error("SELECT state_add(ols_state(1, 2), ols_state(1, 2, 3))") ==
        containing("1 predictors and another 2"));
  CHECK(db.error("SELECT pearson(5)") == containing("is 5, not a state from moments_state()"));
  CHECK(db.error("SELECT state_add(moments_state(1, 1, 1 << 53), ?)", {state}) ==
        containing("limit of 2^53"));
  for (std::size_t at = 0; at < state.size(); ++at) {
    CAPTURE(at);
    Blob altered = state;
    altered[at] ^= 2U;
    const Blob cut(state.begin(), state.begin() + static_cast<std::ptrdiff_t>(at));
    CHECK(db.error("SELECT pearson(?)", {cut}) ==
          containing(at < 3 ? "not a state" : "cut short or altered"));
    CHECK(db.error("SELECT pearson(?)", {altered}) ==
          containing(at < 3 ? "not a state"
                            : (at == 3 ? "needs a newer covary" : "cut short or altered")));
  }
}

TEST_CASE("triggers keep a summary exact through 100,000 changes" *
          doctest::test_suite("properties")) {
  Database db;
  db.execute(read_file(COVARY_ROOT "/sql/live_summary.sql"));
  // One statement plays all the changes. About a sixth find no row to update or delete.
  db.execute(R"(CREATE VIEW script(action, id, sensor, x, y) AS SELECT 0, 0, 0, 0, 0;
    CREATE TRIGGER play INSTEAD OF INSERT ON script BEGIN
      INSERT OR REPLACE INTO readings SELECT new.id, new.sensor, new.x, new.y WHERE new.action < 2;
      UPDATE readings SET sensor = new.sensor, x = new.x WHERE id = new.id AND new.action = 2;
      DELETE FROM readings WHERE id = new.id AND new.action = 3;
    END)");
  Random random(2);
  Rows changes;
  for (int i = 0; i < 140'000; ++i) {
    const auto value = [&] {
      return random.one_in(50) ? Value() : random.number(random.one_in(100) ? 12 : 0);
    };
    changes.push_back({random.below(4), random.below(2000), random.below(5), value(), value()});
  }
  db.create("changes", "action, id, sensor, x, y", changes);
  db.execute("INSERT INTO script SELECT * FROM changes");
  CHECK(db.rows("SELECT * FROM summaries ORDER BY sensor") ==
        db.rows("SELECT sensor, moments_state(x, y) FROM readings GROUP BY sensor"));
  CHECK(db.value("SELECT count(*) FROM summaries") == Value(5));
}

}  // namespace testing
