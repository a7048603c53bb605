// The edges of the other measures and tests. Their ordinary values are compared with SciPy in
// test_association.py.
#include <cmath>
#include <limits>
#include <numbers>

#include "support/database.hpp"

namespace testing {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

}  // namespace

TEST_CASE("two groups are taken in SQL's order, and a third is an error") {
  Database db;
  db.create_xy({1, 2, 4, 10, 20}, {"b\"\n", "b\"\n", "b\"\n", 7.5, 7.5});
  for (const std::string name : {"t_test", "mann_whitney_test", "ks_test"}) {
    const std::string report = "SELECT " + name + "_json(x, y) FROM t";
    CHECK(db.field(report, "label_1") == Value(7.5));
    CHECK(db.field(report, "label_2") == Value("b\"\n"));
    CHECK(db.field(report, "n_1") == Value(2));
    CHECK(db.error("SELECT " + name + "(x, x) FROM t") ==
          containing(name + "(): argument 2 has a third label, 4, after 1 and 2"));
  }
  CHECK(db.field("SELECT t_test_json(x, y) FROM t", "mean_difference") == near(15 - 7.0 / 3));
  CHECK(db.error("SELECT fisher_exact_test(x, y) FROM t") == containing("chi2_independence"));
  CHECK(db.error("SELECT fisher_exact_test(x > 2, y, 200000001) FROM t") ==
        containing("over the limit of 1000000000; use chi2_independence"));
}

TEST_CASE("a flag is 0 or 1, however it is stored") {
  Database db;
  db.create_xy({"1", 0.0, " 0 ", 1, "NA"}, {1, 2, 3, 2, 9});
  CHECK(db.value("SELECT auc(x, y) FROM t") == Value(0.125));
  for (const std::string bad : {"2", "0.5", "-1", "'yes'"}) {
    CHECK(db.error("SELECT auc(" + bad + ", 1)") ==
          containing("argument 1 is " + bad + ", not 0 or 1"));
  }
  CHECK(db.field("SELECT auc_json(0, y) FROM t", "reason") == Value("there are no events"));
}

TEST_CASE("information value keeps missing labels, and smooths only inside the logarithm") {
  Database db;
  db.create("t", "x, y, n",
            {{1, "a", 3}, {0, "a", 1}, {1, Null(), 1}, {0, "", 1}, {0, Blob{0xab}, 2}});
  const std::string report = "SELECT information_value_json(x, y, n) FROM t";
  CHECK(db.field(report, "iv") == near(0.5 * std::log(3) + 0.5 * std::log(5), 1e-13));
  CHECK(db.field(report, "levels") == Value(3));
  CHECK(db.field(report, "categories[1].label") == Value("X'AB'"));
  CHECK(db.field(report, "categories[2].label") == Value());
  CHECK(db.field(report, "categories[2].events") == Value(1));
}

TEST_CASE("perfect separation gives the limiting values") {
  Database db;
  db.create_xy({0, 0, 1, 1, 1}, {0, 0, 1, 1, 1});
  CHECK(db.row("SELECT odds_ratio(x, y), odds_ratio(x, 1 - y), t_test(x, y), paired_t_test(x, y + "
               "1), theils_u(x, y), "
               "goodman_kruskal_tau(x, y), eta_squared(x, y), kendall(x, y) FROM t") ==
        Row{infinity, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0});
  CHECK(db.field("SELECT odds_ratio_json(x, y) FROM t", "ci_low") == Value());
  CHECK(db.field("SELECT t_test_json(x, y) FROM t", "statistic") == Value(-infinity));
  CHECK(db.row("SELECT t_test(1, y), mann_whitney_test(1, y), ks_test(1, y), kruskal_test(1, y), "
               "welch_anova_test(x, y), "
               "paired_t_test(x, y), kendall(1, y) FROM t") == Row(7));
}

TEST_CASE("distribution functions at their ends, and on bad input") {
  Database db;
  CHECK(db.row("SELECT chi2_sf(9e999, 1), chi2_cdf(-1, 1), f_sf(9e999, 2, 3), f_cdf(0, 2, 3), "
               "t_cdf(-9e999, 2), "
               "normal_sf(9e999), chi2_quantile(0, 2), f_quantile(0, 2, 3), t_quantile(0.5, 4)") ==
        Row(9, 0.0));
  CHECK(db.row("SELECT chi2_quantile(1, 2), f_quantile(1, 2, 3), t_quantile(1, 2), "
               "-normal_quantile(0)") == Row(4, infinity));
  CHECK(db.value("SELECT t_sf(1e200, 1)") == near(1e-200 / std::numbers::pi, 1e-13));
  CHECK(db.row("SELECT t_cdf(NULL, 2), t_cdf(1, 'NA')") == Row(2));
  CHECK(db.error("SELECT t_cdf(1, 0)") ==
        containing("t_cdf(): argument 2 is 0, not degrees of freedom"));
  CHECK(db.error("SELECT normal_quantile(95)") ==
        containing("argument 1 is 95, not a probability"));
  CHECK(db.error("SELECT f_sf(1, 1e10, 1e10)") == containing("limit of 1e9"));
}

}  // namespace testing
