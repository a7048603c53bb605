// NIST certifies its values for the decimal data. Stored as doubles, the data differ a little, so
// each set is held to rational arithmetic on those doubles, and to the digits that they allow.
#include "support/nist.hpp"

#include <cmath>

#include "support/oracle.hpp"

namespace testing {
namespace {

struct Set {
  const char* name;
  int digits;
};

Near certified(const Value& value, int digits) {
  return near(value.number(), std::pow(10.0, -digits));
}

}  // namespace

TEST_SUITE_BEGIN("data");

TEST_CASE("NIST ANOVA sets" * doctest::skip(data_folder().empty())) {
  Database db;
  for (const Set set : {Set{"SiRstv", 13},
                        {"AtmWtAg", 10},
                        {"SmLs01", 14},
                        {"SmLs02", 14},
                        {"SmLs03", 14},
                        {"SmLs04", 10},
                        {"SmLs05", 10},
                        {"SmLs06", 10},
                        {"SmLs07", 4},
                        {"SmLs08", 4},
                        {"SmLs09", 4}}) {
    CAPTURE(std::string(set.name));
    const NistFile file(std::string("anova/") + set.name);
    const Rows data = file.data();
    db.create("t", "y, x", data);
    std::vector<int> groups;
    for (const Row& row : data) groups.push_back(static_cast<int>(row[0].number()));
    const Value f = db.value("SELECT anova_f(x, y) FROM t");
    CHECK(f == certified(file.certified("Between ").at(3), set.digits));
    CHECK(f == near(exact_anova_figures(column_of(data, 1), groups).at("anova_f(x, y)").number()));
    CHECK(db.field("SELECT anova_f_json(x, y) FROM t", "df_within") ==
          near(file.certified("Within ").at(0).number()));
  }
}

TEST_CASE("NIST univariate sets" * doctest::skip(data_folder().empty())) {
  Database db;
  for (const Set set : {Set{"PiDigits", 14},
                        {"Lottery", 14},
                        {"Lew", 14},
                        {"Mavro", 13},
                        {"Michelso", 13},
                        {"NumAcc1", 15},
                        {"NumAcc2", 15},
                        {"NumAcc3", 9},
                        {"NumAcc4", 8}}) {
    CAPTURE(std::string(set.name));
    const NistFile file(std::string("univariate/") + set.name);
    const Row x = column_of(file.data(), 0);
    db.create_xy(x, x);
    const Value deviation = db.value("SELECT stddev_samp(x) FROM t");
    CHECK(db.value("SELECT regr_avgx(x, x) FROM t") ==
          certified(file.certified("ybar:").at(0), 14));
    CHECK(deviation == certified(file.certified(" s:").at(0), set.digits));
    CHECK(deviation == near(exact_moment_figures(x, x).at("stddev_samp(x)").number()));
  }
}

TEST_CASE("NIST Norris" * doctest::skip(data_folder().empty())) {
  Database db;
  const NistFile file("linreg/Norris");
  db.create("t", "y, x", file.data());
  CHECK(db.value("SELECT regr_intercept(y, x) FROM t") ==
        certified(file.certified(" B0 ").at(0), 14));
  CHECK(db.value("SELECT regr_slope(y, x) FROM t") == certified(file.certified(" B1 ").at(0), 14));
  CHECK(db.value("SELECT regr_r2(y, x) FROM t") ==
        certified(file.certified("R-Squared").at(0), 15));
}

TEST_SUITE_END();

}  // namespace testing
