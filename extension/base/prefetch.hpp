// Starts loading an object into the cache, so that several waits for memory overlap.
#pragma once

#include <algorithm>
#include <cstddef>

namespace covary {

template <class T>
[[gnu::always_inline]] inline void prefetch(const T& object) {
  constexpr std::size_t cache_line = 64;
  const char* const start = reinterpret_cast<const char*>(&object);
  for (std::size_t offset = 0; offset < sizeof(T); offset += cache_line) {
    __builtin_prefetch(start + offset);
  }
  if (sizeof(T) > 8) __builtin_prefetch(start + sizeof(T) - 1);  // it may end in the next line
  asm volatile("");  // GCC deletes calls to a function that does nothing but prefetch
}

// For a loop that is at `index` of `size`: calls load(i), which prefetches, for items that come
// soon. It does so in bursts, because a lone prefetch still waits for its address translation.
template <class Loader>
[[gnu::always_inline]] inline void prefetch_ahead(std::size_t index, std::size_t size,
                                                  Loader load) {
  constexpr std::size_t burst = 32;
  if (index % burst != 0) return;
  for (std::size_t i = index + burst; i < std::min(index + 2 * burst, size); ++i) load(i);
}

}  // namespace covary
