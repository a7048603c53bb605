#include "sqlite/host.hpp"

#ifdef __linux__
#include <sys/mman.h>
#include <unistd.h>
#endif

#include <algorithm>
#include <cstdint>
#include <new>
#include <thread>

namespace covary {

namespace {

// Large tables are read at random, and huge pages spare most missed address translations: about a
// tenth of the time. It is only advice, so a refusal changes nothing.
void advise_huge_pages([[maybe_unused]] void* block, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  // Whole pages at both ends: a mapping with parts that differ could not grow without a copy.
  const std::size_t lead =
      reinterpret_cast<std::uintptr_t>(block) % static_cast<std::size_t>(getpagesize());
  madvise(static_cast<char*>(block) - lead, lead + bytes, MADV_HUGEPAGE);
#endif
}

}  // namespace

void* reallocate(void* block, std::size_t bytes) {
  void* result = sqlite3_realloc64(block, std::max<std::size_t>(bytes, 1));
  if (result == nullptr) throw std::bad_alloc();
  constexpr std::size_t large = 4U << 20;
  if (bytes >= large) advise_huge_pages(result, bytes);
  return result;
}

void release(void* block) noexcept { sqlite3_free(block); }

Cancellation cancellation_of(sqlite3* db) {
  // sqlite3_is_interrupted() came only in 3.41, but every version's parser notices an interrupt.
  const auto is_interrupted = [](void* connection) {
    sqlite3_stmt* statement = nullptr;
    const int code =
        sqlite3_prepare_v2(static_cast<sqlite3*>(connection), " ", -1, &statement, nullptr);
    sqlite3_finalize(statement);
    return code == SQLITE_INTERRUPT;
  };
  // A progress handler is called only while a statement runs. This one takes over 100,000 steps.
  const auto is_refused_by_handler = [](void* connection) {
    return sqlite3_exec(
               static_cast<sqlite3*>(connection),
               "WITH v(i) AS (VALUES (0),(1),(2),(3),(4),(5),(6),(7),(8)) "
               "SELECT 1 FROM v a, v b, v c, v d, v e WHERE a.i + b.i + c.i + d.i + e.i < 0",
               nullptr, nullptr, nullptr) == SQLITE_INTERRUPT;
  };
  return {is_interrupted, db, is_refused_by_handler};
}

#ifdef __EMSCRIPTEN__
// SQLite's WebAssembly build has no mutex functions to link with.
std::size_t workers_of(sqlite3* /*db*/) { return 0; }
#else
std::size_t workers_of(sqlite3* db) {
  const int allowed = sqlite3_limit(db, SQLITE_LIMIT_WORKER_THREADS, -1);
  // In single-thread mode the allocator has no lock, and one dummy stands for every mutex.
  if (allowed <= 0 || sqlite3_threadsafe() == 0 ||
      sqlite3_mutex_alloc(SQLITE_MUTEX_STATIC_MEM) ==
          sqlite3_mutex_alloc(SQLITE_MUTEX_STATIC_PRNG)) {
    return 0;
  }
  return std::min(static_cast<unsigned>(allowed),
                  std::max(2U, std::thread::hardware_concurrency()) - 1);
}
#endif

}  // namespace covary
