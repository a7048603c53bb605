// A short, seeded run of what tests/fuzz/run.sh does at length.
#include "fuzz/exercise_state.hpp"
#include "support/random.hpp"

namespace testing {

TEST_CASE("altered states with a right checksum are refused or sound" *
          doctest::test_suite("unit")) {
  Database db;
  db.execute(read_file(COVARY_ROOT "/tests/golden/version1.sql"));
  Random random(1);
  int accepted = 0;
  int refused = 0;
  for (const Value& golden : db.column("SELECT state FROM golden")) {
    const std::string original(std::get<Blob>(golden).begin(), std::get<Blob>(golden).end());
    CHECK(exercise_state(original));
    for (int trial = 0; trial < 1000; ++trial) {
      std::string bytes = original;
      for (int changes = 1 + random.below(3); changes > 0; --changes) {
        const std::size_t at = random.bits() % bytes.size();
        const auto byte = static_cast<char>(random.one_in(2) ? random.bits() : random.bits() % 5);
        bytes.replace(at, random.one_in(8) ? random.bits() % 3 : 1,
                      random.one_in(8) ? random.bits() % 9 : 1, byte);
      }
      ++(exercise_state(bytes) ? accepted : refused);
    }
  }
  CHECK(accepted > 200);
  CHECK(refused > 200);
}

}  // namespace testing
