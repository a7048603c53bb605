// Holds rows back from a summary whose hash table has outgrown the cache, and hands them over
// together, so that it can prefetch their keys.
#pragma once

#include "base/buffer.hpp"
#include "base/integers.hpp"

namespace covary {

// A summary that takes its rows in batches once that pays. One with no hash table never does.
template <class Summary>
class Batched {
 public:
  template <class... Values>
  [[gnu::always_inline]] void add(Count count, const Values&... values) {
    summary_.add(values..., count);
  }
  Count n() const { return summary_.n; }
  Summary& finished() { return summary_; }

 private:
  Summary summary_;
};

template <class Summary>
  requires requires { typename Summary::Row; }
class Batched<Summary> {
 public:
  template <class... Values>
  [[gnu::always_inline]] void add(Count count, const Values&... values) {
    if (summary_.outgrows_cache()) [[unlikely]] {
      return hold_back(count, values...);
    }
    summary_.add(values..., count);
  }
  // With the rows that are held back.
  Count n() const { return summary_.n; }
  Summary& finished() {
    if (!held_.empty()) hand_over();
    return summary_;
  }

 private:
  static constexpr std::size_t most_held = 64;

  template <class... Values>
  [[gnu::noinline]] void hold_back(Count count, const Values... values) {
    // Taking a row out may free a label's id, which a half-added row could hold.
    if (count < 0) return finished().add(values..., count);
    summary_.n += count;
    held_.emplace_back(values..., count);
    if (held_.size() == most_held) hand_over();
  }

  [[gnu::noinline]] void hand_over() {
    summary_.add_held(held_.span());
    held_.clear();
  }

  Summary summary_;
  Buffer<typename Summary::Row> held_;
};

}  // namespace covary
