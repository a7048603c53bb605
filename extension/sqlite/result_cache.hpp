// The results that a cursor has computed. SQLite filters a cursor again for every outer row of a
// join, so without them a join would repeat each call.
#pragma once

#include <unordered_map>

#include "sqlite/table_call.hpp"

namespace covary {

// The oldest results are evicted once the cache is over its limits. A call that recurs after its
// eviction is pinned, so no call is computed more than twice, whatever the order of the outer rows.
class ResultCache {
 public:
  // The result is valid until the next call.
  TableCall& find_or_compute(sqlite3* db, const Signature& function,
                             std::span<const Cell> arguments);

 private:
  using Calls = Vector<std::unique_ptr<TableCall>>;
  // The entry of an evicted call stays, without its result.
  struct Entry {
    Calls calls;  // with the same hash
    std::size_t evictable_row_count = 0;
    bool is_pinned = false;
  };

  void evict_oldest();

  std::unordered_map<std::uint64_t, Entry, std::hash<std::uint64_t>, std::equal_to<>,
                     Allocator<std::pair<const std::uint64_t, Entry>>>
      entries_;
  Vector<std::uint64_t> hashes_;  // in the order of their first calls
  std::size_t evicted_count_ = 0;
  std::size_t evictable_row_count_ = 0;
  TableCall* last_call_ = nullptr;
};

}  // namespace covary
