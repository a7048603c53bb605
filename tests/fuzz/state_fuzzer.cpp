// libFuzzer's entry point. tests/fuzz/run.sh builds and runs it.
#include <cstdint>

#include "fuzz/exercise_state.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  testing::exercise_state(std::string(data, data + size));
  return 0;
}
