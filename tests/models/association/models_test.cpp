// Associations and comparisons on plain vectors. Each expected value is derived beside its check.
#include <doctest/doctest.h>

#include "models/association/associations.hpp"
#include "models/association/comparisons.hpp"
#include "models/association/components.hpp"
#include "models/association/cross_table.hpp"
#include "models/association/factors.hpp"
#include "models/association/inflation.hpp"
#include "support/vectors.hpp"

namespace covary {

TEST_SUITE_BEGIN("unit");

TEST_CASE_FIXTURE(ModelFixture,
                  "two columns with r = 0.6 have a VIF of 1 / 0.64 and eigenvalues of 1 ± 0.6") {
  VectorSource source{{"a", {1, 2, 3, 4}}, {"b", {2, 1, 4, 3}}};
  const Correlations matrix = correlate(source.read_all(context).columns, {}, context);
  CHECK(is_near(inflations(matrix, never)[1].vif, 1 / 0.64));
  const Components components(matrix, never);
  CHECK(is_near(part_of(components[2].component, &Components::Component::eigenvalue), 0.4));
}

TEST_CASE_FIXTURE(ModelFixture,
                  "columns that share one factor in equal parts have loadings of √½") {
  // The bits of i are uncorrelated, so every correlation is 1/2.
  const auto create_column = [](int bit) {
    return generate_column(64, [=](int i) { return i % 2 + (i >> bit) % 2; });
  };
  VectorSource source{{"a", create_column(1)},
                      {"b", create_column(2)},
                      {"c", create_column(3)},
                      {"d", create_column(4)}};
  const Dataset data = source.read_all(context);
  const Factors factors(correlate(data.columns, {}, context), {}, never);
  REQUIRE(factors.explained.size() == 1);
  CHECK(is_near(factors.terms[3].loadings[0], std::sqrt(0.5), 1e-5));
  // The inverse of those correlations has 8/5 on its diagonal and -2/5 elsewhere.
  CHECK(is_near(correlate(data.columns, {}, context, CorrelationMethod::partial)(0, 1).r, 0.25));
}

TEST_CASE_FIXTURE(ModelFixture, "each kind of pair in a two-by-two table") {
  VectorSource source = create_two_by_two();
  SourceOptions options = source.input();
  options.labels = {0, 2};
  options.target.reset();
  const Dataset data = read_dataset(options.create_terms_request(association_rules), context);
  const Correlations matrix = compute_associations(data.columns, context);
  CHECK(is_near(matrix(0, 3).r, 0.5));  // the correlation ratio of two levels is |r|
  CHECK(is_near(matrix(0, 2).r, std::sqrt((0.25 - 1.0 / 79) / (1 - 1.0 / 79))));
  CHECK(is_near(matrix(1, 3).r, 0));
}

TEST_CASE_FIXTURE(ModelFixture, "a weight of 2 counts twice in r and in a table") {
  VectorSource source{{"a", {0, 0, 1, 1}}, {"b", {0, 1, 0, 1}}, {"w", {2, 1, 1, 2}}};
  SourceOptions options = source.input();
  options.target.reset();
  options.weight = 2;
  const TermRules rules{TermRules::Rows::all};
  const Dataset numbers = read_dataset(options.create_terms_request(rules), context);
  CHECK(is_near(correlate_with_weights(numbers, rules, context)(0, 1).r, (4.0 - 1) / 9));
  options.labels = {0, 1};
  CrossTable table =
      tabulate_columns(read_dataset(options.create_training_request({0, 1}), context), never);
  CHECK(is_near(table[0].compute_expected(), 1.5));
  CHECK(is_near(table[0].compute_row_share(), 2.0 / 3));
}

namespace {

// The source's columns are the value and the label.
Comparisons compare_levels(VectorSource source, ComparisonPlan::Measure measure,
                           ExecutionContext context) {
  SourceOptions options = source.input();
  options.labels = {1};
  Dataset data = read_dataset(options.create_training_request({1}), context);
  const ComparisonPlan plan(data, measure, {}, {}, context.cancellation);
  return {data, plan, std::allocate_shared<RangeDistributions>(Allocator<RangeDistributions>()),
          context.cancellation, context.cancellation};
}

}  // namespace

TEST_CASE_FIXTURE(ModelFixture, "Welch's and Dunn's tests of two pairs of values") {
  const VectorSource source{{"v", {1, 3, 5, 7}}, {"g", {0, 0, 1, 1}}};
  // t = -4 / √2 on 2 df, whose two tails are 1 - |t| / √(2 + t²).
  CHECK(
      is_near(compare_levels(source, ComparisonPlan::Measure::means, context)[0].compute_p_value(),
              1 - std::sqrt(0.8)));
  // The mean ranks differ by 2, with a variance of 4 × 5 / 12.
  CHECK(
      is_near(compare_levels(source, ComparisonPlan::Measure::ranks, context)[0].compute_p_value(),
              std::erfc(std::sqrt(1.2))));
}

TEST_CASE_FIXTURE(ModelFixture,
                  "a small level without any of the rare values gets their probability") {
  Comparisons comparisons = compare_levels(
      {{"v",
        generate_column(2100, [](int i) { return i >= 100 && i % 50 == 0 ? 10 + i / 50 : 0; })},
       {"g", generate_column(2100, [](int i) { return i >= 100; })}},
      ComparisonPlan::Measure::means, context);
  double probability = 1;  // that all 40 are in the large level
  for (int i = 0; i < 40; ++i) probability *= (2000.0 - i) / (2100 - i);
  CHECK(is_near(comparisons[0].compute_p_value(), 2 * probability, 0.05));
  CHECK(comparisons[0].compute_interval_end(1) > 0);
}

TEST_SUITE_END();

}  // namespace covary
