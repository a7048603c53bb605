// A statistic of two columns for each group.
#pragma once

#include "columns/excluded_columns.hpp"
#include "models/association/accumulator_sink.hpp"
#include "statistics/multiple_tests.hpp"

namespace covary {

// The groups in order, NULL first. Each figure is computed on request.
class GroupedStatistic : public HostAllocated {
 public:
  virtual ~GroupedStatistic() = default;

  virtual std::size_t size() const = 0;
  virtual Figure get_key(std::size_t index) = 0;
  virtual Count get_n(std::size_t index) = 0;
  virtual Figure compute_answer(std::size_t index, Report::Detail detail) = 0;
  // Over all the groups that have a p-value.
  virtual std::optional<double> get_q_value(std::size_t index) = 0;
  virtual Diagnostics get_diagnostics(std::size_t index) = 0;
};

template <class Input>
class GroupedStatisticOf final : public GroupedStatistic {
 public:
  GroupedStatisticOf(const Statistic& statistic, std::unique_ptr<AccumulatorSink<Input>> sink,
                     Cancellation& cancellation)
      : statistic_(statistic), sink_(std::move(sink)), cancellation_(cancellation) {}

  std::size_t size() const override { return sink_->order.size(); }
  Figure get_key(std::size_t index) override {
    return sink_->groups.table().get_key(get_group(index));
  }
  Count get_n(std::size_t index) override { return get_input(index).summary().n; }

  Figure compute_answer(std::size_t index, Report::Detail detail) override {
    if (detail == Report::Detail::full && !statistic_.has_json()) return {};
    const Answer answer(statistic_, get_input(index), detail, cancellation_, false);
    if (!answer.state.empty()) return {OwnedLabel(Label::bytes(Label::Type::blob, answer.state))};
    return answer.report.is_full() ? Figure{answer.report.fields()}
                                   : figure_of(answer.report.result());
  }

  std::optional<double> get_q_value(std::size_t index) override {
    if (q_values_.empty()) {
      PValues p_values(size());
      Statistic test = statistic_;
      test.result_key = "p_value";
      for (std::size_t i = 0; statistic_.forms != Statistic::Forms::state && i < size(); ++i) {
        cancellation_.advance(256);
        const Answer answer(test, get_input(i), Report::Detail::result_only, cancellation_, false);
        if (const auto* p = std::get_if<double>(&answer.report.result())) p_values[i] = *p;
      }
      q_values_ = q_values(std::move(p_values), cancellation_);
    }
    return q_values_[index];
  }

  Diagnostics get_diagnostics(std::size_t index) override {
    const Count row_count = sink_->groups.table().get_row_count(get_group(index));
    if (row_count == 0) return Diagnostic(DiagnosticCode::no_rows, "the source");
    Diagnostics diagnostics = describe_incomplete_pairs(row_count - get_n(index), row_count);
    diagnostics.add(sink_->diagnostics);
    return diagnostics;
  }

 private:
  // Rows are read in order, and the groups lie anywhere in memory.
  Id get_group(std::size_t index) {
    const auto& order = sink_->order;
    if (std::exchange(last_index_, index) != index) {
      prefetch_ahead(index, order.size(), [&](std::size_t later) {
        sink_->groups.table().prefetch_group(order[later]);
        sink_->groups.prefetch_group(order[later]);
      });
    }
    return order[index];
  }
  Input& get_input(std::size_t index) {
    return sink_->groups.get_accumulator(get_group(index), cancellation_);
  }

  const Statistic& statistic_;
  std::unique_ptr<AccumulatorSink<Input>> sink_;
  Cancellation& cancellation_;
  std::size_t last_index_ = 0;
  PValues q_values_;  // once requested
};

}  // namespace covary
