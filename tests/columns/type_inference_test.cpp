// What the table functions make of columns as files really write them.
#include "support/database.hpp"

namespace testing {
namespace {

// Makes t(y, x) of the values in turn, and a column of this SQL beside them.
void create(Database& db, const Row& values, const std::string& other = "0") {
  Rows rows;
  for (int i = 0; i < 600; ++i) {
    rows.push_back({i % 7 == 0 ? 1 : 0, values[static_cast<std::size_t>(i) % values.size()]});
  }
  db.create("t", "y, x, other AS (" + other + ")", rows);
}

Row described(Database& db, const std::string& figures, const std::string& filter = "1") {
  return db.row(
      fill("SELECT $ FROM describe_columns('t') WHERE name = 'x' AND $", {figures, filter}));
}

Row cuts(Database& db, const std::string& filter = "1") {
  return db.column(
      "SELECT high FROM woe_table('t', 'y', 'x') WHERE NOT is_missing AND high < 9e999 AND " +
      filter);
}

}  // namespace

TEST_CASE("formatted numbers read alike in columns and in to_number()") {
  struct Case {
    Row cells;
    const char* mark;
    double least;
    double greatest;
    Value format;
  };
  Database db;
  for (const Case& each : std::vector<Case>{
           {{"8.90%", "-0.5 %", "0", "NA"}, ".", -0.5, 8.9, "percent"},
           {{"8,9%", "12%"}, ",", 8.9, 12, "percent, decimal comma"},
           {{"$1,200.50", "-$3", "$-2", " $ -   ", "7"},
            ".",
            -3,
            1200.5,
            "currency $, thousands separators"},
           {{"1.200,50 €", "-3\u00a0€"},
            ",",
            -3,
            1200.5,
            "currency €, decimal comma, thousands separators"},
           {{"1\u202f234\u202f567,5", "−1,5E-01"},
            ",",
            -0.15,
            1234567.5,
            "decimal comma, thousands separators"},
           {{"(1,200)", "1,234,567", "#DIV/0!"},
            ".",
            -1200,
            1234567,
            "thousands separators, negatives in brackets"},
           {{"₹12,34,567", "₹5"}, ".", 5, 1234567, "currency ₹, thousands separators"},
           {{"1'234.5", "2"}, ".", 2, 1234.5, "thousands separators"},
           {{"1.234", " 2.50 ", "?", ".", "\\N", "<na>"}, ".", 1.234, 2.5, Null()},
       }) {
    CAPTURE(each.cells);
    create(db, each.cells);
    CHECK(described(db, "kind, min, max, format") ==
          Row{"number", each.least, each.greatest, each.format});
    CHECK(db.row("SELECT min(to_number(x, ?1)) * 1.0, max(to_number(x, ?1)) * 1.0 FROM t",
                 {each.mark}) == Row{each.least, each.greatest});
    const Value r = db.value("SELECT pearson(y, to_number(x, ?)) FROM t", {each.mark});
    CHECK(db.value("SELECT pearson FROM screen('t', 'y') WHERE name = 'x'") == r);
    CHECK(db.value("SELECT value FROM stat_by('t', 'other', 'pearson', 'y', 'x')") == r);
    CHECK(std::abs(db.number("SELECT r FROM corr_matrix('t') WHERE a = 'x' AND b = 'y'") -
                   r.number()) < 1e-12);
  }
  for (const char* bad :
       {"1,23", "12,34.5", "1234,567", "$5%", "(-5)", "(5", "--5", "0,123", "5 5", "%", "-"}) {
    CHECK(db.error("SELECT to_number(?, '.')", {bad}) == containing(bad));
  }
  CHECK(db.error("SELECT to_number('1.5', ',')") == containing("decimal comma"));
  CHECK(db.error("SELECT to_number(1, ';')") == containing("not a decimal mark"));
  CHECK(db.error("SELECT pearson('8.90%', 1)") ==
        "pearson(): argument 1 is '8.90%', not a number; read it with to_number(x, '.'), or skip "
        "it with nullif()");
  CHECK(db.error("SELECT pearson('1,5', 1)") == containing("to_number(x, ',')"));
}

TEST_CASE(
    "a decimal mark in doubt is settled by other columns or the argument, and never guessed") {
  Database db;
  const Row commas{"1,234", "5,678", "999"};
  create(db, commas);
  CHECK(described(db, "kind") == Row{"mixed"});
  CHECK(described(db, "note")[0] == containing("argument decimal"));
  CHECK(db.error("SELECT * FROM ols('t', 'y')") == containing("argument decimal"));
  CHECK(cuts(db, "decimal = '.'") == Row{999.0, 1234.0});
  CHECK(cuts(db, "decimal = ','") == Row{1.234, 5.678});
  CHECK(db.error("SELECT * FROM pca('t') WHERE decimal = 'comma'") ==
        containing("decimal is 'comma'"));
  // woe_table() does not use the other column, and must still agree with those that do.
  create(db, commas, "'0.5'");
  CHECK(cuts(db) == Row{999.0, 1234.0});
  CHECK(described(db, "max") == Row{5678.0});
  create(db, {"1.234", "5.678", "999"}, "'0,5'");
  CHECK(cuts(db) == Row{999.0, 1234.0});
  CHECK(described(db, "max") == Row{5678.0});
  // The others disagree, unless one of them has separators too.
  db.execute("ALTER TABLE t ADD rate DEFAULT '8.9%'");
  CHECK(described(db, "kind") == Row{"mixed"});
  db.execute("ALTER TABLE t ADD income DEFAULT '6.541,67'");
  CHECK(cuts(db) == Row{999.0, 1234.0});
  create(db, {"€1.234", "€5.678"});
  CHECK(described(db, "kind") == Row{"mixed"});
}

TEST_CASE("every function gives a column the same kind, wherever its telling cell stands") {
  struct Case {
    const char* usual;
    const char* odd;
    const char* kind;
  };
  Database db;
  for (const Case& each : std::vector<Case>{{"i % 5", "'l'", "mixed"},
                                            {"i || '.5%'", "'1O%'", "mixed"},
                                            {"(i % 3) || '%'", "0.02", "mixed"},
                                            {"'$' || i", "'€5'", "mixed"},
                                            {"i || '.5'", "'3,5'", "mixed"},
                                            {"i % 5", "'5+'", "label"},
                                            {"iif(i % 4, i % 4, 'other')", "1", "label"},
                                            {"iif(i % 2, 'yes', 'no')", "'maybe'", "label"},
                                            {"NULL", "'late'", "label"},
                                            {"'' || i", "'1,5'", "number"},
                                            {"'1,' || (100 + i % 900)", "'1,000.5'", "number"},
                                            {"'01/02/' || (1000 + i)", "'13/02/2020'", "date"},
                                            {"'01/02/' || (1000 + i)", "'02/13/2020'", "date"}}) {
    for (const int place : {1, 200, 3000}) {
      CAPTURE(std::string(each.odd));
      CAPTURE(place);
      db.generate(
          "t", 3000,
          fill("i % 7 AS y, iif(i = $, $, $) AS x", {std::to_string(place), each.odd, each.usual}));
      const std::string kind = each.kind;
      CHECK(described(db, "kind") == Row{kind});
      CHECK(db.value("SELECT kind FROM screen('t', 'y')") == Value(kind));
      for (const std::string call :
           {"corr_matrix('t') WHERE a = b", "corr_matrix('t', 'spearman') WHERE a = b", "vif('t')",
            "ols('t', 'y')"}) {
        const std::string query = "SELECT count(*), min(n) FROM " + call;
        if (kind == "mixed") {
          CHECK(db.error(query) == containing(each.odd));
        } else {
          // vif has a row for a label that it uses, and ols one for each level but the reference.
          const double level_count = db.number("SELECT count(DISTINCT x) FROM t");
          const bool is_expanded =
              kind == "label" && level_count > 1 && !call.starts_with("corr_matrix");
          const auto expected_count =
              static_cast<int>(is_expanded && call.starts_with("ols") ? level_count
                               : is_expanded || kind == "number"      ? 2
                                                                      : 1);
          CHECK(db.row(query) == Row{expected_count, 3000});
        }
      }
    }
  }
}

TEST_CASE("missing_values ignores spaces, goes by column, and spares the target") {
  Database db;
  db.generate("t", 2000, "iif(i % 5, 'a', ' ?') x, i % 3 y, iif(i % 4, i || '%', '-999') z");
  const auto screened = [&](const std::string& values, const std::string& name) {
    return db.row("SELECT n, missing FROM screen('t', 'y') WHERE missing_values = ? AND name = ?",
                  {values, name});
  };
  CHECK(screened(R"(["?"])", "x") == Row{2000, 400});
  CHECK(screened("[0]", "x") == Row{2000, 0});
  CHECK(screened(R"({"y": [0]})", "x") == Row{1334, 0});
  CHECK(screened(R"({"Z": [-999, 7], "x": "a"})", "z") == Row{2000, 501});
  CHECK(db.value("SELECT note FROM screen('t', 'y') WHERE missing_values = '[0]' AND name = 'x'") ==
        containing("does not apply to the target"));
  CHECK(db.value("SELECT note FROM ols('t', 'y') WHERE missing_values = '[0, -999]' LIMIT 1") ==
        containing("does not apply to the target"));
  CHECK(db.error(R"(SELECT * FROM screen('t', 'y') WHERE missing_values = '{"w": [0]}')") ==
        containing("no column 'w'"));
  CHECK(db.error(R"(SELECT * FROM screen('t', 'y') WHERE missing_values = '{"x": {}}')") ==
        containing("for 'x'"));
}

TEST_CASE("among labels, the event '01' is not '1'") {
  Database db;
  db.generate("t", 2000, "i % 3 = 0 y, iif(i % 3 = 0, '01', iif(i % 3 = 1, '1', '2')) c");
  const std::string events =
      R"(SELECT sum(events) FROM woe_table('t', 'c', 'y', ?) WHERE labels = '["c"]')";
  CHECK(db.value(events, {"01"}) == Value(666));
  CHECK(db.value(events, {1}) == Value(667));
}

TEST_CASE("yes/no columns are 0 and 1 in fits") {
  Database db;
  for (const std::string words :
       {"'True', 'False'", "'yes', iif(i % 2, 'NO', ' no')", "'Y', 'N'"}) {
    db.generate(
        "t", 2000,
        fill("i % 7 x, iif(i = 1500, 'NA', iif(i % 7 > 3, $)) b, i % 7 + 10 * (i % 7 > 3) y",
             {words}));
    CHECK(db.rows("SELECT estimate, n FROM ols('t', 'y')") ==
          Rows{{0.0, 1999}, {1.0, 1999}, {10.0, 1999}});
    CHECK(db.row("SELECT kind, missing FROM screen('t', 'y') WHERE name = 'b'") == Row{"label", 1});
  }
  db.generate("t", 2000, "i x, iif(i = 1999, 'yes', 'no') rare, iif(i % 2, 'F', NULL) sex");
  CHECK(db.column("SELECT name FROM vif('t')") == Row{"x", "rare"});
}

TEST_CASE("dates are ordered, and written as dates") {
  Database db;
  for (const std::string pattern : {"%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%Y/%m/%d"}) {
    CAPTURE(pattern);
    db.generate("t", 2000,
                fill("strftime('$', '2020-01-01', '+' || (i / 4) || ' days') x, i % iif(i > 1000, "
                     "7, 53) = 0 y",
                     {pattern}));
    CHECK(described(db, "kind, distinct_values, min, max") ==
          Row{"date", 501, "2020-01-01", "2021-05-15"});
    CHECK(db.number("SELECT strength FROM screen('t', 'y')") > 0.7);
    CHECK(
        db.row(
            R"(SELECT label, n, high = julianday('2020-01-31') FROM woe_table('t', 'y', 'x') WHERE cuts = '["2020-01-31"]' AND bin = 1)") ==
        Row{"(-inf, 2020-01-31]", 123, 1});
    CHECK(db.value("SELECT reason FROM select_features('t', 'y')") == containing("It is a date"));
    CHECK(db.value(R"(SELECT keep FROM select_features('t', 'y') WHERE columns = '["x"]')") ==
          Value(1));
    CHECK(db.value("SELECT note FROM ols('t', 'y')") == Value("left out as dates: 'x'"));
    CHECK(db.value(R"(SELECT count(estimate) FROM ols('t', 'y', '["x"]'))") == Value(2));
  }
  for (const auto& [cell, moment] : std::vector<std::pair<std::string, std::string>>{
           {"2024-02-29T23:30:00-01:00", "2024-03-01 00:30:00"},
           {"2024-02-29 08:05:09.25Z", "2024-02-29 08:05:09.250"},
           {"2/29/24 12:05 AM", "2024-02-29 00:05:00"},
           {"29-Feb-2024", "2024-02-29"},
           {"February 29, 2024", "2024-02-29"},
           {"Dec-2011", "2011-12-01"},
           {"1899-12", "1899-12-01"}}) {
    create(db, {cell, ""});
    CHECK(described(db, "kind, min") == Row{"date", moment});
  }
  create(db, {"01/02/2024", "03/04/2024"});
  CHECK(described(db, "kind") == Row{"mixed"});
  CHECK(described(db, "note")[0] == containing("'01/02/2024', which is ambiguous"));
  create(db, {"2023-02-28", "2023-03-01", "2023-02-29"});
  CHECK(described(db, "note")[0] == containing("'2023-02-29' is not one"));
  for (const char* label : {"1.2.10", "735-739", "10.0.0.1", "2019-20", "may"}) {
    create(db, {label, ""});
    CHECK(described(db, "kind") == Row{"label"});
  }
}

TEST_CASE("describe_columns points at a badly imported file") {
  Database db;
  for (const std::string columns : {"'1;' || i AS [a;b]", "i AS title, i AS [?_2], i AS [?_3]"}) {
    db.generate("t", 9, columns);
    CHECK(db.value("SELECT group_concat(note) FROM describe_columns('t')") ==
          containing("check the separator"));
  }
}

// Each read of the view has other rows, and these columns all need more than one.
TEST_CASE("all figures come from one set of rows") {
  Database db;
  db.generate("t", 4000,
              "i AS a, 1e200 * (i % 13) AS huge, 1e9 / i / i AS falling, iif(i > 3000, '1,5', '' "
              "|| i) AS late");
  int reads = 0;
  const auto count = [](sqlite3_context* context, int /*argc*/, sqlite3_value** argv) {
    int& so_far = *static_cast<int*>(sqlite3_user_data(context));
    sqlite3_result_int(context, so_far += sqlite3_value_int(argv[0]));
  };
  sqlite3_create_function(db.handle(), "reads", 1, SQLITE_UTF8, &reads, count, nullptr, nullptr);
  db.execute(
      "CREATE TEMP VIEW shrinking AS SELECT * FROM t WHERE a % 50 >= reads(a = 1);"
      "CREATE TEMP VIEW fickle AS SELECT a, iif(reads(a = 1) % 2, iif(a > 3000, 'x' || a, NULL), "
      "a) AS b, "
      "iif(reads(0) % 2, a || ',5', a || '.5') AS c FROM t");
  const Row sizes = db.column("SELECT DISTINCT n FROM corr_matrix('shrinking')");
  CHECK(reads > 2);
  CHECK(sizes == Row{4000 - 80 * reads});
  reads = 0;
  CHECK(db.error("SELECT * FROM corr_matrix('fickle')") == containing("changes between reads"));
}

}  // namespace testing
