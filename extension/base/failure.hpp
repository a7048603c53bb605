// The ways a computation stops early. The host layer turns each into an error code.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <exception>

#include "base/text.hpp"

namespace covary {

// The user's input is at fault. The message names the cause; the host adds the function's name.
class InputError : public std::exception {
 public:
  template <class... Parts>
  explicit InputError(std::string_view first, const Parts&... rest)
      : message_(concat(first, rest...)) {}
  const char* what() const noexcept override { return message_.c_str(); }

 private:
  String message_;
};

// The input is sound, but these rows have no answer: they are too few, or have one outcome. Among
// groups, that is one group's note and not the call's error.
class UndefinedResultError : public InputError {
 public:
  using InputError::InputError;
};

// The C++ runtime allocates a thread's exception state on first use, and aborts if it cannot.
// Better now than when memory has run out.
inline void prepare_to_throw() { static_cast<void>(std::current_exception()); }

class Interrupted : public std::exception {};

// Lets a long loop notice that the user has cancelled the query.
class Cancellation {
 public:
  using Check = bool (*)(void* host);

  Cancellation() = default;
  // The second check is too dear for more than a few times a second.
  Cancellation(Check is_cancelled, void* host, Check is_overdue = nullptr)
      : is_cancelled_(is_cancelled), is_overdue_(is_overdue), host_(host) {}

  // Call with the number of steps done, of some nanoseconds each. Asking the host takes
  // microseconds, so it is asked only now and then.
  void advance(std::size_t steps) {
    steps_ += steps;
    if (steps_ >= steps_between_checks) check();
  }

  [[gnu::noinline]] void check() {
    steps_ = 0;
    if (is_cancelled_ != nullptr && is_cancelled_(host_)) throw Interrupted();
    if (is_overdue_ == nullptr) return;
    const Clock::time_point now = Clock::now();
    if (last_asked_ == Clock::time_point()) last_asked_ = now;
    if (now - last_asked_ < std::chrono::milliseconds(200)) return;
    last_asked_ = now;
    if (is_overdue_(host_)) throw Interrupted();
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::size_t steps_between_checks = 1U << 18;

  Check is_cancelled_ = nullptr;
  Check is_overdue_ = nullptr;
  void* host_ = nullptr;
  Clock::time_point last_asked_;
  std::size_t steps_ = 0;
};

// For a loop whose steps are too short to count one by one.
template <class Step>
[[gnu::always_inline]] inline void for_each_index(std::size_t size, Cancellation& cancellation,
                                                  Step step) {
  constexpr std::size_t stretch = 1U << 16;
  for (std::size_t index = 0; index < size;) {
    const std::size_t end = std::min(size, index + stretch);
    cancellation.advance(end - index);
    for (; index < end; ++index) step(index);
  }
}

}  // namespace covary
