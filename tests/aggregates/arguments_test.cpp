// Which values are used, skipped and refused.
#include <array>
#include <cstdio>
#include <cstdlib>

#include "support/functions.hpp"

namespace testing {

TEST_CASE("to_number reads text that is wholly a decimal number") {
  Database db;
  using Limits = std::numeric_limits<std::int64_t>;
  const std::vector<std::pair<std::string, Value>> cases{
      {"12", 12},
      {"+12", 12},
      {" \t-7\r", -7},
      {"007", 7},
      {"1.5", 1.5},
      {".5", 0.5},
      {"5.", 5.0},
      {"1E3", 1000.0},
      {"+1.25e-2", 0.0125},
      {"1.23456789e+5", 123456.789},
      {"1e-999", 0.0},
      {"0e999999999999999999999", 0.0},
      {"4.9e-324", 4.9e-324},
      {"0.000000000000000000000000001", 1e-27},
      {"9223372036854775807", Limits::max()},
      {"-9223372036854775808", Limits::min()},
      {"9223372036854775808", 0x1p63},
      {"0000000000000000000000012", 12},
      {"9007199254740993.00", std::int64_t{9007199254740993}},
      {"9.007199254740993e15", std::int64_t{9007199254740993}},
      {"9007199254740993.5", 9007199254740994.0},
      {"18446744073709551617", 0x1p64},
  };
  for (const auto& entry : cases) {
    CAPTURE(entry.first);
    CHECK(db.value("SELECT to_number(?)", {entry.first}) == entry.second);
  }
  for (const char* missing : {"", "  ", "NA", "na", " N/A ", "#n/a", "<NA>", "\\N", "?", ".",
                              "#DIV/0!", "#NAME?", "NaN", "null", "NONE"}) {
    CHECK(db.value("SELECT to_number(?)", {missing}) == Value());
  }
  for (const std::string bad :
       {"1,5", "8.90%", "12abc", "1e", "e5", "..", "-", "+-1", "1 2", "0x10", "inf", "Infinity",
        "1.2.3", "1_000", "$5", "1.2345678:", "0.1234/678", "1e5.0"}) {
    CHECK(db.error("SELECT to_number(?)", {bad}) ==
          containing("to_number(): argument 1 is '" + bad + "', not a number"));
  }
  CHECK(db.error("SELECT to_number('1e999')") == containing("beyond the largest REAL"));
  CHECK(db.error("SELECT to_number(-9e999)") == containing("is -infinity, not a finite number"));
  CHECK(db.error("SELECT to_number(x'31')") == containing("is a BLOB"));
  CHECK(db.error("SELECT to_number('1' || char(0) || '2')") == containing("is '1\\02', not"));
}

TEST_CASE("decimals are rounded as the C library rounds them") {
  Database db;
  Random random(5);
  for (int trial = 0; trial < 20'000; ++trial) {
    std::array<char, 128> text{};
    const double value = random.bell() * std::pow(10.0, random.below(24) - 12);
    std::snprintf(text.data(), text.size(), random.one_in(2) ? "%.*f" : "%.*e",
                  1 + random.below(20), value);
    CAPTURE(std::string(text.data()));
    REQUIRE(db.number("SELECT to_number(?)", {text.data()}) == std::strtod(text.data(), nullptr));
  }
}

TEST_CASE("an error names the function, the argument and the value") {
  Database db;
  db.create_xy({1, Null()}, {2, "8.90%"});
  CHECK(
      db.error("SELECT pearson(x, y) FROM t") ==
      "pearson(): argument 2 is '8.90%', not a number; read it with to_number(x, '.'), or skip it "
      "with nullif()");
  CHECK(db.error("SELECT spearman_json(y, x) OVER () FROM t") ==
        containing("spearman_json(): argument 1 is"));
  CHECK(db.error("SELECT r2(1, ?)", {std::string(100'000, 'z')}).size() < 200);
  CHECK(db.error("SELECT anova_f('Adelie', '3750')") == containing("the arguments are swapped"));
  CHECK(db.error("SELECT anova_f('8.90%', 'Adelie')").find("swapped") == std::string::npos);
}

TEST_CASE("labels are equal as in GROUP BY") {
  Database db;
  const Row labels{1,
                   1.0,
                   "1",
                   Blob{'1'},
                   0,
                   -0.0,
                   "NA",
                   "na",
                   "a",
                   "a ",
                   Blob{},
                   1.5,
                   1e300,
                   std::numeric_limits<double>::infinity(),
                   std::int64_t{9007199254740993},
                   0x1p53,
                   std::string("a\0", 2),
                   std::string(40, 'x') + "a",
                   std::string(40, 'x') + "b",
                   std::string(40, 'x') + "a"};
  db.create_xy(labels, labels);
  db.execute(
      "WITH RECURSIVE s(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM s WHERE n < 20) "
      "INSERT INTO t SELECT substr('....................', 1, a.n) || '!' || "
      "substr('....................', 1, b.n), 0 "
      "FROM s AS a, s AS b");
  const std::string report = "SELECT chi2_independence_json(x, y) FROM t";
  CHECK(db.field(report, "rows") == db.value("SELECT count(DISTINCT x) FROM t"));
  db.execute("INSERT INTO t VALUES (NULL, 1), ('', 1), (1, '  ')");
  CHECK(db.field(report, "skipped") == Value(3));
}

TEST_CASE("one value can be a label and a number in the same query") {
  Database db;
  db.create_xy({"1", "1.0", "2", "2.0"}, {1, 2, 3, 5});
  CHECK(
      db.row("SELECT pearson(x, y) > 0, anova_f_json(x, x) ->> 'groups', typeof(max(x)) FROM t") ==
      Row{1, 4, "text"});
}

TEST_CASE("count is a whole number, and the total is at most 2^53") {
  Database db;
  Random random(6);
  create_columns(db, random, 20, 0, 2);
  for (const Function& function : all_functions()) {
    if (function.is_variadic) continue;
    CAPTURE(function.name);
    const auto with_count = [&](const std::string& count) {
      return "SELECT " + function.call(", " + count) + " FROM t";
    };
    for (const std::string bad : {"NULL", "-1", "1.5", "'NA'", "''", "'two'"}) {
      CHECK(db.error(with_count(bad)) == containing("is " + bad + ", not a count"));
    }
    CHECK(db.value(with_count("' 2 '")) == db.value(with_count("2.0")));
    CHECK(db.error(with_count("1 << 52")) == containing("limit of 2^53"));
    CHECK(db.error(with_count("1e300")) == containing("limit of 2^53"));
  }
  db.create_xy({1, 2, 3, 4}, {1, 3, 2, 4});
  CHECK(db.row("SELECT regr_count(x, y, 1 << 51), pearson(x, y, 1 << 51), spearman(x, y, 1 << 51) "
               "FROM t") == Row{std::int64_t{1} << 53, 0.8, 0.8});
}

TEST_CASE("reports nest as JSON, and functions work in views of an untrusted schema") {
  Database db;
  db.create_xy({1, 2, 3}, {2, 4, 6});
  CHECK(db.value("SELECT json_object('p', pearson_json(x, y)) ->> '$.p.r' FROM t") == Value(1.0));
  db.execute(
      "CREATE VIEW v AS SELECT pearson(to_number(x), y) FROM t; PRAGMA trusted_schema = OFF");
  CHECK(db.value("SELECT * FROM v") == Value(1.0));
  CHECK(db.value("SELECT covary_version() GLOB '[0-9]*.[0-9]*.[0-9]*'") == Value(1));
}

}  // namespace testing
