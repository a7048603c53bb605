// Any text is a formula whose effects are of the source's columns, or an InputError.
#include <cstdint>
#include <cstdlib>

#include "base/failure.hpp"
#include "columns/formula.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const covary::Vector<covary::String> names{"y", "a", "b", "c", "d", "C", "e f", "1", ""};
  try {
    const covary::Formula formula =
        covary::parse_formula({reinterpret_cast<const char*>(data), size}, names);
    for (const covary::ColumnList& effect : formula.effects) {
      for (const std::size_t column : effect) {
        if (column == formula.target || !covary::contains(formula.columns, column)) std::abort();
      }
    }
  } catch (const covary::InputError&) {
    return 0;
  }
  return 0;
}
