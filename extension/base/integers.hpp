// Integer types and the carry arithmetic that the exact types share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

namespace covary {

__extension__ using Int128 = __int128;
__extension__ using UInt128 = unsigned __int128;

// For arrays on the heap, which the host aligns to 8 bytes only.
struct [[gnu::packed]] StoredInt128 {
  Int128 value;
};

// One 64-bit digit of a long number.
using Limb = std::uint64_t;
inline constexpr int limb_bits = 64;

// A number of rows. Where rows are added, a negative count takes them out again.
using Count = std::int64_t;
// Up to here every count is also a double, and the product of two fits an Int128.
inline constexpr Count max_count = Count{1} << 53;

constexpr Limb low_limb(UInt128 value) { return static_cast<Limb>(value); }
constexpr Limb high_limb(UInt128 value) { return static_cast<Limb>(value >> limb_bits); }

constexpr UInt128 magnitude(Int128 value) {
  return value < 0 ? -static_cast<UInt128>(value) : static_cast<UInt128>(value);
}

// Returns a + b + carry, and leaves the carry out, 0 or 1, in `carry`.
[[gnu::always_inline]] inline Limb add_with_carry(Limb a, Limb b, unsigned char& carry) {
#if defined(__x86_64__)
  // GCC makes a chain of adc instructions from the builtin only.
  unsigned long long sum = 0;
  carry = __builtin_ia32_addcarryx_u64(carry, a, b, &sum);
  return sum;
#else
  const UInt128 sum = UInt128{a} + b + carry;
  carry = static_cast<unsigned char>(high_limb(sum));
  return low_limb(sum);
#endif
}

// Adds to three limbs in memory, and returns the carry out. It runs several times for every row,
// and on x86-64 the compilers' own code for it costs 4% of a whole scan.
[[gnu::always_inline]] inline int add_three_limbs(std::span<Limb, 3> limbs, Limb low, Limb middle,
                                                  Limb high) {
  unsigned char carry = 0;
#if defined(__x86_64__)
  asm("add %4, %0; adc %5, %1; adc %6, %2"
      : "+m"(limbs[0]), "+m"(limbs[1]), "+m"(limbs[2]), "=@ccc"(carry)
      : "r"(low), "r"(middle), "r"(high));
#else
  limbs[0] = add_with_carry(limbs[0], low, carry);
  limbs[1] = add_with_carry(limbs[1], middle, carry);
  limbs[2] = add_with_carry(limbs[2], high, carry);
#endif
  return carry;
}

// A sum of products of limbs. GCC's own code for it goes through the stack, and takes twice as
// long.
struct ProductSum {
  [[gnu::always_inline]] void add(Limb a, Limb b) {
#if defined(__x86_64__)
    asm("mulq %4; add %%rax, %0; adc %%rdx, %1; adc $0, %2"
        : "+r"(low), "+r"(middle), "+r"(high), "+a"(a)
        : "rm"(b)
        : "rdx", "cc");
#else
    const UInt128 product = UInt128{a} * b;
    unsigned char carry = 0;
    low = add_with_carry(low, low_limb(product), carry);
    middle = add_with_carry(middle, high_limb(product), carry);
    high += carry;
#endif
  }
  // Returns the lowest limb, and shifts the others down.
  Limb take_low() { return std::exchange(low, std::exchange(middle, std::exchange(high, 0))); }

  Limb low = 0;
  Limb middle = 0;
  Limb high = 0;
};

// For a value that is known to be an index into memory, or a size of it. A count of observations
// may not be: std::size_t has 32 bits in WebAssembly.
constexpr std::size_t to_index(std::uint64_t value) { return static_cast<std::size_t>(value); }

// The two halves of the full product, folded together: a quick hash of two words.
constexpr std::uint64_t mix(std::uint64_t a, std::uint64_t b) {
  // The fractional bits of the golden ratio and of pi; any irregular constants would do.
  const UInt128 product = UInt128{a ^ 0x243f6a8885a308d3U} * (b ^ 0x9e3779b97f4a7c15U);
  return low_limb(product) ^ high_limb(product);
}

}  // namespace covary
