// Public files, as the shell's .import leaves them. The answers come from SciPy.
#include "support/database.hpp"

namespace testing {

TEST_SUITE_BEGIN("data");

TEST_CASE("penguins" * doctest::skip(data_folder().empty())) {
  Database db;
  db.import_csv(data_folder() / "misc/penguins.csv", "t");
  const std::string bills = "SELECT pearson(bill_length_mm, bill_depth_mm) FROM t";
  CHECK(db.value(bills) == digits("-0.23505287035553"));
  CHECK(db.field("SELECT pearson_json(bill_length_mm, bill_depth_mm) FROM t", "n") == Value(342));
  const Row by_species = db.column(bills + " GROUP BY species ORDER BY species");
  CHECK(by_species.at(0) == digits("0.39149169183588"));
  CHECK(by_species.at(1) == digits("0.65353620818004"));
  CHECK(by_species.at(2) == digits("0.64338394652534"));
  CHECK(db.value("SELECT anova_f(body_mass_g, species) FROM t") == digits("343.626275205481"));
  CHECK(db.error("SELECT anova_f(species, body_mass_g) FROM t") == containing("swapped"));
}

TEST_CASE("German Credit" * doctest::skip(data_folder().empty())) {
  Database db;
  db.import_csv(data_folder() / "credit/credit-g.csv", "credit");
  db.execute(
      "CREATE VIEW t AS SELECT ['checking_status'] AS status, ['class'] AS class, "
      "['duration'] AS duration, ['credit_amount'] AS amount FROM credit");
  CHECK(db.value("SELECT chi2_statistic(status, class) FROM t") == digits("123.720943516266"));
  CHECK(db.field("SELECT chi2_statistic_json(status, class) FROM t", "df") == Value(3));
  CHECK(db.value("SELECT chi2_independence(status, class) FROM t") == digits("1.21890207229e-26"));
  CHECK(db.value("SELECT pearson(duration, amount) FROM t") == digits("0.624984198300984"));
  CHECK(db.field("SELECT pearson_json(duration, amount) FROM t", "p_value") ==
        digits("1.86285128805e-109"));
  CHECK(db.value("SELECT spearman(duration, amount) FROM t") == digits("0.624709077806297"));
  CHECK(db.value("SELECT anova_f(duration, class = 'bad') FROM t") == digits("48.333790132789"));
  CHECK(db.value("SELECT anova_test(duration, class = 'bad') FROM t") ==
        digits("6.48804987718e-12"));
  CHECK(db.field("SELECT g_test_json(status, class) FROM t", "statistic") ==
        digits("131.335921823455"));
  CHECK(db.value("SELECT information_value(class = 'bad', status) FROM t") ==
        digits("0.666011503351334"));
  CHECK(db.value("SELECT goodman_kruskal_tau(class, status) FROM t") == digits("0.123720944"));
  CHECK(db.value("SELECT theils_u(class, status) FROM t") == digits("0.107500079"));
  CHECK(db.value("SELECT kendall(duration, amount) FROM t") == digits("0.465738245237381"));
  CHECK(db.value("SELECT auc(class = 'bad', duration) FROM t") == digits("0.628592857142857"));
  CHECK(db.field("SELECT auc_json(class = 'bad', duration) FROM t", "ks") ==
        digits("0.191904761904762"));
}

TEST_CASE("HMEQ and Lending Club" * doctest::skip(data_folder().empty())) {
  Database db;
  db.import_csv(data_folder() / "credit/hmeq.csv", "hmeq");
  CHECK(db.value("SELECT count(*) FROM hmeq WHERE to_number(LOAN) > 9000") == Value(5026));
  db.import_csv(data_folder() / "credit/loansData.csv", "loans");
  CHECK(db.error("SELECT pearson([Interest.Rate], [Monthly.Income]) FROM loans") ==
        containing("'8.90%'"));
}

TEST_CASE("screening the credit files" * doctest::skip(data_folder().empty())) {
  Database db;
  db.import_csv(data_folder() / "credit/credit-g.csv", "credit");
  const Row duration = db.row("SELECT iv, auc, ks, event FROM screen('credit', ?) WHERE name = ?",
                              {"'class'", "'duration'"});
  CHECK(db.value("SELECT sum(iv) FROM woe_table('credit', ?, ?) WHERE cuts = '[9, 12, 15, 18, 24, "
                 "30, 36]'",
                 {"'class'", "'duration'"}) == digits("0.246541888631161"));
  CHECK(duration[0] == near(db.number("SELECT sum(iv) FROM woe_table('credit', ?, ?)",
                                      {"'class'", "'duration'"})));
  CHECK(duration[1] == digits("0.628592857142857"));
  CHECK(duration[2] == digits("0.191904761904762"));
  CHECK(duration[3] == Value("bad"));
  const Row first =
      db.row("SELECT name, iv, statistic FROM screen('credit', ?) WHERE rank = 1", {"'class'"});
  CHECK(first[0] == Value("'checking_status'"));
  CHECK(first[1] == digits("0.666011503351334"));
  CHECK(first[2] == digits("123.720943516266"));

  db.import_csv(data_folder() / "credit/hmeq.csv", "hmeq");
  CHECK(db.row("SELECT name, missing, levels FROM screen('hmeq', 'BAD') LIMIT 1") ==
        Row{"DEBTINC", 1267, 11});
  CHECK(db.value("SELECT iv FROM screen('hmeq', 'BAD') LIMIT 1") == digits("1.87411967288903"));
  CHECK(db.value("SELECT sum(iv) FROM woe_table('hmeq', 'BAD', 'DEBTINC')") ==
        digits("1.87411967288903"));

  db.import_csv(data_folder() / "credit/loansData.csv", "loans");
  db.execute(
      "CREATE TEMP VIEW mended AS SELECT [Monthly.Income], replace([Interest.Rate], '%', '') "
      "[Interest.Rate], "
      "replace([Debt.To.Income.Ratio], '%', '') [Debt.To.Income.Ratio] FROM loans");
  const std::string rates =
      "SELECT name, kind, strength, pearson FROM screen(?, 'Monthly.Income') WHERE name LIKE "
      "'%.Rat%'";
  CHECK(db.rows(rates, {"loans"}).size() == 2);
  CHECK(db.rows(rates, {"loans"}) == db.rows(rates, {"mended"}));
}

TEST_CASE("collinearity in German Credit" * doctest::skip(data_folder().empty())) {
  Database db;
  db.import_csv(data_folder() / "credit/credit-g.csv", "credit");
  db.execute("ALTER TABLE credit DROP ['foreign_worker']");  // yes/no, so it would be an eighth
  const Row vifs = db.column(
      "SELECT vif FROM vif('credit', (SELECT json_group_array(name) FROM pca('credit') WHERE "
      "component = 1))");
  const Row eigenvalues = db.column("SELECT eigenvalue FROM pca('credit') GROUP BY component");
  const std::vector<std::pair<const char*, const char*>> expected{
      {"1.857215", "1.658803"}, {"1.994152", "1.412552"}, {"1.227527", "1.118182"},
      {"1.082781", "0.939125"}, {"1.121527", "0.868207"}, {"1.036226", "0.720662"},
      {"1.030099", "0.282470"}};
  REQUIRE(vifs.size() == expected.size());
  for (std::size_t i = 0; i < expected.size(); ++i) {
    CHECK(vifs[i] == digits(expected[i].first));
    CHECK(eigenvalues.at(i) == digits(expected[i].second));
  }
}

TEST_SUITE_END();

}  // namespace testing
