// What the fuzzer, and its short seeded run in the tests, do with each input.
#pragma once

#include <string>

namespace testing {

// Gives the bytes a right checksum, so that they reach the code behind it. If they are then
// accepted as a state, it must be written back unchanged, and every statistic must take it. Returns
// whether they were accepted; throws if anything else goes wrong.
bool exercise_state(std::string bytes);

}  // namespace testing
