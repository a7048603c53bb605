// However a call is written or planned, it gives the rows of plain positional calls, or an error
// that names the argument. .ci/sqlite-versions runs this suite in the oldest and newest SQLite.
#include <algorithm>
#include <array>
#include <memory>

#include "support/database.hpp"
#include "support/random.hpp"

namespace testing {
namespace {

using Strings = std::vector<std::string>;

struct Argument {
  std::string name;
  Strings values;  // as SQL
};

struct Function {
  std::string name;
  std::string key;  // a column that tells the rows of a call apart
  std::string figure;
  std::size_t required;
  std::vector<Argument> arguments;
};

std::vector<Function> functions() {
  const Argument source{"source", {"'t'", "'2020'"}};
  const Argument target{"target", {"'y'", "'z'"}};
  const Argument event{"event", {"0", "'1'"}};
  const Argument bins{"bins", {"3", "4"}};
  const Argument columns{"columns", {R"('["x", "y"]')", R"('["x", "2020", "2021"]')"}};
  const Argument predictor{"predictor", {"'2020'", "'2021'"}};
  return {{"screen", "name", "iv", 2, {source, target, event, bins}},
          {"woe_table", "bin", "woe", 3, {source, target, predictor, event, bins}},
          {"corr_matrix",
           "p_value",
           "r",
           1,
           {source, {"method", {"'spearman'", "'kendall'"}}, columns}}};
}

void create_tables(Database& db) {
  db.generate("t", 200, R"(i AS x, i * i % 31 AS "2020", i * 7 % 53 AS "2021",
                           i % 7 < 2 AS y, i * i % 11 < 2 AS z)");
  db.execute(R"(CREATE TABLE "2020" AS SELECT * FROM t WHERE x > 30)");
}

// A query for the calls with two values of one argument, $1 and $2, which the table `given` holds
// too. $F is the call without that argument, and $W the conditions that give the others by name.
struct Form {
  const char* sql;
  bool must_work;
  // SQLite tests the condition without showing it, which for `event` looks like reading it.
  bool is_hidden = false;
  int oldest_sqlite = 0;
};

constexpr int has_full_join = 3'039'000;
constexpr auto forms = std::to_array<Form>({
    {"SELECT $R FROM $F WHERE $W AND $A IN ($1, $2)", true},
    {"SELECT $R FROM $F WHERE $A IN (SELECT v FROM given) AND $W", true},
    {"SELECT $R FROM $F WHERE $W AND ($A = $1 OR $2 = $A)", true},
    {"SELECT $R FROM $F WHERE $W AND $A IS $1 UNION ALL SELECT $R FROM $F WHERE $W AND $2 IS $A",
     true},
    {"SELECT $R FROM $F WHERE $W AND $A IN ($1, $2) AND $A IS NOT NULL AND $A <> 'other'", true},
    {"SELECT $R FROM $F WHERE $W AND $A IN ($1, $2) AND ($K >= 2 OR $K < 2 OR $K IS NULL)", true},
    {"SELECT $R FROM given JOIN $F ON $A = v WHERE $W", true},
    {"SELECT $R FROM $F, given WHERE $A IS v AND $W", true},
    {"SELECT $R FROM $F, given WHERE v IS $A AND $W", false},
    {"SELECT $R FROM given CROSS JOIN $F ON v = $A WHERE $W", false},
    {"SELECT $R FROM given CROSS JOIN $F WHERE $W AND $A = v", true},
    {"SELECT $R FROM given LEFT JOIN $F ON $W AND $A = v", true},
    {"SELECT $R FROM (SELECT v AS $A FROM given) JOIN $F USING ($A) WHERE $W", false},
    {"SELECT $R FROM (SELECT *, $A AS chosen FROM $F WHERE $W) AS f WHERE chosen IN ($1, $2)",
     true},
    {"SELECT $R FROM given, $F WHERE $W AND $A = v AND "
     "EXISTS (SELECT 1 FROM $F2 WHERE $W AND $A = v AND $K IS f.$K)",
     true},
    {"SELECT $R FROM $F WHERE ($W AND $A = $1 AND $K > -1) OR ($W AND $A = $2 AND $K > -2)", false},
    {"SELECT $R FROM $F WHERE $W AND ($A = $1 AND $K > -1 OR $A = $2 AND $K > -2 OR $A = $1 AND $K "
     "> 1)",
     false},
    {"SELECT $R FROM $F WHERE $W AND ($A IS $1 OR $A IS $2)", false},
    {"SELECT $R FROM $F WHERE $W AND ($A, 1) IN (VALUES ($1, 1), ($2, 1))", false, true},
    {"SELECT $R FROM $F WHERE $W AND $A BETWEEN min($1, $2) AND max($1, $2)", false},
    {"SELECT $R FROM $F WHERE $W AND $A <> 'other'", false},
    {"SELECT $R FROM given, $F WHERE $W AND $A LIKE v", false},
    {"SELECT $R FROM $F WHERE $W AND +$A IN ($1, $2)", false, true},
    {"SELECT $R FROM $F WHERE $W AND $A NOT IN ('other', 'another', 'a third')", false, true},
    {"SELECT $R FROM $F CROSS JOIN given WHERE $W AND $A = v", false, true},
    {"SELECT $R FROM given LEFT JOIN $F ON $W WHERE $A = v", false, true},
    {"SELECT $R FROM (SELECT *, $A AS chosen FROM $F WHERE $W LIMIT 99) AS f WHERE chosen IN ($1, "
     "$2)",
     false, true},
    {"SELECT $R FROM $F RIGHT JOIN given ON $W AND $A = v", false, true, has_full_join},
    {"SELECT $R FROM given RIGHT JOIN $F ON 1 WHERE $W AND $A = v", false, true, has_full_join},
    {"SELECT $R FROM given FULL JOIN $F ON 1 WHERE $W AND $A = v", false, true, has_full_join},
});

std::string replace(std::string text,
                    const std::vector<std::pair<std::string, std::string>>& parts) {
  for (const auto& [mark, part] : parts) {
    for (std::size_t at = 0; (at = text.find(mark)) != std::string::npos;) {
      text.replace(at, mark.size(), part);
    }
  }
  return text;
}

std::string call(const Function& function, const Strings& values) {
  std::string list;
  for (const std::string& value : values) list += (list.empty() ? "" : ", ") + value;
  return function.name + "(" + list + ")";
}

Rows sorted_rows(Database& db, const std::string& sql) {
  return db.rows("SELECT * FROM (" + sql + ") ORDER BY 1, 2");
}

void check_random_call(Database& db, Random& random, const Function& function, const Form& form) {
  const int count = static_cast<int>(function.arguments.size());
  const auto varied = static_cast<std::size_t>(random.below(count));
  const auto by_position = static_cast<std::size_t>(random.below(count + 1));
  const Argument& argument = function.arguments[varied];
  if (sqlite3_libversion_number() < form.oldest_sqlite) return;
  if (form.is_hidden && argument.name == "event") return;

  Strings values;
  Strings positional;
  std::string named = "1";
  for (const Argument& each : function.arguments) {
    const std::size_t index = values.size();
    const bool is_given = index != varied && (index < function.required || random.one_in(2));
    values.push_back(is_given ? each.values[random.bits() % 2] : "NULL");
    const bool is_named = is_given && (index >= by_position || random.one_in(5));
    if (index < by_position) positional.push_back(is_named ? "NULL" : values.back());
    if (is_named) named += " AND " + each.name + " = " + values.back();
  }
  const std::string results = "f." + function.key + ", f." + function.figure;
  Strings plain;
  for (const std::string& value : argument.values) {
    values[varied] = value;
    plain.push_back(fill("SELECT $ FROM $ AS f", {results, call(function, values)}));
  }
  db.execute(fill("DROP TABLE IF EXISTS given; CREATE TABLE given AS SELECT $ AS v UNION SELECT $",
                  argument.values));
  if (random.one_in(2)) db.execute("CREATE INDEX by_value ON given(v)");
  const std::string sql = replace(form.sql, {{"$R", results},
                                             {"$F2", call(function, positional)},
                                             {"$F", call(function, positional) + " AS f"},
                                             {"$W", named},
                                             {"$A", argument.name},
                                             {"$K", function.key},
                                             {"$1", argument.values[0]},
                                             {"$2", argument.values[1]}});
  CAPTURE(sql);
  const std::string error = db.error(sql);
  CAPTURE(error);
  if (error == "no error") {
    CHECK(sorted_rows(db, sql) == sorted_rows(db, plain[0] + " UNION ALL " + plain[1]));
    return;
  }
  CHECK_FALSE(form.must_work);
  CHECK(std::ranges::any_of(function.arguments, [&](const auto& each) {
    return error.find("the argument " + each.name) != std::string::npos ||
           error.find(": " + each.name + " cannot be skipped") != std::string::npos ||
           error.find(": " + each.name + " is missing") != std::string::npos;
  }));
}

}  // namespace

TEST_SUITE_BEGIN("calls");

TEST_CASE("generated forms of a call agree with positional calls") {
  MESSAGE("SQLite ", std::string(sqlite3_libversion()));
  Database db;
  create_tables(db);
  Random random(12);
  for (const Function& function : functions()) {
    for (const Form& form : forms) {
      for (int i = 0; i < 40; ++i) check_random_call(db, random, function, form);
    }
  }
}

TEST_CASE("each branch of an OR is a call, and a row in two of them comes once") {
  Database db;
  create_tables(db);
  CHECK(db.rows("SELECT target, count(*) FROM screen WHERE (source = 't' AND target = 'y') OR "
                "(source = 't' AND target = 'z') GROUP BY 1") == Rows{{"y", 4}, {"z", 4}});
  CHECK(db.rows("SELECT method, count(*) FROM corr_matrix('t') WHERE (method = 'spearman' AND a = "
                "'x') OR (method = 'kendall' AND a = 'x') OR (method = 'kendall' AND b = 'x') "
                "GROUP BY 1") == Rows{{"kendall", 9}, {"spearman", 5}});
  CHECK(db.column("SELECT event FROM screen('t', 'y') WHERE (event = 0 AND rank = 1) OR "
                  "(event = 1 AND rank = 2) ORDER BY 1") == Row{0, 1});
}

TEST_CASE("an argument can be read if it was given, and the event always") {
  Database db;
  create_tables(db);
  CHECK(db.row("SELECT DISTINCT event, bins FROM screen('t', 'y', NULL, 4)") == Row{1, 4});
  CHECK(db.column("SELECT event FROM screen('t', 'y') WHERE rank = 1 OR rank > 3") == Row{1, 1});
  CHECK(db.column("SELECT DISTINCT event FROM json_each('[0, 1]') JOIN screen('t', 'y', NULL, 4) "
                  "ON event = value") == Row{0, 1});
  CHECK(db.value("SELECT max(levels) FROM screen('t', 'y') WHERE bins IS NULL") == Value(10));
  CHECK(db.value("SELECT max(b.levels) FROM screen('t', 'y', NULL, 3) JOIN screen('t', 'z') AS b "
                 "USING (bins, name)") == Value(3));
  CHECK(db.column("SELECT max(levels) FROM json_each('[3, 4]') JOIN screen('t', 'y') ON value = "
                  "bins GROUP BY bins") == Row{3, 4});
  CHECK(db.error("SELECT 1 FROM json_each('[0]') JOIN screen('t', 'y', ?, 4) ON value = event",
                 {Value()}) == containing("write the join as event = column"));
  CHECK(db.error("SELECT bins FROM screen('t', 'y')") == containing("the argument bins"));
  CHECK(db.error("SELECT 1 FROM t LEFT JOIN screen('t', 'y') ON levels = 3 WHERE bins = 3") ==
        containing("the argument bins"));
  CHECK(
      db.error("SELECT (SELECT r FROM corr_matrix('t', method)) FROM (SELECT 'kendall' method)") ==
      containing("the argument method"));
}

TEST_CASE("an outer join keeps the rows of a call that match nothing") {
  if (sqlite3_libversion_number() < has_full_join) return;
  Database db;
  create_tables(db);
  CHECK(db.rows("SELECT name, levels FROM (SELECT 'x' AS name UNION SELECT 'w') FULL JOIN "
                "screen('t', 'y', NULL, 3) USING (name) ORDER BY 1") ==
        Rows{{"2020", 3}, {"2021", 3}, {"w", Value()}, {"x", 3}, {"z", 2}});
}

TEST_CASE("many conditions do not lose a call's rows") {
  Database db;
  create_tables(db);
  std::string conditions = "1";
  for (int i = 1; i <= 70; ++i) {
    conditions += " AND n > " + std::to_string(i);
    CHECK(db.value("SELECT count(*) FROM screen('t', 'y', '1', 3) WHERE " + conditions) ==
          Value(4));
    const std::string skipping =
        "SELECT count(*) FROM screen('t', 'y', NULL, 3) WHERE " + conditions;
    if (db.error(skipping) == "no error") {
      CHECK(db.value(skipping) == Value(4));
    } else {
      CHECK(db.error(skipping) == containing("event cannot be skipped"));
    }
  }
}

TEST_CASE("a statement does not inherit the results of another") {
  Database db;
  create_tables(db);
  const auto start = [&](const char* sql) {
    sqlite3_stmt* statement = nullptr;
    sqlite3_prepare_v2(db.handle(), sql, -1, &statement, nullptr);
    REQUIRE(sqlite3_step(statement) == SQLITE_ROW);
    return std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>(statement, sqlite3_finalize);
  };
  auto earlier = start("SELECT n FROM woe_table('t', 'y', 'x', 1, 2)");
  db.execute(
      "DELETE FROM t WHERE x > 100; CREATE TABLE flags(flag); INSERT INTO flags VALUES (0), (1)");
  // Its first row opens the function's cursor, but makes no call.
  const auto later = start(
      "SELECT n FROM flags LEFT JOIN woe_table('t', 'y', 'x', 1) ON bins IN (SELECT 2 WHERE flag)");
  earlier.reset();
  REQUIRE(sqlite3_step(later.get()) == SQLITE_ROW);
  CHECK(sqlite3_column_int(later.get(), 0) == 50);
}

TEST_SUITE_END();

}  // namespace testing
