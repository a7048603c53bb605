#include "numeric/linear/subset_search.hpp"

#include <bit>
#include <numeric>
#include <utility>

#include "support/random.hpp"

namespace covary {
namespace {

using Values = std::vector<long double>;

long double dot(const Values& a, const Values& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0L);
}

void add_multiple(Values& to, long double factor, const Values& from) {
  for (std::size_t i = 0; i < to.size(); ++i) to[i] += factor * from[i];
}

enum class Signal { none, equal, sparse, exact };

struct Shape {
  std::size_t predictors;
  Signal signal;
  int most_terms = 1;  // of a predictor
  bool has_near_repeats = false;
  std::size_t rows = 80;
};

struct Table {
  Table(const Shape& shape, std::uint64_t seed) {
    testing::Random random(seed);
    const auto noise = [&] {
      Values values(shape.rows);
      for (long double& value : values) value = random.bell();
      return values;
    };
    const Values common = noise();
    Values y = shape.signal == Signal::exact ? Values(shape.rows) : noise();
    for (std::size_t i = 0; i < shape.predictors; ++i) {
      for (int terms = 1 + random.below(shape.most_terms); terms > 0; --terms) {
        Values x = noise();
        if (shape.has_near_repeats && i % 3 == 2) {
          for (long double& value : x) value *= 2e-5;
          add_multiple(x, 1, columns[columns.size() - 1]);
          add_multiple(x, -1, columns[columns.size() - 2]);
        } else {
          add_multiple(x, 1, common);
        }
        if (shape.signal == Signal::equal) add_multiple(y, 1, x);
        if (shape.signal >= Signal::sparse && i % 4 == 0) add_multiple(y, 0.5, x);
        columns.push_back(x);
      }
      term_ends.push_back(columns.size());
    }
    for (Values& column : columns) {
      const long double scale = std::pow(10.0L, random.below(13) - 6);
      for (long double& value : column) value *= scale;
    }
    columns.push_back(y);
  }

  double total() const { return static_cast<double>(dot(columns.back(), columns.back())); }

  double cost(double residual_squares, std::size_t terms) const {
    const auto n = static_cast<double>(columns[0].size());
    return n * std::log(residual_squares) + static_cast<double>(terms) * std::log(n);
  }

  BestSubsets search(std::size_t max_size, std::size_t leaders,
                     Cancellation cancellation = {}) const {
    SubsetProblem problem{
        SweptMatrix<double>(columns.size()), term_ends, max_size, leaders,
        [this](double squares, std::size_t terms) { return cost(squares, terms); }};
    for (std::size_t i = 0; i < columns.size(); ++i) {
      for (std::size_t j = 0; j <= i; ++j)
        problem.products(i, j) = static_cast<double>(dot(columns[i], columns[j]));
    }
    return search_subsets(problem, cancellation);
  }

  // By Gram and Schmidt on the rows, not from cross products.
  Subset fit(const Vector<std::size_t>& predictors) const {
    std::vector<Values> basis;
    const auto remainder = [&](Values x) {
      for (const Values& each : basis) add_multiple(x, -dot(x, each) / dot(each, each), each);
      return x;
    };
    for (const std::size_t i : predictors) {
      for (std::size_t term = i == 0 ? 0 : term_ends[i - 1]; term < term_ends[i]; ++term)
        basis.push_back(remainder(columns[term]));
    }
    const Values residuals = remainder(columns.back());
    return {predictors, basis.size(), static_cast<double>(dot(residuals, residuals))};
  }

  std::vector<Subset> all_of_size(std::size_t size) const {
    std::vector<Subset> subsets;
    for (unsigned mask = 1; mask < 1U << term_ends.size(); ++mask) {
      if (std::cmp_not_equal(std::popcount(mask), size)) continue;
      Vector<std::size_t> predictors;
      for (std::size_t i = 0; i < term_ends.size(); ++i) {
        if ((mask >> i & 1) != 0) predictors.push_back(i);
      }
      subsets.push_back(fit(predictors));
    }
    std::ranges::sort(subsets, [&](const Subset& a, const Subset& b) {
      return cost(a.residual_squares, a.terms) < cost(b.residual_squares, b.terms);
    });
    return subsets;
  }

  std::vector<Values> columns;  // the response last
  Vector<std::size_t> term_ends;
};

// Subsets may tie but for rounding, so it is their true costs that are compared.
void check_against_brute_force(const Table& table, std::size_t max_size, std::size_t leaders,
                               double tolerance) {
  const BestSubsets found = table.search(max_size, leaders);
  CHECK(found.exact_sizes == found.by_size.size());
  REQUIRE(found.by_size.size() == max_size);
  for (std::size_t size = 1; size <= max_size; ++size) {
    const std::vector<Subset> all = table.all_of_size(size);
    REQUIRE(found.by_size[size - 1].size() == std::min(leaders, all.size()));
    for (std::size_t rank = 0; const Subset& subset : found.by_size[size - 1]) {
      const Subset truth = table.fit(subset.predictors);
      CHECK(subset.predictors.size() == size);
      CHECK(subset.terms == all[rank].terms);
      CHECK(std::abs(subset.residual_squares / truth.residual_squares - 1) < tolerance);
      CHECK(std::abs(truth.residual_squares / all[rank++].residual_squares - 1) < tolerance);
    }
  }
}

}  // namespace

TEST_SUITE("unit") {
  TEST_CASE("the subset search finds the leaders that brute force finds") {
    for (std::uint64_t seed = 0; seed < 72; ++seed) {
      CAPTURE(seed);
      const std::size_t predictors = 1 + seed / 6;
      const Table table(
          {predictors, static_cast<Signal>(seed % 3), seed % 2 == 0 ? 1 : 3, false, 50}, seed);
      check_against_brute_force(table, seed % 5 == 0 ? (predictors + 1) / 2 : predictors,
                                seed % 4 < 2 ? 1 : 10, 1e-10);
    }
  }

  TEST_CASE("the subset search is sound with pivots near 1e-10") {
    // Rounding the cross products alone moves such a pivot by a millionth of itself.
    for (std::uint64_t seed = 0; seed < 24; ++seed) {
      CAPTURE(seed);
      const Table table({10, static_cast<Signal>(seed % 3), seed % 2 == 0 ? 1 : 2, true}, seed);
      check_against_brute_force(table, 10, 5, 1e-5);
    }
  }

  TEST_CASE("the subset search finds an exact fit, and no residual below 0") {
    const Table table({30, Signal::exact}, 1);
    const BestSubsets found = table.search(30, 3);
    CHECK(found.exact_sizes == found.by_size.size());
    CHECK(found.by_size[7][0].predictors == Vector<std::size_t>{0, 4, 8, 12, 16, 20, 24, 28});
    for (std::size_t size = 8; size <= 30; ++size) {
      CHECK(found.by_size[size - 1][0].residual_squares >= 0);
      CHECK(found.by_size[size - 1][0].residual_squares < 1e-13 * table.total());
    }
  }

  TEST_CASE("the subset search is exact on 30 correlated predictors") {
    for (const Signal signal : {Signal::none, Signal::equal, Signal::sparse})
      CHECK(Table({30, signal, 1, false, 200}, 2).search(30, 10).exact_sizes == 30);
  }

  TEST_CASE("past its budget the subset search says so, and no swap beats its result") {
    const Table table({60, Signal::equal, 1, false, 100}, 3);
    const BestSubsets found = table.search(60, 2);
    CHECK(found.exact_sizes < found.by_size.size());
    const Subset& best = found.by_size[14][0];
    for (std::size_t in = 0; in < 60; ++in) {
      if (std::ranges::binary_search(best.predictors, in)) continue;
      for (std::size_t out = 0; out < best.predictors.size(); ++out) {
        Vector<std::size_t> swapped = best.predictors;
        swapped[out] = in;
        CHECK(table.fit(swapped).residual_squares > best.residual_squares);
      }
    }
  }

  TEST_CASE("the subset search can be interrupted") {
    const Cancellation at_once([](void*) { return true; }, nullptr);
    CHECK_THROWS_AS(Table({60, Signal::equal}, 4).search(60, 1, at_once), Interrupted);
  }
}

}  // namespace covary
