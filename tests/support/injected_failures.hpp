#pragma once

#include <atomic>
#include <set>

#include "support/allocator.hpp"
#include "support/database.hpp"

namespace testing {

// Fails an allocation, and then interrupts, at 24 points of `query`. It needs a WatchedAllocator.
inline void check_injected_failures(Database& db, const std::string& query) {
  std::atomic<int> count = 0;
  WatchedAllocator::on_allocation = [&](int /*size*/) { return ++count > 0; };
  const Rows expected = db.rows(query);
  const int step = count / 25 + 1;
  for (const bool interrupts : {false, true}) {
    std::set<std::string> errors;
    for (int failure_index = step; failure_index < 25 * step; failure_index += step) {
      count = 0;
      WatchedAllocator::on_allocation = [&](int /*size*/) {
        const bool fails = count++ == failure_index;
        if (fails && interrupts) sqlite3_interrupt(db.handle());
        return !fails || interrupts;
      };
      errors.insert(db.error(query));
    }
    WatchedAllocator::on_allocation = nullptr;
    errors.erase("no error");
    CHECK(errors == std::set<std::string>{interrupts ? "interrupted" : "out of memory"});
  }
  CHECK(db.rows(query) == expected);
}

}  // namespace testing
