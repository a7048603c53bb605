// Loading the library: again, renamed, into UTF-16, and into hosts that it must refuse.
#include "support/functions.hpp"

namespace testing {

TEST_CASE("it loads twice on one connection, even from a running statement" *
          doctest::skip(is_webassembly)) {
  Database db;
  db.generate("t", 3, "i AS a, i * i AS b");
  CHECK(db.value("SELECT count(*) FROM corr_matrix('t')") == Value(2 * 2));
  CHECK(sqlite3_load_extension(db.handle(), library_path().c_str(), nullptr, nullptr) == SQLITE_OK);
  CHECK(db.error("SELECT load_extension(?)", {library_path()}) == "no error");
  CHECK(db.value("SELECT var_pop(1) + count(*) FROM corr_matrix('t')") == Value(4.0));

  sqlite3_create_function(db.handle(), "covary_version", 0, SQLITE_UTF8, nullptr, nullptr, nullptr,
                          nullptr);
  CHECK(db.error("SELECT load_extension(?)", {library_path()}) ==
        containing("another extension has a function"));
}

TEST_CASE("it loads into more connections in turn than Windows has thread-local slots") {
  int answers = 0;
  for (int i = 0; i < 1200; ++i)
    answers += Database().value("SELECT var_pop(1)") == Value(0.0) ? 1 : 0;
  CHECK(answers == 1200);
}

TEST_CASE("a load that clashes with the host's own function leaves nothing behind" *
          doctest::skip(is_webassembly)) {
  sqlite3* db = nullptr;
  sqlite3_open(":memory:", &db);
  sqlite3_enable_load_extension(db, 1);
  sqlite3_create_function(
      db, "to_number", 1, SQLITE_UTF8, nullptr, [](sqlite3_context*, int, sqlite3_value**) {},
      nullptr, nullptr);
  const auto run = [&](const std::string& sql) {
    return sqlite3_exec(db, sql.c_str(), nullptr, nullptr, nullptr);
  };
  CHECK(run(fill("SELECT load_extension('$')", {library_path()})) == SQLITE_ERROR);
  CHECK(Value(sqlite3_errmsg(db)) == containing("another extension has a function"));
  CHECK(run("SELECT pearson(1, 2)") == SQLITE_ERROR);
  CHECK(run("SELECT * FROM describe_columns('sqlite_schema')") == SQLITE_ERROR);
  CHECK(run("SELECT to_number(1)") == SQLITE_OK);
  sqlite3_close(db);
}

TEST_CASE("a UTF-16 database gives the same results") {
  Database plain;
  Database wide;
  wide.execute("PRAGMA encoding = 'UTF-16be'");
  for (Database* db : {&plain, &wide}) {
    Random random(1);
    create_columns(*db, random, 60, 1, 2);
    db->execute("UPDATE t SET number1 = '' || number1, label2 = iif(id % 3, 'größer', '小')");
    db->execute("ALTER TABLE t RENAME peer TO größe");
  }
  REQUIRE(wide.value("PRAGMA encoding") == Value("UTF-16be"));
  for (const Function& function : all_functions()) {
    CHECK(wide.value("SELECT " + function.call() + " FROM t") ==
          plain.value("SELECT " + function.call() + " FROM t"));
  }
  const std::string screened = R"(SELECT * FROM screen('t', 'label2') WHERE labels = '["größe"]')";
  CHECK(wide.rows(screened) == plain.rows(screened));
}

}  // namespace testing
