// Draws against the moments of their distribution.
#include <doctest/doctest.h>

#include <array>
#include <cmath>

#include "numeric/distributions/sampler.hpp"

namespace covary {

TEST_SUITE_BEGIN("unit");

TEST_CASE("hypergeometric draws have the right mean and variance by each method") {
  constexpr int draw_count = 40'000;
  Sampler sampler;
  for (const auto [marked, drawn, total] :
       std::to_array<std::array<double, 3>>({{3, 10, 25},
                                             {40, 20, 100},
                                             {95, 90, 100},
                                             {500, 300, 2000},
                                             {500, 1e13, 1e15},
                                             {1e12, 1e13, 1e15}})) {
    CAPTURE(marked);
    const double mean = marked * drawn / total;
    const double variance = mean * (1 - marked / total) * (total - drawn) / (total - 1);
    double sum = 0;
    double squares = 0;
    for (int i = 0; i < draw_count; ++i) {
      const double z =
          (sampler.draw_hypergeometric(marked, drawn, total) - mean) / std::sqrt(variance);
      sum += z;
      squares += z * z;
    }
    CHECK(std::abs(sum / draw_count) < 0.02);  // 4 standard errors
    CHECK(std::abs(squares / draw_count - 1) < 0.03);
  }
}

TEST_SUITE_END();

}  // namespace covary
