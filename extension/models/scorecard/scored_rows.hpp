// The score of each row of a table, with the reasons for it.
#pragma once

#include <memory>

#include "execution/keyed_rows.hpp"
#include "models/scorecard/scorer.hpp"

namespace covary {

// As a JSON string, with its quotes.
String write_json_name(const String& name);

// The rows of one pass over a source.
struct RowScores {
  // The unseen class follows a predictor's others.
  struct Predictor {
    String quoted_name;           // as in JSON
    Vector<std::int32_t> points;  // by class
  };

  struct Batch : HostAllocated {
    std::size_t first_row = 0;
    RecordBatch keys{1};
    std::array<double, RecordBatch::max_rows> log_odds;
    std::array<std::int32_t, RecordBatch::max_rows> scores;
    Buffer<std::uint16_t> classes;  // row by row
  };

  struct Row {
    Figure key() const;
    std::int32_t score() const { return batch.scores[index]; }
    double probability() const { return probability_of(batch.log_odds[index]); }
    // JSON.
    String reasons() const;
    String unseen() const;
    String points() const;
    std::size_t class_in(std::size_t predictor) const {
      return batch.classes[index * all.predictors.size() + predictor];
    }

    const RowScores& all;
    const Batch& batch;
    std::size_t index;
  };

  std::size_t size() const { return rows.size(); }
  Row operator[](std::size_t index) const {
    const Batch& batch = rows.find_batch(index);
    return {*this, batch, index - batch.first_row};
  }

  ReasonRanks reason_ranks;
  Vector<Predictor> predictors = {};
  KeyedBatches<Batch> rows = {};
};

// The plan's columns are the card's. `has_key` is as in RowKeys.
class ScoringSink final : public BatchSink {
 public:
  ScoringSink(const BoundPlan& plan, const Card& card, bool has_key);

  bool is_order_dependent() const override { return true; }
  std::unique_ptr<SinkState> create_state() const override;
  void update(SinkState& state, const DecodedBatch& batch,
              Cancellation& cancellation) const override;
  void combine(SinkState& state, Cancellation& cancellation) override;
  // Two threads may each have seen values in one unit.
  void finalize(ScanResult result, ExecutionContext /*context*/) override {
    scorer_.check(result.columns);
  }

  RowScores scores;

 private:
  Scorer scorer_;
  const Card& card_;
  RowKeys keys_;
};

}  // namespace covary
