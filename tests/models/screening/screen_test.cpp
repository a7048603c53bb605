// screen() and woe_table().
#include <limits>

#include "support/random.hpp"

namespace testing {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

// Screens the one predictor `expression`, of i = 1..100, against a flag.
Row screen_one(Database& db, const std::string& expression, const std::string& figures,
               const std::string& where = "1") {
  db.generate("t", 100, "i % 3 = 0 AS y, " + expression + " AS x");
  return db.row(fill("SELECT $ FROM screen('t', 'y') WHERE $", {figures, where}));
}

Row cuts_of(Database& db, const Row& values, int bins) {
  Row flags;
  for (std::size_t i = 0; i < values.size(); ++i) flags.emplace_back(i == 0 ? 1 : 0);
  db.create_xy(values, flags);
  return db.column("SELECT high FROM woe_table('t', 'y', 'x') WHERE bins = ?", {bins});
}

}  // namespace

TEST_CASE("kinds come from the values") {
  Database db;
  struct Case {
    const char* expression;
    const char* kind;
    int missing;
    const char* note;
  };
  for (const Case& each : std::vector<Case>{
           {"iif(i % 10, '' || (i / 2.0), 'NA')", "number", 10, ""},
           {"iif(i % 2, ' 1', 1.0) + i % 3", "number", 0, ""},
           {R"('["none", "NA", "rent", ""]' ->> (i % 4))", "label", 25, ""},
           {"iif(i % 2, 'yes', NULL)", "label", 50, ""},
           {"iif(i = 7, '3+', '' || (i % 20))", "label", 0, "'3+' is not one"},
           {"iif(i = 7, '1O', '' || (i % 21))", "mixed", 0, "'1O', not a number"},
           {"iif(i = 99, '1O', '' || i)", "mixed", 0, "'1O', not a number"},
           {"iif(i = 7, 9e999, i)", "number", 0, ""},
           {"(i % 30) || '.5%'", "number", 0, ""},
           {"'€ ' || (1 + i % 30) || ',000'", "number", 0, ""},
           {"(i % 30) || '-' || (i % 30)", "label", 0, ""},
           {"iif(i = 9, 'Rent ', iif(i % 2, 'rent', 'own'))", "label", 0,
            "'rent' and 'Rent ' count as two"},
           {"'R$ ' || (i % 30)", "number", 0, ""},
           {"'id' || (i % 51)", "identifier", 0, "'id1'"},
           {"'same'", "constant", 0, "every value is 'same'"},
           {"iif(i % 2, '7', 7.0)", "constant", 0, "every value is 7"},
           {"iif(i % 2, 'n/a', '')", "empty", 100, "every value is missing"},
           {"i * 7", "number", 0, "possibly an id"},
           {"iif(i < 3, 99999999, i % 50)", "number", 0, "99999999 occurs 2 times"},
           {"iif(i < 4, -99.9, i % 50)", "number", 0, "-99.9 occurs 3 times"},
       }) {
    CAPTURE(std::string(each.expression));
    const Row row = screen_one(db, each.expression, "kind, missing, note, strength IS NULL");
    CHECK(row[0] == Value(each.kind));
    CHECK(row[1] == Value(each.missing));
    if (*each.note == 0) {
      // screen() may add what it finds about the target.
      CHECK(db.value("SELECT note FROM describe_columns('t') WHERE name = 'x'") == Value());
    } else {
      CHECK(row[2] == containing(each.note));
    }
    CHECK(row[3] == Value(row[0] == Value("number") || row[0] == Value("label") ? 0 : 1));
  }
  CHECK(screen_one(db, "i % 2", "note") == Row{Null()});
  CHECK(screen_one(db, "i % 40", "kind, levels, auc", "labels = '[\"X\"]'") ==
        Row{"label", 40, Null()});
  CHECK(screen_one(db, "iif(i < 4, '?', iif(i < 9, '99.0', i))", "kind, missing",
                   R"(missing_values = '["?", 99]')") == Row{"number", 9});
}

TEST_CASE("rows without a target are dropped before kinds are settled") {
  Database db;
  db.generate(
      "t", 200,
      "iif(i > 30, '', i % 2) AS y, iif(i = 200, 'Total', '' || i) AS x, iif(i <= 2, 'few', "
      "'' || iif(i > 30, i, i % 3)) AS z");
  CHECK(db.rows("SELECT name, kind, n, levels FROM screen('t', 'y') ORDER BY name") ==
        Rows{{"x", "number", 30, 10}, {"z", "label", 30, 4}});
}

TEST_CASE("labels keep their spelling, whatever the dropped rows held") {
  Database db;
  db.generate(
      "t", 210,
      R"(iif(i <= 120, NULL, i % 2) AS y, iif(i <= 120, '' || (1000 + i), '["01", "1", "A"]' ->> (i % 3)) AS x)");
  CHECK(db.rows("SELECT label, n FROM woe_table('t', 'y', 'x')") ==
        Rows{{"01", 30}, {"1", 30}, {"A", 30}});
}

TEST_CASE("text among the target's numbers is refused if rare, and noted if common") {
  Database db;
  db.generate("t", 3000, "i % 15 AS x, iif(i = 5, '1O', i % 15) AS y");
  CHECK(db.error("SELECT * FROM screen('t', 'y')") == containing("'1O', not a number"));
  db.generate("t", 3000, "i % 15 AS x, iif(i < 500, 'other', i % 15) AS y");
  CHECK(db.value("SELECT note FROM screen('t', 'y')") ==
        containing("in the target, taken as labels"));
  CHECK(db.value("SELECT reason FROM select_features('t', 'y')") ==
        containing("'other' is not one"));
}

TEST_CASE("bins follow the stated rule") {
  Database db;
  CHECK(cuts_of(db, {1, 2, 3, 4, 5, 6, 7}, 3) == Row{3.0, 5.0, infinity});
  CHECK(cuts_of(db, {1, 1, 1, 1, 1, 2, 9}, 3) == Row{1.0, 2.0, infinity});
  CHECK(cuts_of(db, {1, 1, 1, 1, 1, 2, 3, 4}, 3) == Row{1.0, infinity});
  CHECK(cuts_of(db, {1, 2, 3, 9, 9, 9, 9, 9, 9, 9, Null()}, 3) == Row{3.0, infinity, Null()});
  const std::int64_t large = (std::int64_t{1} << 62) + 1;
  CHECK(cuts_of(db, {large, large + 1, std::to_string(large + 2), 0.5}, 4) ==
        Row{0.5, large, large + 1, infinity});
}

TEST_CASE("the event is given, or is the yes, or is the rarer value") {
  Database db;
  const auto event = [&](const std::string& target, const std::string& more = "") {
    db.generate("t", 12, "i AS x, " + target + " AS y");
    return "SELECT event FROM screen('t', 'y'" + more + ")";
  };
  CHECK(db.value(event("iif(i > 2, '1.0', '0')")) == Value(1));
  CHECK(db.value(event("iif(i > 2, 'YES', 'no')")) == Value("YES"));
  CHECK(db.value(event("iif(i > 2, 'good', 'bad')")) == Value("bad"));
  CHECK(db.value(event("iif(i > 2, 'good', 'bad')", ", 'good'")) == Value("good"));
  CHECK(db.value(event("i % 3", ", '2.0'")) == Value("2.0"));
  CHECK(db.value(event("iif(i % 3, (i % 3) || '.0', 'x')", ", 2")) == Value(2));
  CHECK(db.value(event("i % 3")) == Value());
  CHECK(db.value(event("iif(i > 6, 'a', 'b')")) == Value("b"));
  CHECK(db.error("SELECT * FROM logit('t', 'y')") == containing("'a' (6), 'b' (6), and either"));
  CHECK(db.error(event("iif(i > 2, 'good', 'bad')", ", 'poor'")) ==
        containing("values are 'bad' (2), 'good' (10)"));
  CHECK(db.error(event("'id' || i")) == containing("the target 'y' is of the kind identifier"));
  CHECK(db.error(event("1")) == containing("constant"));
  event("iif(i = 1, 'NA', iif(i > 4, 'a', 'b'))");
  CHECK(db.value("SELECT note FROM screen('t', 'y')") ==
        containing("the target has 3 values: 'NA' (1), 'a' (8), 'b' (3)"));
  CHECK(db.error("SELECT * FROM woe_table('t', 'y', 'x')") == containing("say which is the event"));
  CHECK(db.row(R"(SELECT event, n FROM screen('t', 'y') WHERE missing_values = '{"y": ["NA"]}')") ==
        Row{"b", 11});
}

TEST_CASE("screen's figures are the aggregates', bit for bit") {
  Database db;
  Random random(1);
  for (int style = 0; style < Random::number_styles; ++style) {
    CAPTURE(style);
    Rows rows;
    for (int i = 0; i < 400; ++i) {
      const Value x = random.one_in(9) ? Value() : random.number(style);
      rows.push_back({x, random.one_in(9) ? Value() : random.number(style), random.below(2),
                      "c" + std::to_string(random.below(4))});
    }
    db.create("t", "x, y, flag, class", rows);
    const auto screened = [&](const std::string& figures, const std::string& target,
                              const std::string& name) {
      return db.row(
          fill("SELECT $ FROM screen('t', '$') WHERE name = '$'", {figures, target, name}));
    };
    CHECK(screened("pearson, spearman, auc", "flag", "x") ==
          db.row("SELECT pearson(x, flag), spearman(x, flag), auc(flag, x) FROM t"));
    CHECK(screened("ks", "flag", "x")[0] == db.field("SELECT auc_json(flag, x) FROM t", "ks"));
    CHECK(screened("pearson, spearman, auc", "y", "x") ==
          db.row("SELECT pearson(x, y), spearman(x, y), NULL FROM t"));
    CHECK(screened("statistic, p_value", "y", "class") ==
          db.row("SELECT anova_f(y, class), anova_test(y, class) FROM t"));
    CHECK(screened("strength", "y", "class")[0] ==
          db.field("SELECT anova_f_json(y, class) FROM t", "omega_squared"));
    CHECK(screened("strength", "class", "flag")[0] ==
          db.field("SELECT cramers_v_json(class, flag) FROM t", "cramers_v_corrected"));
    const std::string binned =
        " FROM (SELECT flag, (SELECT bin FROM woe_table('t', 'flag', 'x') WHERE x > low AND x <= "
        "high) AS bin FROM t)";
    CHECK(screened("iv, p_value, cramers_v", "flag", "x") ==
          db.row("SELECT information_value(flag, bin), chi2_independence(flag, coalesce(bin, 0)), "
                 "cramers_v(flag, coalesce(bin, 0))" +
                 binned));
    CHECK(screened("strength", "flag", "x")[0] ==
          db.field("SELECT information_value_json(flag, bin)" + binned, "iv_adjusted"));
  }
}

TEST_CASE("rows come strongest first, with Benjamini-Hochberg q-values") {
  Database db;
  db.generate("t", 300,
              "1 AS flat, i % 7 AS a, i % 11 AS b, i / 100 AS c, i / 45 % 2 AS d, i > 200 OR i % 7 "
              "= 0 AS y");
  CHECK(db.column("SELECT name FROM screen('t', 'y') WHERE rank IN (1, 2, 5)") ==
        Row{"c", "a", "flat"});
  db.execute(
      "CREATE TEMP TABLE s AS SELECT *, 4 * p_value / rank() OVER (ORDER BY p_value) AS step FROM "
      "screen('t', 'y') WHERE p_value NOT NULL");
  for (const Row& row : db.rows(
           "SELECT q_value, (SELECT min(step) FROM s WHERE p_value >= o.p_value) FROM s AS o")) {
    CHECK(row[0] == near(row[1].number()));
  }
  CHECK(
      db.column(
          R"(SELECT name FROM screen('t', 'y') WHERE columns = '["b", "A", "y", "c"]' AND ignored = '["c"]')") ==
      Row{"a", "b"});
}

TEST_CASE("woe_table takes the user's cuts") {
  Database db;
  db.create_xy({"0.1", "0.3", "0.3", "7", "8", ""}, {0, 0, 1, 1, 1, 0});
  const std::string table = " FROM woe_table('t', 'y', 'x') WHERE cuts = '[5, 0.3]'";
  CHECK(db.rows("SELECT bin, label, low, high, is_missing, n, events, non_events" + table) ==
        Rows{{1, "(-inf, 0.3]", -infinity, 0.3, 0, 3, 1, 2},
             {2, "(0.3, 5]", 0.3, 5.0, 0, 0, 0, 0},
             {3, "(5, inf)", 5.0, infinity, 0, 2, 2, 0},
             {4, Null(), Null(), Null(), 1, 1, 0, 1}});
  const Row woe = db.column("SELECT woe" + table);
  CHECK(woe[0] == near(std::log(0.5), 1e-13));
  CHECK(woe[1] == Value(0.0));
  CHECK(woe[2] == near(std::log(5), 1e-13));
  // The columns are declared REAL, so imported text compares with them as a number.
  CHECK(db.value("SELECT bin" + table + " AND '10' > low AND '10' <= high") == Value(3));
  CHECK(db.error(R"(SELECT * FROM woe_table('t', 'y', 'x') WHERE cuts = '["x"]')") ==
        containing("cuts has 'x'"));
}

}  // namespace testing
