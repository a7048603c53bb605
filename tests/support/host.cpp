#include <cstdlib>
#include <new>

#include "base/memory.hpp"

// The host of the lower layers that are linked into the tests. The loaded library has its own.
void* covary::reallocate(void* block, std::size_t bytes) {
  void* result = std::realloc(block, bytes + 1);
  if (result == nullptr) throw std::bad_alloc();
  return result;
}

void covary::release(void* block) noexcept { std::free(block); }
