// The column that is to be predicted, and the predictors on the rows that have it.
#pragma once

#include "columns/dataset.hpp"
#include "columns/sorted_column.hpp"
#include "statistics/roc.hpp"

namespace covary {

// Each row's level, from 0 up.
struct Coding {
  // A level is the label's id in the column. The missing come last.
  static Coding of_labels(const Column& column);

  Vector<Id> codes;
  std::size_t levels = 0;
};

// For each row: 1 if it has the given event, 0 if it has another value, and `no_outcome` if it has
// none.
inline constexpr Id no_outcome = 2;
Vector<Id> find_events(const Column& column, const Cell& event);

struct Target {
  enum class Type { event, labels, numbers };

  // Unless the event is given, it is chosen if there are two values.
  Target(Column values_read, Weights row_weights, const Cell& given_event,
         Cancellation& cancellation);

  // For least squares, to which any numbers are a target. Rows may lack their value.
  Target(Column numbers, Weights row_weights)
      : column(std::move(numbers)), weights(std::move(row_weights)), type(Type::numbers) {}

  // One group of a target that outlives it, and that has chosen the event.
  Target(const Target& whole, const Dataset::Group& group);

  // For results whose signs depend on which value is the event.
  void require_event() const;

  // Says which value is the event, unless the user specified it or the values are 0 and 1.
  Diagnostics describe_event() const;
  // Says how many rows lack the target, if any do.
  Diagnostics describe_dropped_rows() const;

  // The rest is for an event target. `code` is the row's.
  EffectiveOutcomes effective_row(std::size_t row, Id code) const {
    return {effective_weights[row] * code, effective_weights[row] * (1 - code)};
  }

  // The values are tagged with the codes.
  ScoreRun count_run_outcomes(const SortedColumn& sorted, SortedColumn::Run run) const;
  Vector<ScoreRun> runs_of(const SortedColumn& sorted) const;

  Column column;
  Weights weights;
  Type type = Type::event;
  Coding coding;      // unless it is numbers; an event has code 1
  Outcomes outcomes;  // if it is an event, as are the next five
  std::optional<OwnedLabel> event;
  bool is_event_chosen = false;
  bool is_event_in_doubt = false;  // nothing tells it from the other value
  Weights effective_weights;
  EffectiveOutcomes effective;
  double odds_factor = 1;  // from the effective sample to the population
  String values;           // with their counts: "'a' (3), 'b' (2)"
  std::size_t distinct_values = 0;
  Diagnostics notes;  // what looks wrong with it
};

struct TrainingData {
  // For classes that are to be saved.
  TrainingData with_one_encoding() && {
    for (Column& column : predictors) column.merge_encodings();
    return std::move(*this);
  }

  Target target;
  Vector<Column> predictors;
};

// It takes the columns, of which the first is the target, and the weights.
TrainingData create_training_data(Dataset& data, const Cell& given_event,
                                  Cancellation& cancellation);

}  // namespace covary
