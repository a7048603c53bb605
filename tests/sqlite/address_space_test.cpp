// A cap on address space, unlike SQLite's heap limit, also fails what the C++ runtime allocates.
#ifdef __linux__
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>
#include <thread>
#include <utility>

#include "support/queries.hpp"

namespace testing {
namespace {

// While it lives, the process can map nothing more, and malloc has only `room` bytes to give.
class FullAddressSpace {
 public:
  explicit FullAddressSpace(std::size_t room) {
    void* const volatile spare = std::malloc(room);
    rlim_t page_count = 0;
    std::ifstream("/proc/self/statm") >> page_count;
    getrlimit(RLIMIT_AS, &before_);
    const rlimit none{0, before_.rlim_max};
    setrlimit(RLIMIT_AS, &none);
    void* const page = mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    is_capped_ = page == MAP_FAILED;  // an emulator may ignore the limit
    for (std::size_t size = 1U << 24; is_capped_ && size >= sizeof(void*);
         size -= size > 1024 ? size / 2 : 8) {
      while (void* block = std::malloc(size))
        *static_cast<void**>(block) = std::exchange(taken_, block);
    }
    // free() may unmap the spare block, and the process must then be able to map as much again.
    const rlimit mapped{page_count * static_cast<rlim_t>(getpagesize()), before_.rlim_max};
    setrlimit(RLIMIT_AS, &mapped);
    std::free(spare);
  }
  FullAddressSpace(const FullAddressSpace&) = delete;
  FullAddressSpace& operator=(const FullAddressSpace&) = delete;
  ~FullAddressSpace() {
    setrlimit(RLIMIT_AS, &before_);
    while (taken_ != nullptr) std::free(std::exchange(taken_, *static_cast<void**>(taken_)));
  }

  bool is_capped() const { return is_capped_; }

 private:
  rlimit before_{};
  bool is_capped_;
  void* taken_ = nullptr;  // each block points to the one before
};

void check_until_it_fits(Database& db, const std::string& query) {
  CAPTURE(query);
  sqlite3_db_config(db.handle(), SQLITE_DBCONFIG_LOOKASIDE, nullptr, 0, 0);
  const Rows expected = db.rows(query);  // which also grows the stack
  int code = SQLITE_NOMEM;
  int failures = -1;
  for (std::size_t room = 1; code == SQLITE_NOMEM && room < 1U << 26;
       room += 500 + room / 4, ++failures) {
    const FullAddressSpace full(room);
    code = sqlite3_exec(db.handle(), query.c_str(), nullptr, nullptr, nullptr);
  }
  CHECK(failures > 0);
  CHECK(code == SQLITE_OK);
  CHECK(db.rows(query) == expected);
}

}  // namespace

TEST_CASE("running out of address space is an error, and the connection goes on" *
          doctest::test_suite("address_space")) {
  if (!FullAddressSpace(1).is_capped()) {
    MESSAGE("skipped: this system ignores RLIMIT_AS");
    return;
  }
  for (const std::string& query : all_queries()) {
    Database db;
    create_awkward_columns(db, query);
    check_until_it_fits(db, query);
  }
  Database db;
  db.generate("t", 40'000, "i % 2 AS y, i * 7919 % 10007 AS a, i % 977 AS b, i * i % 991 AS c");
  db.execute("PRAGMA threads = 4");
  check_until_it_fits(db, "SELECT * FROM screen('t', 'y')");
  // On a thread of the host's that has never thrown.
  std::thread([&] {
    int code = SQLITE_OK;
    {
      const FullAddressSpace full(100'000);
      code = sqlite3_exec(db.handle(), "SELECT spearman(a, b) FROM t", nullptr, nullptr, nullptr);
    }
    CHECK(code == SQLITE_NOMEM);
  }).join();
}

}  // namespace testing
#endif
