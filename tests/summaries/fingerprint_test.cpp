// Saved states, and statistics without logarithms, must have the same bits in any row order and on
// every platform. COVARY_FINGERPRINT names a file for them, which tests/platforms.sh compares.
#include <cstdlib>
#include <fstream>
#include <set>
#include <sstream>

#include "support/functions.hpp"

namespace testing {

namespace {

std::string compute_fingerprint(const std::string& row_order) {
  const std::set<std::string> with_logarithms{"g_test_json", "theils_u_json",
                                              "information_value_json"};
  std::ostringstream out;
  Database db;
  Random random(1);
  for (int style = 0; style < Random::number_styles; ++style) {
    create_columns(db, random, 200, style, 2);
    db.execute("CREATE TABLE ordered AS SELECT * FROM t ORDER BY id " + row_order +
               "; DROP TABLE t; ALTER TABLE ordered RENAME TO t");
    for (const Function& function : all_functions()) {
      if (with_logarithms.contains(function.name)) continue;
      const std::string call = function.call();
      if (function.name == function.state) {
        out << call << db.value("SELECT hex(" + call + ") FROM t") << '\n';
      } else if (function.name.ends_with("_json")) {
        out << call
            << db.rows(
                   "SELECT key, ?1 -> fullkey FROM json_each(?1) WHERE key NOT GLOB '*p_value*' "
                   "AND key NOT GLOB 'log*' "
                   "AND key NOT GLOB 'ci_*'",
                   {db.value("SELECT " + call + " FROM t")})
            << '\n';
      } else if (db.error("SELECT " + Function{function.name + "_json", function.kinds}.call() +
                          " FROM t") == containing("no such function")) {
        out << call << db.value("SELECT " + call + " FROM t") << '\n';
      }
    }
  }
  return out.str();
}

}  // namespace

TEST_CASE("the fingerprint has every kind of result, and does not depend on row order") {
  const std::string fingerprint = compute_fingerprint("ASC");
  // 435659 is the header CVY of a state.
  for (const char* part :
       {"ols_state(number1, number2)'435659", "pearson_json(", "('r2', '", "regr_slope("})
    CHECK(Value(fingerprint) == containing(part));
  CHECK(compute_fingerprint("DESC") == fingerprint);
  if (const char* path = std::getenv("COVARY_FINGERPRINT"))
    CHECK((std::ofstream(path, std::ios::binary) << fingerprint << std::flush).good());
}

}  // namespace testing
