// Feeds an aggregate's accumulator for each group, without the sort that GROUP BY needs.
#pragma once

#include "aggregates/function_list.hpp"
#include "columns/column_checks.hpp"
#include "kernels/coded_cells.hpp"
#include "kernels/grouped_moments.hpp"
#include "models/association/level_merger.hpp"

namespace covary {

// Arguments that are numbers or flags are decoded columns, and labels are raw ones.
template <class Input>
inline constexpr std::array is_argument_decoded{Input::kinds[0] != LabelArgument::kind,
                                                Input::kinds[1] != LabelArgument::kind};

// The kernel for a data frame's coded labels, if an accumulator has one.
template <class Input>
using CodedKernel =
    std::conditional_t<std::is_same_v<Input, GroupedNumber>, CodedPowerSums, CodedCounts>;
template <class Input>
inline constexpr bool has_coded_kernel =
    std::is_same_v<Input, GroupedNumber> || std::is_same_v<Input, TwoLabels>;

// The accumulators of all groups.
template <class Input>
class GroupedAccumulators {
 public:
  explicit GroupedAccumulators(const BoundPlan& plan)
      : first_raw_column_(plan.first_raw_column), groups_(plan.group_keys), coded_(plan) {}

  void add(const DecodedBatch& batch, Cancellation& /*cancellation*/) {
    const std::span<const Id> groups = groups_.assign(batch);
    if (RejectedRows rejected; has_coded_kernel<Input> && batch.selection.counts.empty() &&
                               coded_.add(batch, groups, groups_.size(), rejected)) {
      for (const std::size_t row : rejected)
        groups_[groups[row]].add(Arguments{batch, first_raw_column_, row, row}, 1);
      return;
    }
    if (batch.selection.counts.empty()) {
      for (std::size_t row = 0; row < groups.size(); ++row)
        groups_[groups[row]].add(Arguments{batch, first_raw_column_, row, row}, 1);
      return;
    }
    for (std::size_t i = 0; const std::size_t row : batch.selection.rows) {
      groups_[groups[i]].add(Arguments{batch, first_raw_column_, i, row},
                             batch.selection.counts[row]);
      ++i;
    }
  }
  void combine(GroupedAccumulators& other, Cancellation& cancellation) {
    if (groups_.is_empty()) std::swap(coded_, other.coded_);
    groups_.combine(other.groups_, cancellation, [&](Id group, Id other_group) {
      groups_[group].merge(std::move(other.groups_[other_group]), cancellation);
      const auto cells = other.coded_.get_group(other_group);
      if (!coded_.merge_group(group, cells)) other.coded_.add_to(groups_[group], cells);
    });
  }
  // Call it after the last combine().
  void finish(ExecutionContext context) {
    constexpr Id groups_per_task = 64;
    std::size_t task_count = 0;
    while (!coded_.get_group(task_count * groups_per_task).empty()) ++task_count;
    const auto flush_cells = [&](std::size_t task, Cancellation& cancellation) {
      const auto first = static_cast<Id>(task * groups_per_task);
      for (Id group = first; group < first + groups_per_task && group < groups_.size(); ++group) {
        cancellation.advance(16 * coded_.get_group(group).size());
        coded_.add_to(groups_[group], coded_.get_group(group));
      }
    };
    run_tasks(task_count, context, std::cref(flush_cells));
  }

  const GroupTable& table() const { return groups_.table(); }
  void prefetch_group(Id group) const { prefetch(groups_[group]); }
  Input& get_accumulator(Id group, Cancellation& /*cancellation*/) { return groups_[group]; }

 private:
  struct Arguments {
    [[gnu::always_inline]] Cell operator()(std::size_t i) const {
      constexpr auto is_decoded = is_argument_decoded<Input>;
      const std::size_t position = is_decoded[0] == is_decoded[1] ? i : 0;
      if (!is_decoded[i]) return batch.values->cell(first_raw_column + position, row);
      const Column& column = batch.columns[position];
      return column.is_missing(index) ? Cell() : Cell{Cell::Type::number, column.number(index), {}};
    }

    const DecodedBatch& batch;
    std::size_t first_raw_column;
    std::size_t index;  // in the selection
    std::size_t row;    // in the batch
  };

  std::size_t first_raw_column_;
  GroupedAggregate<Input> groups_;
  CodedKernel<Input> coded_;
};

template <>
class GroupedAccumulators<TwoNumbers> : public GroupedMoments {
 public:
  using GroupedMoments::GroupedMoments;

  static void finish(ExecutionContext /*context*/) {}
  // Valid until the next call.
  TwoNumbers& get_accumulator(Id group, Cancellation& cancellation) {
    if (last_ && last_group_ == group) return *last_;
    last_group_ = no_group;
    TwoNumbers& input = last_.emplace();
    add_to(input.summary(), group, cancellation);
    input.add([](std::size_t /*argument*/) { return Cell(); },
              table().get_row_count(group) - input.summary().n);
    last_group_ = group;
    return input;
  }

 private:
  static constexpr Id no_group = ~Id{0};

  std::optional<TwoNumbers> last_;
  Id last_group_ = no_group;
};

template <class Input>
class AccumulatorSink final : public BatchSink {
 public:
  // `call` names the statistic and its columns in errors.
  AccumulatorSink(const BoundPlan& plan, std::string_view call)
      : groups(plan), plan_(plan), call_(call) {}

  std::unique_ptr<SinkState> create_state() const override {
    return std::make_unique<State>(plan_);
  }

  void update(SinkState& state, const DecodedBatch& batch,
              Cancellation& cancellation) const override {
    // Either is an error in finalize(), where its cause is certain.
    for (const Column& column : batch.columns) {
      if (!column.holds_numbers() || column.has_infinity()) return;
    }
    try {
      static_cast<State&>(state).groups.add(batch, cancellation);
    } catch (const InputError& error) {
      throw InputError("in ", call_, ", ", error.what());
    }
  }

  void combine(SinkState& state, Cancellation& cancellation) override {
    groups.combine(static_cast<State&>(state).groups, cancellation);
  }

  void finalize(ScanResult result, ExecutionContext context) override {
    for (const Column& column : result.columns) require_finite(column, "nullif()");
    groups.finish(context);
    if constexpr (!is_argument_decoded<Input>[0]) merge_levels<0>(context.cancellation);
    if constexpr (!is_argument_decoded<Input>[1]) merge_levels<1>(context.cancellation);
    order = groups.table().sort(context.cancellation);
  }

  GroupedAccumulators<Input> groups;
  Buffer<Id, 8> order;
  Diagnostics diagnostics;  // about the levels

 private:
  struct State final : SinkState {
    explicit State(const BoundPlan& plan) : groups(plan) {}

    GroupedAccumulators<Input> groups;
  };

  // The accumulators compare labels exactly, as the aggregates do, so their levels are merged here.
  template <std::size_t Argument>
  void merge_levels(Cancellation& cancellation) {
    const auto for_each_summary = [&](auto visit) {
      for (Id group = 0; group < groups.table().size(); ++group) {
        cancellation.advance(16);
        visit(groups.get_accumulator(group, cancellation).summary());
      }
    };
    LevelMerger merger;
    for_each_summary(
        [&](const auto& summary) { merger.add_labels(get_labels<Argument>(summary)); });
    const Collation collation =
        Argument == 0 ? plan_.raw_collations.front() : plan_.raw_collations.back();
    if (merger.resolve(collation == Collation::nocase, diagnostics, cancellation))
      for_each_summary([&](auto& summary) { merger.relabel(summary, Argument, cancellation); });
  }

  const BoundPlan& plan_;  // valid until finalize() returns
  String call_;
};

// Their loops are compiled with the models, which are optimised for speed.
extern template class AccumulatorSink<TwoNumbers>;
extern template class AccumulatorSink<RankedNumbers>;
extern template class AccumulatorSink<Frequencies>;
extern template class AccumulatorSink<TwoLabels>;
extern template class AccumulatorSink<GroupedNumber>;
extern template class AccumulatorSink<TwoFlags>;
extern template class AccumulatorSink<FlagByCategory>;
extern template class AccumulatorSink<RankedInGroups>;
extern template class AccumulatorSink<FlagByScore>;

}  // namespace covary
