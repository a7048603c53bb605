// The expansion of formulas, and random text as a formula.
#include <doctest/doctest.h>

#include "columns/formula.hpp"
#include "support/vectors.hpp"

namespace covary {

TEST_SUITE_BEGIN("unit");

TEST_CASE("formulas expand as in R") {
  const Vector<String> names{"y", "a", "b", "c d"};
  const auto expand = [&](std::string_view text) { return parse_formula(text, names).effects; };
  CHECK(expand("y ~ a * b * [c d]") ==
        Vector<ColumnList>{{1}, {2}, {3}, {1, 2}, {1, 3}, {2, 3}, {1, 2, 3}});
  CHECK(expand("y ~ b:a + a + a:a") == Vector<ColumnList>{{1}, {2, 1}});
  CHECK(expand("y ~ (. - a):a") == Vector<ColumnList>{{1, 2}, {1, 3}});
  CHECK(expand("y ~ 1").empty());
}

TEST_CASE("random text is a formula of the source's predictors, or an error") {
  const Vector<String> names{"y", "a", "b"};
  constexpr auto tokens = std::to_array<std::string_view>(
      {"a", "b", "a", ".", "+", "*", ":", "-", "(", ")", "C(", "\"", "y", "1", "\xff", "~"});
  int parsed_count = 0;
  for (std::uint64_t seed = 1; seed <= 20'000; ++seed) {
    String text = "y ~ ";
    for (std::uint64_t i = 0; i <= seed % 7; ++i) text += tokens[mix(seed, i + 1) % tokens.size()];
    try {
      for (const std::size_t column : parse_formula(text, names).columns)
        REQUIRE((column == 1 || column == 2));
      ++parsed_count;
    } catch (const InputError& error) {
      REQUIRE(std::string_view(error.what()).size() > 10);
    }
  }
  CHECK(parsed_count > 500);
}

TEST_SUITE_END();

}  // namespace covary
