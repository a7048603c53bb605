// Scorecards on plain vectors. Each expected value is derived beside its check.
#include <doctest/doctest.h>

#include "models/scorecard/classifier.hpp"
#include "models/scorecard/fitting.hpp"
#include "models/scorecard/recalibration.hpp"
#include "models/scorecard/stability.hpp"
#include "support/vectors.hpp"

namespace covary {

TEST_SUITE_BEGIN("unit");

namespace {

// The event rate is 10% for x under 37, and 50% from there on.
VectorSource create_cliff() {
  return {
      {"y", generate_column(10'000, [](int i) { return i / 100 % 10 < (i % 100 < 37 ? 1 : 5); })},
      {"x", generate_column(10'000, [](int i) { return i % 100; })},
      {"noise", generate_column(10'000, [](int i) { return i / 1000; })}};
}

}  // namespace

TEST_CASE_FIXTURE(ModelFixture,
                  "both methods cut at a cliff, give its log odds ratio, and exclude noise") {
  const TrainingData sample = create_cliff().sample(context);
  for (const auto method : {CardOptions::Method::joint, CardOptions::Method::woe}) {
    CardOptions options;
    options.method = method;
    const NewCard card = fit_scorecard(sample, options, context);
    REQUIRE(card.rows.size() == 4);
    CHECK(part_of(card.rows[1].bin, &BinRow::n) == 3700);
    CHECK(is_near(card.rows[2].log_odds.value_or(0) - card.rows[1].log_odds.value_or(0),
                  std::log(9), 0.02));
    CHECK(is_near(
        static_cast<double>(card.rows[1].points.value_or(0) - card.rows[2].points.value_or(0)),
        20 * std::log2(9), 0.03));
    CHECK((card.rows[3].name == "noise" && !card.rows[3].bin));
    // The mean risk is 0.37 × 10% + 0.63 × 50%, and no other predictor varies it.
    CHECK(is_near(probability_of(card.rows[0].log_odds.value_or(0) + card.fallbacks[0]), 0.352,
                  0.002));
  }
}

TEST_CASE_FIXTURE(ModelFixture, "a member takes precedence over the range around it") {
  Vector<ValueClass> classes = classes_between(std::array{Number::real(2.5)});
  classes.emplace_back().members.emplace_back(Label::integer(1));
  VectorSource source{{"y", {0, 0, 0, 0, 0}}, {"x", {0, 1, 2.5, 3, NAN}}};
  Vector<Id> actual(5);
  Classifier(classes).classify(source.read_all(context).columns[1], actual);
  CHECK(actual == Vector<Id>{0, 2, 0, 1, 3});  // the last is unseen
}

TEST_CASE_FIXTURE(ModelFixture,
                  "the calibration of log odds that are half their true size has a slope of 2") {
  const TrainingData sample = create_two_by_two().sample(context);
  Scorer::Scores scores;
  for (int i = 0; i < 80; ++i) {
    scores.points.push_back(i < 40 ? 0 : 1);
    scores.log_odds.push_back((i < 40 ? 0.5 : -0.5) * std::log(3));
  }
  const auto calibration =
      fit_calibration(ObservedRows(scores, sample.target.coding.codes, {}), never);
  CHECK(is_near(part_of(calibration, &Calibration::slope), 2));
  CHECK(is_near(part_of(calibration, &Calibration::intercept), 0));
}

TEST_CASE_FIXTURE(ModelFixture,
                  "the same shares are a shift in large samples and chance in small ones") {
  const auto compute_stability = [&](double scale) {
    return Stability(std::array{5 * scale, 5 * scale}, std::array{7 * scale, 3 * scale}, never);
  };
  CHECK(is_near(compute_stability(100).psi, 0.2 * std::log(7.0 / 3)));
  CHECK(compute_stability(100).shift == Stability::Shift::moderate);
  CHECK(compute_stability(1).shift == Stability::Shift::by_chance);
}

TEST_SUITE_END();

}  // namespace covary
