// When a scan is direct, and that it is right when it cannot be.
#include "base/indexes.hpp"
#include "sqlite/scan/scanning.hpp"

namespace testing {
namespace {

struct Filled {
  Filled() { db.fill_table(); }
  TemporaryFile file;
  Connection db{file.path()};
};

// Gives this answer when column b is read.
void answer_for_b(Connection& db, int& answer) {
  const auto authorize = [](void* given, int action, const char* /*table*/, const char* column,
                            const char* /*schema*/, const char* /*view*/) {
    const bool is_b = action == SQLITE_READ && std::string_view(column) == "b";
    return is_b ? *static_cast<int*>(given) : SQLITE_OK;
  };
  sqlite3_set_authorizer(db.handle(), authorize, &answer);
}

// Returns whether another process could run the script.
bool run_elsewhere(const TemporaryFile& file, const std::string& script) {
  return run_shell(file.path(), "PRAGMA synchronous = OFF; " + script);
}

}  // namespace

TEST_CASE("describe_columns shows the reader") {
  const TemporaryFile file;
  Database db(file.path());
  db.generate("t", 5000, "i, i / 4.0 AS b, 'row ' || i AS c");
  db.generate("small", 1000, "i");
  const std::string query = "SELECT DISTINCT scan FROM describe_columns(?)";
  CHECK(db.value(query, {"t"}) == Value("direct"));
  CHECK(db.value(query, {"small"}) == Value("sql"));
}

TEST_CASE_FIXTURE(Filled, "only ordinary tables are read directly") {
  db.execute(
      "CREATE VIEW v AS SELECT * FROM t WHERE a > 0;"
      "CREATE TABLE keyed(a PRIMARY KEY, b, c) WITHOUT ROWID; INSERT INTO keyed SELECT * FROM t;"
      "CREATE VIRTUAL TABLE words USING fts5(c); INSERT INTO words SELECT c FROM t;"
      "CREATE TABLE generated(a, twice AS (2 * a), b); INSERT INTO generated SELECT a, b FROM t");
  for (const char* table : {"v", "keyed", "words", "generated"}) {
    CAPTURE(table);
    CHECK(db.reader(table) == "sql");
  }
  CHECK(db.reader("generated", {0, 2}) == "direct");
  CHECK(db.reader() == "direct");
  db.execute("PRAGMA reverse_unordered_selects = ON");
  CHECK(db.reader() == "sql");
}

TEST_CASE_FIXTURE(Filled, "equal columns are all read, though SQLite merges equal calls") {
  for (const std::string column : {"NULL", "0", "a"}) {
    std::string columns = "b";
    for (int i = 0; i < 400; ++i) columns += fill(", $ AS c$", {column, std::to_string(i)});
    db.execute(
        fill("CREATE VIEW v AS SELECT $ FROM t; CREATE TABLE u AS SELECT * FROM v", {columns}));
    covary::ColumnList all = covary::indexes_below(401);
    CHECK(db.scan("v", all).rows() == Connection::usual_rows);
    CHECK(db.scan("v", all).has_cells_of(db.scan("u", all)));
    db.execute("DROP VIEW v; DROP TABLE u");
  }
  const Scanned in_one_call = db.scan("t", {0, 0, 0, 0});
  sqlite3_limit(db.handle(), SQLITE_LIMIT_FUNCTION_ARG, 2);
  CHECK(db.scan("t", {0, 0, 0, 0}).has_cells_of(in_one_call));
  CHECK(db.reader("t", {0, 0, 0, 0}) == "direct");
}

TEST_CASE_FIXTURE(Filled, "a covering index does not change the rows' order") {
  const Scanned before = db.scan_in_sql("t", {1});
  db.execute("CREATE INDEX falling ON t(b DESC)");
  CHECK(db.reader("t", {1}) == "direct");
  CHECK(db.scan("t", {1}).has_cells_of(before));
}

TEST_CASE_FIXTURE(Filled, "a name means the table that SQL would read") {
  const TemporaryFile second;
  db.rows("ATTACH ? AS 'second file'", {second.path()});
  db.execute("ATTACH '' AS nameless; ATTACH ':memory:' AS memory");
  db.generate("'second file'.t", 3000, "-i");
  db.generate("'second file'.only_there", 3100, "-i");
  for (const std::string schema : {"temp", "nameless", "memory"}) {
    db.generate(schema + ".t", 4000, "2 * i");
    CHECK(db.reader(schema + ".t") == "sql");
  }
  CHECK(db.reader("t") == "sql");
  for (const char* table : {"main.t", "second file.t", "only_there"}) {
    CHECK(db.reader(table) == "direct");
  }
}

TEST_CASE("only plain files are read directly") {
  const TemporaryFile file;
  const auto reader_after = [](const std::string& path, const auto& prepare) {
    Connection db(path);
    prepare(db);
    db.fill_table();
    return db.reader();
  };
  const auto nothing = [](Connection&) {};
  SUBCASE("in memory") {
    CHECK(reader_after(":memory:", nothing) == "sql");
    CHECK(reader_after("file:/name?vfs=memdb", nothing) == "sql");
  }
  SUBCASE("UTF-16") {
    const auto choose = [](Connection& db) { db.execute("PRAGMA encoding = 'UTF-16le'"); };
    CHECK(reader_after(file.path(), choose) == "sql");
    CHECK(Connection(file.path()).reader("t", {0}) == "sql");
  }
  SUBCASE("reserved bytes") {
    const auto reserve = [](Connection& db) {
      int bytes = 8;
      sqlite3_file_control(db.handle(), "main", SQLITE_FCNTL_RESERVE_BYTES, &bytes);
    };
    CHECK(reader_after(file.path(), reserve) == "sql");
  }
  SUBCASE("another VFS") {
    sqlite3_vfs other = *sqlite3_vfs_find(nullptr);
    other.zName = "other";
    sqlite3_vfs_register(&other, 0);
    CHECK(reader_after("file:" + file.path() + "?vfs=other", nothing) == "sql");
    sqlite3_vfs_unregister(&other);
  }
}

TEST_CASE_FIXTURE(Filled, "rows older than a column are left to SQL, wherever they begin") {
  db.execute("ALTER TABLE t ADD d DEFAULT 7");
  CHECK(db.reader() == "sql");
  CHECK(db.reader("t", {0, 2}) == "direct");
  for (const int last_new_row : {2047, 2048, 2049, 2176, 5000, 5999}) {
    db.rows("UPDATE t SET d = a WHERE a <= ?", {last_new_row});
    CHECK(db.reader() == "sql");
  }
  db.execute("UPDATE t SET d = a");
  CHECK(db.reader() == "direct");
}

TEST_CASE_FIXTURE(Filled, "uncommitted writes are seen") {
  db.execute("BEGIN; DELETE FROM t WHERE a > 5000");
  const Scanned scanned = db.scan();
  CHECK_FALSE(scanned.was_direct);
  CHECK(scanned.rows() == 5000);
  db.execute("ROLLBACK; BEGIN; CREATE TEMP TABLE elsewhere(a)");
  CHECK(db.scan().was_direct);
}

TEST_CASE_FIXTURE(Filled, "a shared cache is left to SQL") {
  Connection reader(file.path(), SQLITE_OPEN_SHAREDCACHE);
  CHECK(reader.reader() == "direct");
  Connection writer(file.path(), SQLITE_OPEN_SHAREDCACHE);
  writer.execute("BEGIN; DELETE FROM t WHERE a > 5000");
  CHECK((reader.scan().error & 0xff) == SQLITE_LOCKED);
  reader.execute("PRAGMA read_uncommitted = ON");
  const Scanned scanned = reader.scan();
  CHECK_FALSE(scanned.was_direct);
  CHECK(scanned.rows() == 5000);
}

TEST_CASE_FIXTURE(Filled, "an authorizer hides the same cells") {
  int answer = SQLITE_IGNORE;
  answer_for_b(db, answer);
  CHECK(db.reader() == "direct");
  CHECK(db.scan().batches.back().cell(1, 0).type == covary::Cell::Type::null);
  answer = SQLITE_DENY;
  const Scanned denied = db.scan();
  CHECK(denied.error == SQLITE_AUTH);
  CHECK(denied.rows() == 0);
  CHECK(db.reader("t", {0, 2}) == "direct");

  // The answer that counts is the one given when the scan began.
  for (const int first_answer : {SQLITE_IGNORE, SQLITE_OK}) {
    answer = first_answer;
    const Scanned steady = db.scan();
    db.after_batch = [&](const Scanned&) {
      answer = first_answer == SQLITE_OK ? SQLITE_DENY : SQLITE_OK;
      return true;
    };
    const Scanned changed = db.scan();
    db.after_batch = [](const Scanned&) { return true; };
    CHECK_FALSE(changed.was_direct);
    CHECK(changed.has_cells_of(steady));
  }
}

TEST_CASE_FIXTURE(Filled, "the limit on length holds") {
  db.execute("UPDATE t SET c = zeroblob(20000) WHERE a = 5000");
  sqlite3_limit(db.handle(), SQLITE_LIMIT_LENGTH, 10'000);
  CHECK(db.scan().error == SQLITE_TOOBIG);
}

TEST_CASE_FIXTURE(Filled, "a direct scan can be stopped and interrupted") {
  db.generate("t", 40'000, "i, zeroblob(100)");
  db.after_batch = [](const Scanned& so_far) { return so_far.rows() < 4096; };
  CHECK(db.reader() == "direct");
  CHECK(db.scan().rows() == 4096);

  std::size_t rows = 0;
  db.after_batch = [&](const Scanned& so_far) {
    rows = so_far.rows();
    if (rows == 4096) sqlite3_interrupt(db.handle());
    return true;
  };
  CHECK_THROWS_AS(db.scan(), covary::Interrupted);
  CHECK(rows < 20'000);
}

TEST_CASE("every journal mode, under either kind of locking") {
  for (const std::string locking : {"NORMAL", "EXCLUSIVE"}) {
    for (const std::string mode : {"DELETE", "TRUNCATE", "PERSIST", "MEMORY", "OFF", "WAL"}) {
      CAPTURE(locking);
      CAPTURE(mode);
      Filled filled;
      Connection& db = filled.db;
      db.execute(fill("PRAGMA locking_mode = $; PRAGMA journal_mode = $", {locking, mode}));
      db.execute("UPDATE t SET b = -b WHERE a > 5000");
      bool keeps_journal = locking == "EXCLUSIVE" && (mode == "DELETE" || mode == "PERSIST");
#ifdef _WIN32
      keeps_journal = keeps_journal || mode == "PERSIST";
#endif
      CHECK((db.reader() == "sql") == (mode == "WAL" || keeps_journal));
      if (mode != "WAL") continue;
      db.execute("PRAGMA wal_checkpoint(TRUNCATE)");
      CHECK(db.reader() == "direct");
    }
  }
}

TEST_CASE("writers and checkpoints in other processes leave a scan its snapshot" *
          doctest::skip(is_webassembly)) {
  for (const std::string mode : {"DELETE", "TRUNCATE", "PERSIST", "MEMORY", "OFF", "WAL"}) {
    // Before the direct reader would take over, and after.
    for (const std::size_t rows_before_write : {128U, 4096U}) {
      CAPTURE(mode);
      CAPTURE(rows_before_write);
      Filled filled;
      Connection& db = filled.db;
      db.generate("t", 20'000, "i AS a, i / 4.0 AS b");
      const std::string choose_mode = fill("PRAGMA journal_mode = $;", {mode});
      db.execute(choose_mode);
      const Scanned before = db.scan_in_sql();
      const std::string write = choose_mode +
                                "UPDATE t SET b = b + 1; PRAGMA wal_checkpoint(PASSIVE);"
                                "PRAGMA wal_checkpoint(TRUNCATE)";
      db.after_batch = [&](const Scanned& so_far) {
        if (so_far.rows() == rows_before_write) {
          CHECK(run_elsewhere(filled.file, write) == (mode == "WAL"));
        }
        return true;
      };
      const Scanned during = db.scan();
      db.after_batch = [](const Scanned&) { return true; };
      CHECK(during.has_cells_of(before));
      CHECK(during.was_direct == (mode != "WAL" || rows_before_write == 4096));
      CHECK((db.reader() == "sql") == (mode == "WAL"));

      CHECK(run_elsewhere(filled.file, write));
      CHECK(db.reader() == "direct");
      CHECK_FALSE(db.scan().has_cells_of(before));
    }
  }
}

TEST_CASE_FIXTURE(Filled, "a file that another connection has locked is busy") {
  Connection writer(file.path());
  writer.execute("BEGIN IMMEDIATE; DELETE FROM t WHERE a > 5000");
  const Scanned beside = db.scan();
  CHECK(beside.was_direct);
  CHECK(beside.rows() == Connection::usual_rows);
  writer.execute("ROLLBACK; BEGIN EXCLUSIVE");
  CHECK(db.scan().error == SQLITE_BUSY);
}

}  // namespace testing
