// Text that is not UTF-8, as a Latin-1 file leaves it after .import.
#include "support/database.hpp"

namespace testing {

TEST_CASE("reports and errors are UTF-8, and labels keep their bytes") {
  Database db;
  db.create_xy({1, 2, 3, 5}, {"caf\xe9", "caf\xe9", "thé", "thé"});
  CHECK(db.value("SELECT t_test_json(x, y) FROM t") == containing(R"("café","label_2":"thé")"));
  CHECK(db.error("SELECT pearson(x, y) FROM t") == containing("is 'café', not"));
  CHECK(db.value("SELECT event FROM screen('t', 'y', ?)", {"caf\xe9"}) == Value("caf\xe9"));
  CHECK(db.column("SELECT DISTINCT a_label FROM crosstab('t', 'y', 'x')") == Row{"caf\xe9", "thé"});
  db.generate("u", 60, "iif(i % 2, 'caf\xe9', 'Caf\xe9') AS x, i % 3 = 0 AS y");
  CHECK(db.value("SELECT note FROM screen('u', 'y')") == containing("'café'"));
  // A lone continuation, an overlong slash, a surrogate, a code past U+10FFFF, and a cut character.
  CHECK(db.error("SELECT to_number(?)",
                 {"\xa3 \xc0\xaf \xed\xa0\xbd \xf5\xa1\xa1\xa1 😀 \xe2\xa2"}) ==
        containing("'£ À¯ í\u00a0½ õ¡¡¡ 😀 â¢'"));
}

TEST_CASE("names come out as UTF-8, and are known in both spellings") {
  Database db;
  db.generate("ann\xe9s", 20, "i AS \xe2ge, -i AS \xe0ge, i % 2 AS y");
  CHECK(db.column("SELECT DISTINCT a FROM corr_matrix('annés')") == Row{"âge", "àge", "y"});
  for (const char* name : {"àge", "\xe0ge"}) {
    CHECK(db.value("SELECT name FROM screen(?, 'y') WHERE columns = json_array(?)",
                   {"ann\xe9s", name}) == Value("àge"));
    CHECK(db.value("SELECT sum(n) FROM woe_table('annés', 'y', ?)", {name}) == Value(20));
  }
  CHECK(db.error("SELECT * FROM screen('annes', 'y')") == containing("'annés'"));
}

}  // namespace testing
