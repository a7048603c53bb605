// What the lower layers get from SQLite: memory (see base/memory.hpp) and cancellation.
#pragma once

#include "base/failure.hpp"
#include "sqlite/api.hpp"

namespace covary {

Cancellation cancellation_of(sqlite3* db);
inline Cancellation cancellation_of(sqlite3_context* context) {
  return cancellation_of(sqlite3_context_db_handle(context));
}

// The threads that PRAGMA threads allows beside the calling one, up to the other cores.
std::size_t workers_of(sqlite3* db);

}  // namespace covary
