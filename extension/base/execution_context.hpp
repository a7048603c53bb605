#pragma once

#include "base/failure.hpp"

namespace covary {

// What a long computation may use of its host.
struct ExecutionContext {
  Cancellation& cancellation;
  std::size_t workers = 0;  // the threads that may help the calling one
};

inline constexpr std::size_t cells_worth_a_thread = 100'000;

}  // namespace covary
