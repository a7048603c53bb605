// Picks wider vector code at run time.
#pragma once

// MinGW does not align the stack for wider vectors.
#if defined(__x86_64__) && !defined(_WIN32)
#define COVARY_WIDE_VECTORS
#endif

namespace covary {

// The widest that this processor and its system offer: 128, 256 for AVX2, or 512.
int vector_bits();

#ifdef COVARY_WIDE_VECTORS
template <class Work>
[[gnu::target("avx2"), gnu::flatten]] auto with_avx2(Work work) {
  return work();
}
#endif

// Compiles the work a second time for AVX2, and runs one of the two.
template <class Work>
auto with_wide_vectors(Work work) {
#ifdef COVARY_WIDE_VECTORS
  if (vector_bits() >= 256) return with_avx2(work);
#endif
  return work();
}

}  // namespace covary
