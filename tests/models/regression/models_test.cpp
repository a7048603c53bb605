// Regressions on plain vectors. Each expected value is derived beside its check.
#include <doctest/doctest.h>

#include "models/regression/effect_tests.hpp"
#include "models/regression/linear_model.hpp"
#include "models/regression/subsets.hpp"
#include "support/vectors.hpp"

namespace covary {

TEST_SUITE_BEGIN("unit");

TEST_CASE_FIXTURE(ModelFixture, "a logistic fit to a two-by-two table is its log odds ratio") {
  const Regression model(create_two_by_two().sample(context), {}, never);
  CHECK(is_near(model[2].get_estimate(), std::log(9)));
  CHECK(is_near(model[2].get_std_error(), std::sqrt(2.0 / 30 + 2.0 / 10)));  // Woolf's
  CHECK(!model[3].get_estimate());
}

TEST_CASE_FIXTURE(ModelFixture, "Firth's fit adds a half to each cell, also to an empty one") {
  VectorSource source{{"y", {1, 1, 1, 1, 0, 0, 0}}, {"x", {1, 1, 1, 0, 0, 0, 0}}};
  const Regression model(source.sample(context), {.method = LogisticMethod::firth}, never);
  CHECK(is_near(model[1].get_estimate(), std::log(3.5 / 0.5 * 3.5 / 1.5)));
  CHECK((model[1].compute_p_value() < 0.05) == (model[1].get_interval_end(-1) > 0));
  CHECK(model[1].get_interval_end(1) > model[1].get_estimate());
}

TEST_CASE_FIXTURE(ModelFixture, "least squares and subsets of orthogonal columns") {
  // y = 3a + b + ab, so of the sum of squares 4 × 11, a explains 9/11 and b 1/11.
  VectorSource source{{"y", {5, 1, -3, -3}}, {"a", {1, 1, -1, -1}}, {"b", {1, -1, 1, -1}}};
  const Dataset data = source.read_all(context);
  LinearModel model =
      fit_linear_model(data.columns, choose_terms(data.columns, linear_rules), never);
  CHECK(model[1].get_estimate() == 3);
  CHECK(model[2].get_estimate() == 1);
  const Vector<BestSubset> subsets = best_subsets(source.sample(context), 2, never);
  CHECK(is_near(part_of(subsets[0].figures, &BestSubset::Figures::r2), 9.0 / 11));
  CHECK(is_near(part_of(subsets[1].figures, &BestSubset::Figures::r2), 10.0 / 11));
}

TEST_CASE_FIXTURE(ModelFixture, "robust errors of a difference of two means") {
  // The groups have means of 2 and 10, and residuals of ±1, ±1 and ±3, ±3.
  VectorSource source{{"y", {1, 3, 1, 3, 7, 13, 7, 13}},
                      {"g", {0, 0, 0, 0, 1, 1, 1, 1}},
                      {"pair", {0, 1, 0, 1, 0, 1, 2, 2}}};
  SourceOptions options = source.input();
  options.columns = options.labels = {1};
  const auto compute_error = [&](Covariance covariance) {
    const Regression model(VectorSource::read_sample(options, context),
                           {options.complete_rules(regression_rules), covariance}, never);
    CHECK(is_near(model[1].get_estimate(), 8));
    return model[1].get_std_error();
  };
  const double sandwich = (4.0 + 36) / 16;
  CHECK(is_near(compute_error(Covariance::hc1), std::sqrt(sandwich * 8 / 6)));
  CHECK(is_near(compute_error(Covariance::hc3), std::sqrt(sandwich) / 0.75));  // leverages of 1/4
  options.cluster = 2;  // the clusters' scores are (2 - 3) / 4, (3 - 2) / 4 and 0
  CHECK(is_near(compute_error(Covariance::classical), std::sqrt(2.0 / 16 * 3 / 2 * 7 / 6)));
}

TEST_CASE_FIXTURE(ModelFixture, "the sums of squares of a balanced two-way design") {
  // With a and b coded as ±1, y = 3a + 2b + ab ± 0.5, in 8 rows.
  VectorSource source{{"y", {6.5, 5.5, 0.5, -0.5, -1.5, -2.5, -3.5, -4.5}},
                      {"a", {1, 1, 1, 1, 0, 0, 0, 0}},
                      {"b", {1, 1, 0, 0, 1, 1, 0, 0}}};
  SourceOptions options = source.input();
  options.formula = parse_formula("y ~ C(a) * C(b)", source.column_names());
  const Vector<EffectTest> tests = test_effects(VectorSource::read_sample(options, context),
                                                {options.complete_rules(regression_rules)}, never);
  REQUIRE(tests.size() == 4);
  for (std::size_t i = 0; const double squares : {72, 32, 8, 2})
    CHECK(is_near(tests[i++].sum_of_squares, squares));
  CHECK(is_near(tests[2].statistic, 8 / (2.0 / 4)));
}

TEST_CASE_FIXTURE(ModelFixture, "the likelihood ratio of a two-by-two table is its G statistic") {
  VectorSource source = create_two_by_two();
  SourceOptions options = source.input();
  options.columns = {1, 2};
  const Vector<EffectTest> tests =
      test_effects(VectorSource::read_sample(options, context), {}, never);
  CHECK(is_near(tests[0].statistic, 0));
  CHECK(is_near(tests[1].statistic, 4 * (30 * std::log(1.5) + 10 * std::log(0.5))));
}

TEST_SUITE_END();

}  // namespace covary
