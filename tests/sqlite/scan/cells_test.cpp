// The direct reader gives the SQL reader's cells, in the same batches.
#include <fstream>

#include "sqlite/scan/scanning.hpp"
#include "support/random.hpp"

namespace testing {
namespace {

Value any_value(Random& random, int page_size) {
  if (random.one_in(8)) return {};
  if (random.one_in(3)) return static_cast<std::int64_t>(random.bits()) >> random.below(64);
  if (random.one_in(2)) return random.number(Random::number_styles);
  // Lengths near a page's size fall on both sides of each rule for overflow.
  const int size = !random.one_in(page_size / 32) ? random.below(70)
                   : random.one_in(2)             ? page_size - random.below(200)
                                                  : random.below(3 * page_size);
  Blob bytes(static_cast<std::size_t>(size));
  for (unsigned char& byte : bytes) byte = static_cast<unsigned char>(random.bits());
  if (random.one_in(2)) return bytes;
  return std::string(bytes.begin(), bytes.end());
}

void overwrite(const std::string& path, std::size_t offset, const std::string& bytes) {
  std::fstream file(path, std::ios::in | std::ios::out | std::ios::binary);
  file.seekp(static_cast<std::streamoff>(offset)) << bytes;
}

}  // namespace

TEST_CASE("random schemas and histories are read directly") {
  const std::vector<std::string> types{"", "INTEGER", "REAL", "TEXT", "BLOB", "NUMERIC", "DOUBLE"};
  const std::vector<std::string> keys{"INTEGER PRIMARY KEY", "INTEGER PRIMARY KEY DESC",
                                      "INT PRIMARY KEY", "REAL"};
  const std::vector<std::string> changes{"DELETE FROM t WHERE rowid % 7 = 3",
                                         "UPDATE t SET c0 = c1 || c0 WHERE rowid % 5 = 1",
                                         "VACUUM",
                                         "DROP TABLE other; PRAGMA incremental_vacuum",
                                         "ALTER TABLE t DROP COLUMN spare",
                                         "ALTER TABLE t ADD z REAL DEFAULT 2; UPDATE t SET z = z",
                                         "ALTER TABLE t RENAME c1 TO renamed",
                                         "CREATE INDEX covering ON t(c0, id)",
                                         "PRAGMA mmap_size = 1000000"};
  for (int seed = 0; seed < 32; ++seed) {
    CAPTURE(seed);
    Random random(static_cast<std::uint64_t>(seed));
    const auto any_of = [&](const auto& list) { return list[random.bits() % list.size()]; };
    const int page_size = 512 << seed % 8;
    const TemporaryFile file;
    Connection db(file.path());
    db.execute(fill("PRAGMA page_size = $; PRAGMA auto_vacuum = $",
                    {std::to_string(page_size), std::to_string(seed % 3)}));
    db.fill_table("other");

    std::string declared = "spare";
    std::string names = "id";
    std::string values = "?1";
    const int width = 2 + random.below(7);
    for (int i = 0; i < width; ++i) {
      declared += fill(", c$ $", {std::to_string(i), any_of(types)});
      names += ", c" + std::to_string(i);
      values += ", ?" + std::to_string(i + 2);
      if (i == 0) declared += ", id " + any_of(keys);
    }
    if (random.one_in(2)) declared += ", stored REAL AS (length(c0)) STORED";
    db.execute(fill("CREATE TABLE t($); BEGIN", {declared}));
    const std::string insert = fill("INSERT OR REPLACE INTO t($) VALUES ($)", {names, values});
    for (int i = 0; i < 3500; ++i) {
      Row row{static_cast<std::int64_t>(random.bits()) >> random.below(48)};
      for (int j = 0; j < width; ++j) row.push_back(any_value(random, page_size));
      db.rows(insert, row);
    }
    db.execute("COMMIT");
    for (const std::string& change : changes) {
      if (random.one_in(2)) db.execute(change);
    }

    CHECK(db.reader() == "direct");
    const std::size_t choices = covary::TableSource(db.handle(), "t").rowid_column() + 1;
    for (std::size_t size = 1; size <= 5; size += 2) {
      covary::ColumnList columns(size);
      for (std::size_t& column : columns) column = random.bits() % choices;
      CHECK(db.reader("t", columns) == "direct");
    }
  }
}

TEST_CASE("records of every length, and headers that overflow") {
  const TemporaryFile file;
  Connection db(file.path());
  db.execute("PRAGMA page_size = 512");
  db.generate("t", 4000, "substr(hex(randomblob(800)), 1, i % 1600), i / 8.0");
  CHECK(db.reader() == "direct");
  CHECK(db.reader("t", {1}) == "direct");

  std::string columns = "i";
  for (int i = 0; i < 300; ++i) columns += fill(", i * $ AS c$", {"70000", std::to_string(i)});
  db.generate("t", 2200, columns);
  CHECK(db.reader() == "direct");
}

TEST_CASE("a stored NaN is NULL") {
  const TemporaryFile file;
  Connection(file.path()).generate("t", 5000, "iif(i = 4000, 9e999, 0.5)");
  const std::size_t infinity = read_file(file.path()).find(std::string("\2\7\x7f\xf0\0\0", 6));
  REQUIRE(infinity != std::string::npos);
  overwrite(file.path(), infinity + 4, "\1");
  Connection db(file.path());
  CHECK(db.value("SELECT * FROM t WHERE rowid = 4000").is_null());
  CHECK(db.reader() == "direct");
}

TEST_CASE("a damaged file gives the SQL reader's rows and error") {
  const TemporaryFile file;
  {
    Connection db(file.path());
    db.execute("PRAGMA page_size = 512");
    db.generate("t", 3000, "i, printf('%.*c', iif(i % 50, 3, 900), 'x'), i / 2.0");
  }
  const std::string sound = read_file(file.path());
  Random random(1);
  int direct = 0;
  int failed = 0;
  int resumed = 0;
  for (int trial = 0; trial < 400; ++trial) {
    CAPTURE(trial);
    std::string damaged = sound;
    // Mostly in pages that the direct reader is the first to see, and often in their headers.
    const int pages = static_cast<int>(sound.size() / 512);
    const int page = trial % 8 == 0 ? 1 : pages - 1 - random.below(pages / 4);
    const int offset = page * 512 + random.below(trial % 2 == 0 ? 16 : 512);
    damaged[static_cast<std::size_t>(offset)] = static_cast<char>(random.bits());
    overwrite(file.path(), 0, damaged);

    const Scanned scanned = Connection(file.path()).scan();
    CHECK(scanned.has_cells_of(Connection(file.path()).scan_in_sql()));
    ++(scanned.was_direct ? direct : scanned.error == SQLITE_OK ? resumed : failed);
  }
  CHECK(direct > 20);
  CHECK(failed > 20);
  CHECK(resumed > 5);
}

TEST_CASE("a copy of a batch is equal until a cell differs") {
  const auto batch_of = [](const covary::Cell& cell) {
    covary::RecordBatch batch(1);
    batch.set(0, cell);
    batch.end_row();
    return batch;
  };
  using covary::Number;
  using Type = covary::Cell::Type;
  const std::vector<covary::Cell> cells{{},
                                        {Type::number, Number::integer(0), {}},
                                        {Type::number, Number::real(0.0), {}},
                                        {Type::number, Number::real(-0.0), {}},
                                        {Type::text, {}, "a"},
                                        {Type::text, {}, "b"},
                                        {Type::blob, {}, "a"}};
  for (const covary::Cell& a : cells) {
    const covary::RecordBatch original = batch_of(a);
    covary::RecordBatch copy(0);
    copy = original;
    for (const covary::Cell& b : cells) CHECK((copy == batch_of(b)) == (&a == &b));
  }
}

}  // namespace testing
