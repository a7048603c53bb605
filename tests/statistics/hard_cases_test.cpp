// Small inputs of the kinds that have broken other software. The answers come from rational
// arithmetic or SciPy.
#include <limits>

#include "support/database.hpp"

namespace testing {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

void create_two_by_two(Database& db, int a, int b, int c, int d) {
  db.create("t", "x, y, n", {{0, 0, a}, {0, 1, b}, {1, 0, c}, {1, 1, d}});
}

}  // namespace

TEST_CASE("pearson survives cancellation, overflow, large integers and subnormals") {
  Database db;
  const std::string sql = "SELECT pearson(x, y) FROM t";
  db.create_xy({1e8, 1e8, 1e8 + 2}, {1e8, 1e8, 1e8 + 3});
  CHECK(db.value(sql) == Value(1.0));
  db.create_xy({1e153, -1e153}, {1e153, -1e153});
  CHECK(db.value(sql) == Value(1.0));
  const std::int64_t large = std::int64_t{1} << 62;
  db.create_xy({large + 1, large + 2, large + 4}, {1, 3, 2});
  CHECK(db.value(sql) == near(0.3273268353539886));
  CHECK(db.value("SELECT spearman(x, y) FROM t") == Value(0.5));
  const double tiny = std::numeric_limits<double>::denorm_min();
  db.create_xy({tiny, 2 * tiny, 4 * tiny}, {1, 3, 2});
  CHECK(db.value(sql) == near(0.3273268353539886));
}

TEST_CASE("a constant column gives NULL, with a reason") {
  Database db;
  db.create_xy({.125, .625, .5, .8125, .1875}, Row(5, 0.2));
  CHECK(db.value("SELECT pearson(x, y) FROM t") == Value());
  CHECK(db.field("SELECT pearson_json(x, y) FROM t", "reason") == Value("argument 2 is constant"));
}

TEST_CASE("an outlier or a gap leaves no trace in later frames") {
  Database db;
  db.create_xy({1, 2, 1e12, 1e7, 6, 5, 8, 7}, {2, 1, 3, -1e12, 4, 7, 6, 9});
  CHECK(db.column("SELECT pearson(x, y) OVER (ROWS 2 PRECEDING) FROM t").back() == near(-1.0 / 7));
  db.create_xy({1, 10, 20, 30}, {1, Null(), 20, 30});
  CHECK(db.column("SELECT pearson(x, y) OVER (ROWS 1 PRECEDING) FROM t") ==
        Row{Null(), Null(), Null(), 1.0});
}

TEST_CASE("spearman gives ties their mean rank, and tiny samples an exact p") {
  Database db;
  db.create_xy({1, 1, 1, 2, 3, 7, 4}, {4, 3, 2, 2, 4, 3, 1});
  CHECK(db.value("SELECT spearman(x, y) FROM t") == near(-0.1904848294398648));
  for (const Row& values : {Row{1, 2, 3}, Row{1, 1, 2, 2}}) {
    db.create_xy(values, values);
    CHECK(db.value("SELECT spearman(x, y) FROM t") == Value(1.0));
    CHECK(db.field("SELECT spearman_json(x, y) FROM t", "p_value") == near(1.0 / 3));
    CHECK(db.field("SELECT spearman_json(x, y) FROM t", "method") == Value("exact"));
  }
}

TEST_CASE("r2 is negative for a prediction worse than the mean") {
  Database db;
  db.create_xy({1, 2, 3}, {3, 2, 1});
  CHECK(db.row("SELECT r2(x, y), regr_r2(x, y) FROM t") == Row{-3.0, 1.0});
  db.create_xy({-5.1608, -5.1609, -5.1608, -5.1608, -5.1608, -5.1608},
               {-3.9865, -5.4648, -5.0238, -4.3899, -5.6672, -4.7336});
  CHECK(db.value("SELECT r2(x, y) FROM t") == digits("-302799876.2014"));
}

TEST_CASE("chi-square counts empty cells") {
  Database db;
  db.create_xy({0, 1, 2, 3, 4}, {0, 1, 2, 3, 4});
  const std::string report = "SELECT chi2_independence_json(x, y) FROM t";
  CHECK(db.value("SELECT chi2_statistic(x, y) FROM t") == Value(20.0));
  CHECK(db.value("SELECT chi2_independence(x, y) FROM t") == digits("0.220220646601699"));
  CHECK(db.field(report, "df") == Value(16));
  CHECK(db.field(report, "cramers_v") == Value(1.0));
}

TEST_CASE("Yates' correction is capped, and is not the default") {
  Database db;
  const std::string report = "SELECT chi2_independence_json(x, y, n) FROM t";
  create_two_by_two(db, 1573, 3, 4, 0);
  CHECK(db.field(report, "statistic") == digits("0.00762869806771838"));
  CHECK(db.field(report, "p_value") == digits("0.930399337752"));
  CHECK(db.field(report, "yates_statistic") == Value(0.0));
  CHECK(db.field(report, "yates_p_value") == Value(1.0));
  create_two_by_two(db, 8, 404, 12, 212);
  CHECK(db.value("SELECT chi2_independence(x, y, n) FROM t") == digits("0.0184024652313"));
  CHECK(db.field(report, "yates_p_value") == digits("0.0340412253097"));
  CHECK(db.value("SELECT fisher_exact_test(x, y, n) FROM t") == digits("0.0295589466846"));
}

TEST_CASE("log10_p stays finite where p underflows") {
  Database db;
  const std::string report = "SELECT chi2_independence_json(x, y, n) FROM t";
  create_two_by_two(db, 5000, 0, 0, 5000);
  CHECK(db.field(report, "statistic") == Value(10000.0));
  CHECK(db.field(report, "p_value") == Value(0.0));
  CHECK(db.field(report, "log10_p") == digits("-2173.57051287337"));
}

TEST_CASE("ANOVA with constant groups, a group of one and a missing label") {
  Database db;
  db.create("t", "x, n", {{2, 10}, {1000, 5}, {100, 6}});
  for (const char* order : {"x", "x DESC", "value, x"}) {
    CHECK(db.row(fill("SELECT anova_f(x, x), anova_test(x, x) FROM (SELECT x FROM t, "
                      "json_each('[0,1,2,3,4,5,6,7,8,9]') WHERE value < n ORDER BY $ LIMIT 99)",
                      {order})) == Row{infinity, 0.0});
  }
  CHECK(db.value("SELECT anova_f_json(x, x, n) FROM t") == containing("\"statistic\":9e999"));
  db.create_xy({1, 2, 3, 10}, {"a", "a", "a", "b"});
  CHECK(db.value("SELECT anova_f(x, y) FROM t") == Value(48.0));
  CHECK(db.value("SELECT anova_test(x, y) FROM t") == digits("0.0202041028867"));
  db.create_xy({10, 20, 3000, 40, 50}, {1, 1, Null(), 2, 2});
  CHECK(db.value("SELECT anova_f(x, y) FROM t") == Value(18.0));
  CHECK(db.value("SELECT anova_test(x, y) FROM t") == digits("0.0513167019495"));
  CHECK(db.field("SELECT anova_f_json(x, y) FROM t", "skipped") == Value(1));
}

TEST_CASE("an empty CSV cell is skipped") {
  Database db;
  db.create_xy({"1", "2", "", " 4 "}, {"1", "3", "9", "2"});
  CHECK(db.value("SELECT pearson(x, y) FROM t") == near(0.3273268353539886));
  CHECK(db.field("SELECT pearson_json(x, y) FROM t", "skipped") == Value(1));
}

TEST_CASE("the standard's functions give PostgreSQL's answers on no rows and on one") {
  Database db;
  db.create_xy({3}, {5});
  const std::string sql =
      "SELECT regr_count(y, x), var_pop(x), var_samp(x), stddev_pop(x), stddev_samp(x), "
      "covar_pop(y, x), "
      "covar_samp(y, x), regr_avgx(y, x), regr_sxx(y, x), corr(y, x), regr_slope(y, x), regr_r2(y, "
      "x) FROM t";
  const Null null;
  CHECK(db.row(sql) == Row{1, 0.0, null, 0.0, null, 0.0, null, 3.0, 0.0, null, null, null});
  CHECK(db.row(sql + " WHERE 0") ==
        Row{0, null, null, null, null, null, null, null, null, null, null, null});
}

}  // namespace testing
