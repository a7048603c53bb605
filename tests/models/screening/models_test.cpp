// Screening on plain vectors. Each expected value is derived beside its check.
#include <doctest/doctest.h>

#include "models/screening/cuts.hpp"
#include "models/screening/description.hpp"
#include "models/screening/evidence_table.hpp"
#include "models/screening/selection.hpp"
#include "support/vectors.hpp"

namespace covary {

TEST_SUITE_BEGIN("unit");

TEST_CASE_FIXTURE(ModelFixture,
                  "screening ranks the columns, and selection drops noise and duplicates") {
  const TrainingData sample = create_two_by_two().sample(context);
  const Vector<RankedScore> scores = screen(sample, {}, context);
  CHECK(scores[0].score.name == "x");
  CHECK(is_near(scores[0].score.iv, std::log(3)));  // 2 × (3/4 - 1/4) × ln 3
  CHECK(scores[0].score.auc == 0.75);
  CHECK(scores[2].score.iv == 0);
  const Vector<Verdict> verdicts = select_features(sample, {}, {}, context);
  CHECK(verdicts[0].is_kept);
  CHECK(verdicts[1].reason.starts_with("It repeats 'x'"));
  CHECK(verdicts[2].reason.ends_with("it may be noise."));
}

TEST_CASE_FIXTURE(ModelFixture, "a numeric target is screened by omega squared") {
  // The sums of squares are 400 between the two levels, and 100 within them on 98 df.
  VectorSource source{{"y", generate_column(100, [](int i) { return i / 50 * 4 + i % 2 * 2; })},
                      {"x", generate_column(100, [](int i) { return i / 50; })}};
  const Score score = screen(source.sample(context), {}, context)[0].score;
  CHECK(is_near(part_of(score.test, &Score::Test::statistic), 400 / (100.0 / 98)));
  CHECK(is_near(score.pearson, std::sqrt(0.8)));
}

TEST_CASE_FIXTURE(ModelFixture, "the weights of evidence of a two-by-two table are ± ln 3") {
  const TrainingData sample = create_two_by_two().sample(context);
  const Vector<NamedBin> bins = evidence_table(sample.target, sample.predictors[1], {}, never);
  REQUIRE(bins.size() == 2);
  CHECK(is_near(part_of(bins[0].bin, &BinRow::woe), -std::log(3)));
  CHECK(is_near(part_of(bins[1].bin, &BinRow::event_rate), 0.75));
}

TEST_CASE_FIXTURE(ModelFixture,
                  "the quartiles of 1 to 100 are its cuts, and its description has their spread") {
  VectorSource source{{"x", generate_column(100, [](int i) { return i * 37 % 100 + 1; })}};
  const Dataset data = source.read_all(context);
  const Vector<Number> cuts = choose_cuts(SortedColumn(data.columns[0], {}, never), 4);
  REQUIRE(cuts.size() == 3);
  for (std::size_t i = 0; i < 3; ++i)
    CHECK(cuts[i].as_double() == 25.0 * static_cast<double>(i + 1));
  CHECK(is_near(describe_columns(data.columns, source.column_names(), context)[0].stddev,
                std::sqrt(100 * 101 / 12.0)));
}

TEST_SUITE_END();

}  // namespace covary
