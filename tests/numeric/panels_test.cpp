#include "numeric/linear/panels.hpp"

#include "support/random.hpp"

namespace covary {

TEST_CASE("every kernel that this processor has gives the bits of a plain loop" *
          doctest::test_suite("unit")) {
  constexpr std::size_t a_columns = 2 * Panels::width;
  constexpr std::size_t b_columns = 3 * Panels::width;
  testing::Random random(4);
  Panels a(a_columns);
  Panels b(b_columns);
  for (std::size_t row = 0; row < Panels::max_rows; ++row) {
    for (std::size_t i = 0; i < a_columns; ++i) a(row, i) = random.bell();
    for (std::size_t j = 0; j < b_columns; ++j) b(row, j) = random.bell();
  }
  for (const std::size_t rows : {std::size_t{1}, std::size_t{37}, Panels::max_rows}) {
    std::vector<double> before(a_columns * b_columns);
    for (double& value : before) value = random.bell();
    std::vector<double> expected = before;
    for (std::size_t k = 0; k < expected.size(); ++k) {
      double sum = 0;
      for (std::size_t row = 0; row < rows; ++row) {
        sum += a(row, k / b_columns) * b(row, k % b_columns);
      }
      expected[k] += sum;
    }
    REQUIRE(!usable_kernels().empty());
    for (const Kernel kernel : usable_kernels()) {
      std::vector<double> out = before;
      Cancellation never;
      add_products(a, b, rows, Part::whole, out.data(), never, kernel);
      CHECK(out == expected);
    }
  }
}

}  // namespace covary
