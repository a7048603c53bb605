#include "models/scorecard/scored_rows.hpp"

#include "execution/group_table.hpp"
#include "statistics/json.hpp"

namespace covary {

namespace {

struct ScoredBatches final : SinkState {
  KeyedBatches<RowScores::Batch> rows;
  Scorer::Scores scores;  // of the last batch
};

}  // namespace

String write_json_name(const String& name) {
  const String list = to_json(FigureList{{name}}, {});
  return list.substr(1, list.size() - 2);
}

Figure RowScores::Row::key() const { return to_stored_figure(batch.keys.cell(0, index)); }

String RowScores::Row::reasons() const {
  std::array<std::uint32_t, ReasonRanks::max_reason_count> leaders{};
  for (std::size_t i = 0; i < all.predictors.size(); ++i) {
    std::uint32_t rank = all.reason_ranks.ranks[i][class_in(i)];
    for (std::uint32_t& leader : leaders)
      rank = std::min(rank, std::exchange(leader, std::max(leader, +rank)));
  }
  String list;
  list.reserve(100);
  for (const std::uint32_t rank : leaders) {
    if (rank > 0)
      (list += list.empty() ? '[' : ',') +=
          all.predictors[all.reason_ranks.predictors[rank]].quoted_name;
  }
  list += list.empty() ? "[]" : "]";
  return list;
}

String RowScores::Row::unseen() const {
  String list;
  for (std::size_t i = 0; i < all.predictors.size(); ++i) {
    if (class_in(i) + 1 == all.predictors[i].points.size())
      (list += list.empty() ? '[' : ',') += all.predictors[i].quoted_name;
  }
  list += list.empty() ? "[]" : "]";
  return list;
}

String RowScores::Row::points() const {
  String object;
  object.reserve(24 * all.predictors.size());
  for (std::size_t i = 0; i < all.predictors.size(); ++i) {
    ((object += i == 0 ? '{' : ',') += all.predictors[i].quoted_name) += ':';
    append(object, all.predictors[i].points[class_in(i)]);
  }
  object += object.empty() ? "{}" : "}";
  return object;
}

ScoringSink::ScoringSink(const BoundPlan& plan, const Card& card, bool has_key)
    : scores{ReasonRanks(card)}, scorer_(card), card_(card), keys_(plan, has_key) {
  for (std::size_t i = 0; i < card.predictors.size(); ++i)
    scores.predictors.push_back({write_json_name(card.predictors[i].name),
                                 {scorer_.points(i).begin(), scorer_.points(i).end()}});
}

std::unique_ptr<SinkState> ScoringSink::create_state() const {
  return std::make_unique<ScoredBatches>();
}

void ScoringSink::update(SinkState& sink_state, const DecodedBatch& batch,
                         Cancellation& cancellation) const {
  auto& state = static_cast<ScoredBatches&>(sink_state);
  const std::size_t width = batch.columns.size();
  const std::size_t row_count = batch.values->rows();
  for (std::size_t i = 0; i < width; ++i) {
    keys_.require_parsed(batch, i, card_.predictors[i].holds_dates);
  }
  scorer_.score(batch.columns, row_count, state.scores, cancellation);
  RowScores::Batch& scored = *state.rows.batches.emplace_back(std::make_unique<RowScores::Batch>());
  scored.first_row = batch.selection.first_row;
  scored.classes.extend(width * row_count);
  for (std::size_t row = 0; row < row_count; ++row) {
    scored.log_odds[row] = state.scores.log_odds[row];
    scored.scores[row] = state.scores.points[row];
    for (std::size_t i = 0; i < width; ++i)
      scored.classes[row * width + i] = static_cast<std::uint16_t>(state.scores.classes[i][row]);
    scored.keys.set(0, keys_.get(batch, row));
    scored.keys.end_row();
  }
}

void ScoringSink::combine(SinkState& state, Cancellation& /*cancellation*/) {
  scores.rows.append(static_cast<ScoredBatches&>(state).rows);
}

}  // namespace covary
