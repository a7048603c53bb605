// Watches SQLite's allocator while it lives. No connection may be open when it starts or ends.
#pragma once

#include <sqlite3.h>

#include <functional>

namespace testing {

class WatchedAllocator {
 public:
  WatchedAllocator() {
    sqlite3_shutdown();
    sqlite3_config(SQLITE_CONFIG_GETMALLOC, &real);
    sqlite3_mem_methods watched = real;
    watched.xMalloc = [](int size) { return allows(size) ? real.xMalloc(size) : nullptr; };
    watched.xRealloc = [](void* block, int size) {
      return allows(size) ? real.xRealloc(block, size) : nullptr;
    };
    sqlite3_config(SQLITE_CONFIG_MALLOC, &watched);
  }
  WatchedAllocator(const WatchedAllocator&) = delete;
  WatchedAllocator& operator=(const WatchedAllocator&) = delete;
  ~WatchedAllocator() {
    on_allocation = nullptr;
    sqlite3_shutdown();
    sqlite3_config(SQLITE_CONFIG_MALLOC, &real);
  }

  // Gets the size, and returns whether the allocation succeeds.
  static inline std::function<bool(int)> on_allocation;

 private:
  static bool allows(int size) { return !on_allocation || on_allocation(size); }
  static inline sqlite3_mem_methods real;
};

}  // namespace testing
