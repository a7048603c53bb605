// What a data frame contains, and how long its snapshot lives.
#include "support/allocator.hpp"
#include "support/database.hpp"

using namespace testing;

namespace {

std::string get_creation(const std::string& arguments, const std::string& name = "f") {
  return fill("CREATE VIRTUAL TABLE temp.$ USING dataframe($)", {name, arguments});
}

Value get_declaration(Database& db) {
  return db.value(
      "SELECT group_concat(trim(name || ' ' || type) || iif(pk, ' KEY', ''), ', ') FROM "
      "pragma_table_info('f')");
}

Value count_temp_objects(Database& db) {
  return db.value("SELECT count(*) FROM sqlite_temp_schema");
}

// Returns `action` for reads of one column of one table.
struct ColumnRule {
  static int authorize(void* data, int code, const char* table, const char* column,
                       const char* /*schema*/, const char* /*view*/) {
    const auto& rule = *static_cast<ColumnRule*>(data);
    return code == SQLITE_READ && rule.table == table && rule.column == column ? rule.action
                                                                               : SQLITE_OK;
  }

  std::string table;
  std::string column;
  int action;
};

}  // namespace

TEST_SUITE("calls") {
  TEST_CASE("a data frame has clean values with declared types") {
    Database db;
    db.execute(
        "CREATE TABLE raw(id INTEGER PRIMARY KEY, month TEXT, price TEXT, whole TEXT, rate TEXT, "
        "day TEXT, brand TEXT, zip TEXT, paid TEXT, note);"
        "INSERT INTO raw VALUES (3, '10', '$1,200.50', '12.00', '8%', '31/01/2024', ' a ', "
        "'01234', 'yes', '5%'),"
        "(5, ' 2', 'NA', '3.00', '', '1/2/2024', '', '99999', 'NA', 2.0), (9, '#N/A', '$3', NULL, "
        "'0.5%', NULL, 'NA', NULL, 'no', ' 7 ')");
    db.execute(get_creation("raw"));
    CHECK(get_declaration(db) ==
          Value("id INTEGER KEY, month INTEGER, price REAL, whole REAL, rate REAL, day TEXT, brand "
                "TEXT, zip TEXT, paid TEXT, note"));
    CHECK(db.rows("SELECT rowid, * FROM f") ==
          Rows{{3, 3, 10, 1200.5, 12.0, 8.0, "2024-01-31", "a", "01234", "yes", "5%"},
               {5, 5, 2, {}, 3.0, {}, "2024-02-01", {}, "99999", {}, 2.0},
               {9, 9, {}, 3.0, {}, 0.5, {}, "NA", {}, "no", " 7 "}});
    db.execute("DELETE FROM raw");
    CHECK(db.value("SELECT count(*) FROM f") == Value(3));
  }

  TEST_CASE("a data frame takes its options, a quoted name, and a query") {
    Database db;
    db.execute(
        R"(CREATE TABLE "my ""t"" "(a, b, c, d); INSERT INTO "my ""t"" " VALUES ('1.250', '01/02/2024', '7', -99), ('3', '03/02/2024', '8', 4))");
    db.execute(get_creation(
        R"(main."my ""t"" ", DECIMAL = ',', date_order='mdy', labels = json_array('c'), missing_values = '{"d": [-99]}')"));
    CHECK(db.rows("SELECT * FROM f") ==
          Rows{{1250, "2024-01-02", "7", {}}, {3, "2024-03-02", "8", 4}});
    CHECK(db.value("SELECT kind FROM describe_columns('f') WHERE name = 'c'") != Value("number"));
    db.execute(get_creation(
        R"((SELECT d, a, 'x,)' AS e FROM f WHERE d > 0), columns = '["e", "a", "d"]', ignored = '["d"]')",
        "g"));
    CHECK(db.rows("SELECT rowid, * FROM g") == Rows{{1, "x,)", 3}});
    db.execute("CREATE TABLE same AS SELECT '5' AS x;" + get_creation("same", "same"));
    CHECK(db.value("SELECT x FROM same") == Value(5));
  }

  TEST_CASE("a data frame that cannot be created names the cause, and leaves no table") {
    Database db;
    db.execute("CREATE TABLE t(a); INSERT INTO t VALUES ('1.250'), ('12')");
    const auto get_error = [&](const std::string& arguments) {
      return db.error(get_creation(arguments));
    };
    CHECK(get_error("t") ==
          containing("dataframe(): the column 'a' has '1.250', which is ambiguous"));
    CHECK(get_error("") == containing("the source is missing"));
    CHECK(get_error("tt") == containing("there is no table or view 'tt'"));
    CHECK(get_error("SELECT * FROM t") == containing("neither a name nor a SELECT in parentheses"));
    CHECK(get_error("(DELETE FROM t RETURNING a)") == containing("read-only SELECT"));
    CHECK(get_error("(SELECT 1; DROP TABLE t)") != "no error");
    CHECK(get_error("t, decimals = '.'") == containing("no option 'decimals'"));
    CHECK(get_error("t, '.'") == containing("is not option = value"));
    CHECK(get_error("t, decimal = '.', decimal = ','") == containing("specified twice"));
    CHECK(get_error("t, columns = [a]") == containing("single quotes"));
    CHECK(get_error(R"(t, ignored = '["a"]')") == containing("leave no column"));
    CHECK(db.error("CREATE VIRTUAL TABLE f USING dataframe(t, decimal = '.')") ==
          containing("only in the schema temp"));
    CHECK(count_temp_objects(db) == Value(0));
    CHECK(db.column("SELECT name FROM sqlite_schema") == Row{"t"});
    db.execute(get_creation("t, decimal = '.'"));
    for (const char* write : {"INSERT INTO f VALUES (1)", "UPDATE f SET a = 1", "DELETE FROM f"})
      CHECK(db.error(write) == containing("may not be modified"));
  }

  TEST_CASE("a snapshot survives reconnection, and is never read again") {
    const TemporaryFile file;
    Database db(file.path());
    db.execute("CREATE TABLE t AS SELECT '1' AS x;" + get_creation("t") + "; UPDATE t SET x = '2'");
    for (const char* script :
         {"VACUUM", "ALTER TABLE t ADD COLUMN y", "BEGIN; CREATE TEMP TABLE u(x); ROLLBACK",
          "ALTER TABLE f RENAME TO g; ALTER TABLE g RENAME TO f",
          "BEGIN; ALTER TABLE f RENAME TO g; CREATE VIRTUAL TABLE temp.f USING dataframe(t); "
          "ROLLBACK",
          "SAVEPOINT s; ALTER TABLE f RENAME TO g; CREATE VIRTUAL TABLE temp.f USING dataframe(t); "
          "ROLLBACK TO s; RELEASE s"}) {
      CAPTURE(script);
      db.execute(script);
      CHECK(db.value("SELECT x FROM f") == Value(1));
      CHECK(db.row("SELECT mean, scan FROM describe_columns('f')") == Row{1.0, "dataframe"});
    }
    db.load_library();
    db.execute("VACUUM");
    CHECK(db.value("SELECT x FROM f") == Value(1));
    db.execute(
        "BEGIN; DROP TABLE f;" + get_creation("t") +
        "; SAVEPOINT s; CREATE TEMP TABLE u(x); ROLLBACK TO s; SELECT * FROM f; COMMIT; VACUUM");
    CHECK(db.value("SELECT x FROM f") == Value(2));
  }

  TEST_CASE("after a DROP that is rolled back, a data frame asks to be created again") {
    for (const std::string& script :
         {std::string("BEGIN; DROP TABLE f; ROLLBACK"),
          "BEGIN; DROP TABLE f;" + get_creation("t") + "; ROLLBACK",
          "SAVEPOINT s; DROP TABLE f;" + get_creation("t") + "; ROLLBACK TO s",
          "SAVEPOINT s; DROP TABLE f;" + get_creation("t") +
              "; ROLLBACK TO s; RELEASE s; CREATE TEMP TABLE u(x); CREATE TEMP TABLE v(x)"}) {
      CAPTURE(script);
      Database db;
      db.execute("CREATE TABLE t AS SELECT 1 AS x;" + get_creation("t") + "; UPDATE t SET x = 2;" +
                 script);
      CHECK(db.error("SELECT x FROM f") == containing("create it again"));
      CHECK(db.error("SELECT * FROM describe_columns('f')") == containing("create it again"));
      db.execute("DROP TABLE f;" + get_creation("t"));
      CHECK(db.value("SELECT x FROM f") == Value(2));
    }
  }

  TEST_CASE("a table that takes a data frame's name is read as itself") {
    Database db;
    db.execute("CREATE TABLE f AS SELECT 1 AS x;" + get_creation("(SELECT 2 AS x)"));
    CHECK(db.value("SELECT mean FROM describe_columns('main.f')") == Value(1.0));
    db.execute("SAVEPOINT s;" + get_creation("f", "g") +
               "; ROLLBACK TO s; CREATE TEMP VIEW g AS SELECT x + 1 AS x FROM f");
    CHECK(db.value("SELECT mean FROM describe_columns('g')") == Value(3.0));
  }

  TEST_CASE("the authorizer applies to the source and to the data frame's columns") {
    Database db;
    db.generate("t", 10, "i AS x, i * i AS secret");
    ColumnRule rule{"t", "secret", SQLITE_DENY};
    const auto apply_rule = [&] {
      sqlite3_set_authorizer(db.handle(), ColumnRule::authorize, &rule);
    };
    apply_rule();
    CHECK(db.error(get_creation("t")) == containing("prohibited"));
    rule.action = SQLITE_IGNORE;
    db.execute(get_creation("t", "hidden"));
    CHECK(db.value("SELECT count(secret) FROM hidden") == Value(0));
    rule = {"f", "secret", SQLITE_DENY};
    db.execute(get_creation("t"));
    CHECK(db.error("SELECT secret FROM f") == containing("prohibited"));
    CHECK(db.error("SELECT * FROM corr_matrix('f')") == containing("prohibited"));
    CHECK(db.value(R"(SELECT n FROM describe_columns('f', '["x"]'))") == Value(10));
    rule.action = SQLITE_IGNORE;
    CHECK(db.column("SELECT missing FROM describe_columns('f')") == Row{0, 10});
  }

  TEST_CASE("a data frame's memory is counted, small, and freed") {
    constexpr int row_count = 200'000;
    const std::int64_t unopened = sqlite3_memory_used();
    {
      Database db;
      db.generate("t", row_count, "i / 3.0 AS x, 'label ' || (i % 50) AS kind");
      db.execute(get_creation("(SELECT 1)") + "; DROP TABLE f");
      const std::int64_t before = sqlite3_memory_used();
      for (const auto& [column, bytes_per_row] : {std::pair("x", 8), std::pair("kind", 4)}) {
        db.execute(get_creation(fill(R"(t, columns = '["$"]')", {column})));
        CHECK(sqlite3_memory_used() - before >= bytes_per_row * row_count);
        CHECK(sqlite3_memory_used() - before <= bytes_per_row * row_count + 20'000);
        db.execute("DROP TABLE f");
        CHECK(sqlite3_memory_used() - before < 10'000);
      }
      db.execute("BEGIN;" + get_creation("t") + "; ROLLBACK");
      CHECK(sqlite3_memory_used() - before < 20'000);
      sqlite3_hard_heap_limit64(before + 1'000'000);
      const std::string error = db.error(get_creation("t"));
      sqlite3_hard_heap_limit64(0);
      sqlite3_soft_heap_limit64(0);
      CHECK(error == containing("out of memory"));
      db.execute(get_creation("t"));
    }
    CHECK(sqlite3_memory_used() == unopened);
  }
}

TEST_CASE("a failed allocation or an interrupt leaves no data frame half made" *
          doctest::test_suite("faults")) {
  const WatchedAllocator allocator;
  const sqlite3_int64 unopened = sqlite3_memory_used();
  const std::string query =
      "SELECT a.kind, a.day, count(*), (SELECT sum(value) FROM stat_by('f', 'g', 'anova_f', 'x', "
      "'kind')) "
      "FROM f a JOIN f b ON b.kind = a.kind AND b.x > '2' WHERE a.mixed IN ('1%', 2) GROUP BY 1, 2";
  for (const bool interrupts : {false, true}) {
    {
      Database db;
      sqlite3_db_config(db.handle(), SQLITE_DBCONFIG_LOOKASIDE, nullptr, 0, 0);
      db.generate(
          "t", 40,
          "i / 4.0 AS x, i % 2 AS g, 'a long label, number ' || (i % 3) COLLATE NOCASE AS kind, "
          "'2024-01-0' || (1 + i % 4) AS day, iif(i % 2, '1%', 2) AS mixed");
      const std::string creation = get_creation(R"(t, missing_values = '[3]')");
      db.execute(creation);
      const Rows expected = db.rows(query);
      bool has_failed = true;
      for (int failure_index = 0; has_failed; failure_index += 1 + failure_index / 400) {
        CAPTURE(failure_index);
        db.execute("DROP TABLE IF EXISTS f");
        int allocation_count = 0;
        WatchedAllocator::on_allocation = [&](int /*size*/) {
          if (allocation_count++ != failure_index) return true;
          if (interrupts) sqlite3_interrupt(db.handle());
          return interrupts;
        };
        const std::string creation_error = db.error(creation);
        const std::string error = creation_error == "no error" ? db.error(query) : creation_error;
        WatchedAllocator::on_allocation = nullptr;
        has_failed = allocation_count > failure_index;
        if (error != "no error") REQUIRE(error == containing(interrupts ? "interrupt" : "memory"));
        if (creation_error != "no error") db.execute(creation);
        REQUIRE(db.rows(query) == expected);
      }
    }
    CHECK(sqlite3_memory_used() == unopened);
  }
}

TEST_CASE("an interrupt stops a long filter, sort or creation" * doctest::test_suite("stopping")) {
  Database db;
  db.generate("t", 600'000, "i * 7919 % 600011 / 2.0 AS x");
  db.execute(get_creation("t"));
  // It interrupts as xFilter begins, so that only covary can notice before the first row.
  sqlite3_create_function(
      db.handle(), "interrupt_now", 0, SQLITE_UTF8 | SQLITE_DETERMINISTIC, nullptr,
      [](sqlite3_context* context, int /*argc*/, sqlite3_value** /*argv*/) {
        sqlite3_interrupt(sqlite3_context_db_handle(context));
        sqlite3_result_int(context, -1);
      },
      nullptr, nullptr);
  for (const char* sql : {"SELECT x FROM f WHERE x > interrupt_now() ORDER BY x LIMIT 1",
                          "SELECT x FROM f WHERE x < interrupt_now()"})
    CHECK(db.error(sql) == "interrupted");
  CHECK(db.error(get_creation("(SELECT x + interrupt_now() AS x FROM t)", "g")) == "interrupted");
  CHECK(count_temp_objects(db) == Value(1));
}
