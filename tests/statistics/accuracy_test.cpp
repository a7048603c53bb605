// The first and fourth promises: statistics match rational arithmetic, and constants are seen.
#include "support/oracle.hpp"
#include "support/random.hpp"

namespace testing {
namespace {

void check_figures(Database& db, const Figures& figures) {
  for (const auto& figure : figures) {
    const std::string& expression = figure.first;
    CAPTURE(expression);
    const std::size_t dot = expression.find('.');
    const std::string sql = "SELECT " + expression.substr(0, dot) + " FROM t";
    const Value actual =
        dot == std::string::npos ? db.value(sql) : db.field(sql, expression.substr(dot + 1));
    if (figure.second.is_null()) {
      CHECK(actual == Value());
    } else {
      CHECK(actual == near(figure.second.number()));
    }
  }
}

Row numbers(Random& random, int size, int style) {
  Row values;
  for (int i = 0; i < size; ++i) values.push_back(random.number(style));
  return values;
}

}  // namespace

TEST_SUITE_BEGIN("properties");

TEST_CASE("moments and ranks match rational arithmetic at every offset and scale") {
  Database db;
  Random random(1);
  for (int x_style = 0; x_style < Random::number_styles; ++x_style) {
    for (int y_style = 0; y_style < Random::number_styles; ++y_style) {
      CAPTURE(x_style);
      CAPTURE(y_style);
      const int size = 3 + random.below(x_style == y_style ? 60 : 12);
      const Row x = numbers(random, size, x_style);
      const Row y = numbers(random, size, y_style);
      db.create_xy(x, y);
      check_figures(db, exact_moment_figures(x, y));
      check_figures(db, exact_rank_figures(x, y));
    }
  }
}

TEST_CASE("t stays accurate when r is all but 1") {
  Database db;
  for (const double nudge : {1e-5, 1e-100, 1e-320}) {
    const Row x{0, 1, 2, 1e150, 5};
    const Row y{nudge, 1, 2, 1e150, 5};
    db.create_xy(x, y);
    check_figures(db, exact_moment_figures(x, y));
    CHECK(std::isfinite(db.field("SELECT pearson_json(x, y) FROM t", "log10_p").number()));
  }
}

TEST_CASE("ANOVA matches rational arithmetic") {
  Database db;
  Random random(2);
  for (int trial = 0; trial < 4 * Random::number_styles; ++trial) {
    CAPTURE(trial);
    const int levels = 2 + random.below(trial % 2 == 0 ? 2 : 12);
    const Row values =
        numbers(random, levels + 1 + random.below(25), trial % Random::number_styles);
    std::vector<int> groups{0, 1};
    while (groups.size() < values.size()) groups.push_back(random.below(levels));
    db.create_xy(values, Row(groups.begin(), groups.end()));
    check_figures(db, exact_anova_figures(values, groups));
  }
}

TEST_CASE("chi-square matches rational arithmetic, with empty cells and counts up to 2^48") {
  Database db;
  Random random(3);
  for (int trial = 0; trial < 100; ++trial) {
    CAPTURE(trial);
    const int rows = 2 + random.below(3);
    const int columns = 2 + random.below(4);
    const int bits = 2 + random.below(46);
    const bool nearly_independent = random.one_in(3);
    std::vector<std::vector<std::int64_t>> counts;
    Rows cells;
    for (int i = 0; i < rows; ++i) {
      counts.emplace_back();
      for (int j = 0; j < columns; ++j) {
        auto count = static_cast<std::int64_t>(random.bits() >> (64 - bits)) + 1;
        if (i > 0 && j > 0 && random.one_in(3)) count = 0;
        if (nearly_independent) count = (std::int64_t{1} << bits) + random.below(2);
        counts.back().push_back(count);
        cells.push_back({i, j, count});
      }
    }
    db.create("t", "x, y, n", cells);
    check_figures(db, exact_chi_square_figures(counts));
  }
}

TEST_CASE("a constant column is recognised, and a perfect line gives exactly 1") {
  Database db;
  Random random(4);
  for (int trial = 0; trial < 10 * Random::number_styles; ++trial) {
    CAPTURE(trial);
    const int style = trial % Random::number_styles;
    Row x = numbers(random, 2 + random.below(40), style);
    x.insert(x.end(), {1, 2});
    const Value constant = random.number(style);
    db.create_xy(x, Row(x.size(), constant));
    CHECK(
        db.row(
            "SELECT pearson(x, y), pearson(y, x), spearman(x, y), r2(y, x), anova_f(y, rowid % 2), "
            "regr_slope(x, y) FROM t") == Row(6));
    CHECK(db.row("SELECT var_pop(y), covar_pop(x, y), regr_slope(y, x) FROM t") == Row(3, 0.0));
    CHECK(db.row("SELECT pearson(x, x), spearman(x, x), r2(x, x), regr_r2(x, x) FROM t") ==
          Row(4, 1.0));
    if (std::holds_alternative<double>(constant)) {
      CHECK(db.value("SELECT regr_avgy(y, x) FROM t") == constant);
    }
    // Any two points lie on a line.
    CHECK(db.value("SELECT max(abs(abs(r) - 1)) FROM (SELECT pearson(x, id * 0.1) OVER (ROWS 1 "
                   "PRECEDING) AS r "
                   "FROM (SELECT x, rowid AS id FROM t))") == Value(0.0));
  }
}

TEST_SUITE_END();

}  // namespace testing
