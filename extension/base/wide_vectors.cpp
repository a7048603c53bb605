// __builtin_cpu_supports() would do, but not every toolchain has the runtime that it needs.
#include "base/wide_vectors.hpp"

#ifdef COVARY_WIDE_VECTORS
#include <cpuid.h>
#endif

namespace covary {

int vector_bits() {
#ifdef COVARY_WIDE_VECTORS
  static const int bits = [] {
    unsigned a = 0, b = 0, c = 0, d = 0;
    if (__get_cpuid(1, &a, &b, &c, &d) == 0 || (c & bit_OSXSAVE) == 0) return 128;
    if (__get_cpuid_count(7, 0, &a, &b, &c, &d) == 0 || (b & bit_AVX2) == 0) return 128;
    // Which registers the system saves.
    constexpr unsigned avx_state = 0x06;
    constexpr unsigned avx512_state = 0xe6;
    asm volatile("xgetbv" : "=a"(a), "=d"(d) : "c"(0));
    if ((a & avx_state) != avx_state) return 128;
    return (b & bit_AVX512F) != 0 && (a & avx512_state) == avx512_state ? 512 : 256;
  }();
  return bits;
#else
  return 128;
#endif
}

}  // namespace covary
