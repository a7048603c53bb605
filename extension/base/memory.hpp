// Every allocation goes through the host, so that it counts against the host's heap limit.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <string>
#include <vector>

namespace covary {

// Defined by the host layer. As realloc and free, but failure throws std::bad_alloc and leaves
// the block as it was. Blocks are aligned to 8 bytes only.
[[nodiscard]] void* reallocate(void* block, std::size_t bytes);
void release(void* block) noexcept;

inline constexpr std::size_t host_alignment = 8;

// For the size of an array. A product that overflows could not be allocated either.
inline std::size_t multiply_sizes(std::size_t a, std::size_t b) {
  std::size_t product = 0;
  if (__builtin_mul_overflow(a, b, &product) || product > PTRDIFF_MAX) throw std::bad_alloc();
  return product;
}

template <class T>
struct Allocator {
  using value_type = T;

  Allocator() = default;
  template <class Other>
  Allocator(const Allocator<Other>& /*other*/) noexcept {}

  T* allocate(std::size_t size) {
    const std::size_t bytes = multiply_sizes(size, sizeof(T));
    if constexpr (alignof(T) <= host_alignment) {
      return static_cast<T*>(reallocate(nullptr, bytes));
    } else {
      // The start of the block is kept just before the aligned elements.
      void* const block = reallocate(nullptr, bytes + alignof(T));
      const std::size_t padding = alignof(T) - reinterpret_cast<std::uintptr_t>(block) % alignof(T);
      void* const elements = static_cast<char*>(block) + padding;
      static_cast<void**>(elements)[-1] = block;
      return static_cast<T*>(elements);
    }
  }
  void deallocate(T* elements, std::size_t /*size*/) noexcept {
    void* const start = static_cast<void*>(elements);
    release(alignof(T) <= host_alignment ? start : static_cast<void**>(start)[-1]);
  }
  friend bool operator==(Allocator /*a*/, Allocator /*b*/) { return true; }
};

template <class T>
using Vector = std::vector<T, Allocator<T>>;
using String = std::basic_string<char, std::char_traits<char>, Allocator<char>>;

// Base class that sends `new` and `delete` of an object to the host.
struct HostAllocated {
  static void* operator new(std::size_t bytes) { return reallocate(nullptr, bytes); }
  static void operator delete(void* block) noexcept { release(block); }
};

}  // namespace covary
