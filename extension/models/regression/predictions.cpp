#include "models/regression/predictions.hpp"

#include "execution/group_table.hpp"
#include "models/scorecard/scorer.hpp"

namespace covary {
namespace {

// Notes 2 i and 2 i + 1 are for column i, and those of the effects follow. Column 0 is the target.
constexpr std::uint16_t not_finite_note = 1;
constexpr double no_value = std::numeric_limits<double>::quiet_NaN();

struct PredictedBatches final : SinkState {
  KeyedBatches<Predictions::Batch> rows;
  Vector<std::array<Id, RecordBatch::max_rows>> levels;  // by the model's column
};

void set_note(Predictions::Batch& batch, std::size_t row, std::size_t note) {
  if (batch.notes[row] == 0) batch.notes[row] = static_cast<std::uint16_t>(note);
}

}  // namespace

Figure Predictions::Row::key() const { return to_stored_figure(batch.keys.cell(0, index)); }

PredictionSink::PredictionSink(const BoundPlan& plan, const StoredRegression& model, bool has_key)
    : model_(model), keys_(plan, has_key), first_effect_note_(2 * model.columns.size()) {
  Vector<Diagnostics>& notes = predictions.notes;
  notes.emplace_back(Diagnostic(DiagnosticCode::undefined_prediction));
  for (const SavedColumn& column : model.columns) {
    classifiers_.emplace_back(column.classes);
    if (classifiers_.size() == 1) continue;
    notes.emplace_back(Diagnostic(DiagnosticCode::missing_input, quote(column.name)));
    notes.emplace_back(Diagnostic(DiagnosticCode::unseen_level, quote(column.name)));
  }
  for (const DesignEffect& effect : model.effects)
    notes.emplace_back(Diagnostic(DiagnosticCode::unseen_cell, effect.name));
}

std::unique_ptr<SinkState> PredictionSink::create_state() const {
  auto state = std::make_unique<PredictedBatches>();
  state->levels.resize(model_.columns.size());
  return state;
}

void PredictionSink::read_predictor(const Column& column, std::size_t index, RowLevels& levels,
                                    Predictions::Batch& batch) const {
  for (std::size_t row = 0; row < column.size(); ++row) {
    if (column.is_missing(row)) set_note(batch, row, 2 * index);
  }
  if (model_.levels[index].labels.empty()) return;
  classifiers_[index].classify(column, {levels.data(), column.size()});
  for (std::size_t row = 0; row < column.size(); ++row) {
    if (levels[row] != classifiers_[index].unseen()) continue;
    set_note(batch, row, 2 * index + 1);
    levels[row] = 0;
  }
}

void PredictionSink::add_effect(std::size_t index, std::span<const Column> columns,
                                std::span<const RowLevels> levels, std::size_t row_count,
                                Predictions::Batch& batch) const {
  const StoredRegression::StoredEffect& effect = model_.effects[index];
  std::array<double, RecordBatch::max_rows> values;
  values.fill(1);
  for (const std::size_t i : effect.columns) {
    if (contains(effect.labels, i)) continue;
    const std::span keys = columns[i - 1].keys();
    for (std::size_t row = 0; row < row_count; ++row) values[row] *= OrderKey::to_double(keys[row]);
  }
  for (std::size_t row = 0; row < row_count; ++row) {
    const std::size_t cell =
        effect.get_cell(model_.levels, [&](std::size_t i) { return levels[i][row]; });
    if (effect.has_rows[cell] == 0) set_note(batch, row, first_effect_note_ + index);
    // An infinite estimate adds nothing at the baseline.
    if (const Id term = effect.terms_by_cell[cell]; term != 0 && values[row] != effect.baseline)
      batch.predictions[row] += model_.estimates[term] * (values[row] - effect.baseline);
  }
}

void PredictionSink::set_residuals(const Column& target, Predictions::Batch& batch) const {
  const Vector<Id> events = model_.event ? find_events(target, model_.event->view()) : Vector<Id>();
  for (std::size_t row = 0; row < target.size(); ++row) {
    if (target.is_missing(row)) continue;
    batch.residuals[row] =
        (model_.event ? events[row] : target.number(row).as_double()) - batch.predictions[row];
  }
}

void PredictionSink::update(SinkState& sink_state, const DecodedBatch& batch,
                            Cancellation& cancellation) const {
  auto& state = static_cast<PredictedBatches&>(sink_state);
  const std::size_t row_count = batch.values->rows();
  cancellation.advance(row_count * model_.effects.size());
  Predictions::Batch& result =
      *state.rows.batches.emplace_back(std::make_unique<Predictions::Batch>());
  result.first_row = batch.selection.first_row;
  result.predictions.fill(model_.estimates[0]);
  result.residuals.fill(no_value);
  for (std::size_t i = 1; i < model_.columns.size(); ++i) {
    keys_.require_parsed(batch, i - 1, model_.columns[i].holds_dates);
    read_predictor(batch.columns[i - 1], i, state.levels[i], result);
  }
  for (std::size_t i = 0; i < model_.effects.size(); ++i)
    add_effect(i, batch.columns, state.levels, row_count, result);
  for (std::size_t row = 0; row < row_count; ++row) {
    double& prediction = result.predictions[row];
    if (model_.event) prediction = probability_of(prediction);
    if (!std::isfinite(prediction)) set_note(result, row, not_finite_note);
    if (result.notes[row] != 0) prediction = no_value;
    result.keys.set(0, keys_.get(batch, row));
    result.keys.end_row();
  }
  if (batch.columns.size() < model_.columns.size()) return;
  keys_.require_parsed(batch, batch.columns.size() - 1, model_.columns[0].holds_dates);
  set_residuals(batch.columns.back(), result);
}

void PredictionSink::combine(SinkState& state, Cancellation& /*cancellation*/) {
  predictions.rows.append(static_cast<PredictedBatches&>(state).rows);
}

void PredictionSink::finalize(ScanResult result, ExecutionContext /*context*/) {
  for (std::size_t i = 0; i < result.columns.size(); ++i)
    require_parsed(result.columns[i], model_.columns[(i + 1) % model_.columns.size()].holds_dates);
}

}  // namespace covary
