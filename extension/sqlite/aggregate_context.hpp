// Keeps a C++ object in SQLite's aggregate context: zeroed bytes, on which no constructor or
// destructor runs. xFinal is the only clean-up, and also runs after an error.
#pragma once

#include <array>
#include <new>
#include <utility>

#include "base/memory.hpp"
#include "sqlite/api.hpp"

namespace covary {

template <class State>
class AggregateContext {
 public:
  // For a step. Throws if out of memory.
  [[gnu::always_inline]] static State& open(sqlite3_context* context) {
    auto* self = static_cast<AggregateContext*>(
        sqlite3_aggregate_context(context, sizeof(AggregateContext)));
    if (self == nullptr || !self->is_open_) [[unlikely]] {
      construct(self);
    }
    return self->state();
  }

  // Null before the first step, and after close().
  static State* find(sqlite3_context* context) noexcept {
    auto* self = static_cast<AggregateContext*>(sqlite3_aggregate_context(context, 0));
    return self != nullptr && self->is_open_ ? &self->state() : nullptr;
  }

  static void close(sqlite3_context* context) noexcept {
    auto* self = static_cast<AggregateContext*>(sqlite3_aggregate_context(context, 0));
    if (self != nullptr && std::exchange(self->is_open_, false)) self->state().~State();
  }

 private:
  static_assert(alignof(State) <= host_alignment);

  [[gnu::noinline]] static void construct(AggregateContext* self) {
    if (self == nullptr) throw std::bad_alloc();
    ::new (self->storage_.data()) State;
    self->is_open_ = true;
  }

  State& state() { return *std::launder(reinterpret_cast<State*>(storage_.data())); }

  bool is_open_;
  alignas(State) std::array<std::byte, sizeof(State)> storage_;
};

}  // namespace covary
