// Streams the number terms of a fit or a matrix into one summary for each group.
#pragma once

#include "execution/grouped_aggregate.hpp"
#include "execution/row_buffer.hpp"

namespace covary {

// A Summary has Options, a Workspace that each thread reuses, a constructor from the number of
// terms and the options, add(TermRows, workspace, cancellation), and merge(other, cancellation). If
// it is not `is_exact`, rows reach it in an order that the number of threads does not change, and
// it has bind_options(), which lets the summaries of all morsels be merged.
template <class Summary>
class DesignMatrixSink final : public BatchSink {
 public:
  struct Workspace {
    Summary::Workspace summary;
    RowBuffer::Scratch rows;
  };

  struct Group {
    static constexpr bool is_relocatable = true;

    RowBuffer rows;                    // that the summary does not have yet
    std::unique_ptr<Summary> summary;  // null while `rows` has all rows
    Count complete_count = 0;
    Buffer<std::uint64_t> missing_counts;  // by term; empty if none is missing
  };

  // No column may be expanded into indicators.
  DesignMatrixSink(const BoundPlan& plan, const TermRules& rules, Summary::Options options)
      : rules_(rules),
        options_(std::move(options)),
        keys_(plan.group_keys),
        terms_(create_number_terms(plan.columns, select_columns(plan.columns, rules))),
        total_(keys_) {
    // Labels, or too many terms, are an error once the types are final.
    const auto is_number = [&](const Term& term) {
      return plan.columns[term.column].holds_numbers();
    };
    if (!std::ranges::all_of(terms_, is_number) || terms_.size() > rules.max_term_count + 1)
      terms_.clear();
    if constexpr (!Summary::is_exact) {
      if (!is_grouped()) Summary::bind_options(options_, plan.columns, terms_);
    }
  }

  bool is_order_dependent() const override { return !Summary::is_exact; }
  std::unique_ptr<SinkState> create_state() const override {
    return std::make_unique<State>(keys_);
  }

  void update(SinkState& sink_state, const DecodedBatch& batch,
              Cancellation& cancellation) const override {
    if (terms_.empty()) return;
    auto& state = static_cast<State&>(sink_state);
    cancellation.advance(RecordBatch::max_rows * terms_.size());
    if (state.pending.size() == state.evaluators.size()) state.evaluators.emplace_back();
    const TermRows rows = state.evaluators[state.pending.size()].evaluate(
        batch.columns, terms_, is_grouped() ? TermRules::Rows::all : rules_.rows, 0);
    if (!is_grouped()) {
      Group& group = state.groups[GroupTable::null_group];
      for (std::size_t row = 0; row < rows.size; ++row) group.complete_count += rows.get_count(row);
      if (rows.size > 0) get_summary(group).add(rows, state.workspace.summary, cancellation);
    } else if (is_order_dependent()) {
      state.pending.emplace_back(batch, rows);
    } else {
      distribute(batch, rows, state.groups, state.workspace, cancellation);
    }
  }

  void combine(SinkState& sink_state, Cancellation& cancellation) override {
    auto& state = static_cast<State&>(sink_state);
    for (const auto& [batch, rows] : state.pending)
      distribute(batch, rows, total_, state.workspace, cancellation);
    state.pending.clear();
    if (is_grouped() && is_order_dependent()) return;
    const auto merge = [&](Id group, Id other) {
      merge_group(total_[group], state.groups[other], cancellation);
    };
    if (is_grouped()) return total_.combine(state.groups, cancellation, merge);
    merge(GroupTable::null_group, GroupTable::null_group);
  }

  void finalize(ScanResult result, ExecutionContext context) override {
    scan_ = std::move(result);
    design_ = choose_streamed_terms(scan_.columns, rules_);
    order_ = total_.table().sort(context.cancellation);
  }

  // The rest is for after finalize(). Groups are numbered in order.

  // Whether only the retained rows can give some group the result of a call on that group alone:
  // one has an infinity, an integer that no double holds, or a column without a value.
  bool needs_rows() const {
    if (!is_grouped()) return false;
    const auto has_empty_column = [&](Id group) {
      return contains(total_[group].missing_counts,
                      static_cast<std::uint64_t>(total_.table().get_row_count(group)));
    };
    return has_remainders_ || std::ranges::any_of(design_.terms(), &Term::has_infinity) ||
           (rules_.rows == TermRules::Rows::complete &&
            std::ranges::any_of(order_, has_empty_column));
  }

  std::span<const Column> get_columns() const { return scan_.columns; }
  std::size_t get_term_count() const { return design_.terms().size(); }
  std::size_t get_group_count() const { return order_.size(); }
  Figure get_key(std::size_t index) const { return total_.table().get_key(order_[index]); }
  Group& get_group(std::size_t index) { return total_[order_[index]]; }

  Design get_design(std::size_t index) const {
    const Group& group = total_[order_[index]];
    Design design{design_.shared_terms, {}};
    design.row_count = is_grouped() ? total_.table().get_row_count(order_[index]) : scan_.row_count;
    if (rules_.rows == TermRules::Rows::complete && !terms_.empty()) {
      IncompleteRows incomplete;
      for (std::size_t i = 0; i < (is_grouped() ? group.missing_counts.size() : terms_.size()); ++i)
        incomplete.add_column(terms_[i].name, is_grouped()
                                                  ? group.missing_counts[i]
                                                  : scan_.columns[terms_[i].column].missing());
      design.diagnostics = incomplete.describe(static_cast<std::uint64_t>(design.row_count),
                                               static_cast<std::uint64_t>(group.complete_count));
    }
    design.diagnostics.add(design_.diagnostics);
    return design;
  }

  // Returns the summary of all the group's rows, and frees the group.
  std::unique_ptr<Summary> take_summary(Group& group, Workspace& workspace,
                                        Cancellation& cancellation) const {
    flush(group, workspace, cancellation);
    group.rows = {};
    return std::move(group.summary);
  }

 private:
  struct State final : SinkState {
    explicit State(const GroupKeys& keys) : groups(keys) {}

    Vector<TermEvaluator> evaluators;  // one for each pending batch
    Vector<std::pair<DecodedBatch, TermRows>> pending;
    Workspace workspace;
    GroupedAggregate<Group> groups;
  };

  bool is_grouped() const { return !keys_.collations.empty(); }

  Summary& get_summary(Group& group) const {
    if (!group.summary) group.summary = std::make_unique<Summary>(terms_.size(), options_);
    return *group.summary;
  }

  void flush(Group& group, Workspace& workspace, Cancellation& cancellation) const {
    Summary& summary = get_summary(group);
    group.rows.for_each_block(terms_.size(), workspace.rows, [&](const TermRows& rows) {
      summary.add(rows, workspace.summary, cancellation);
    });
    group.rows.clear();
  }

  // Returns whether the row is complete.
  bool count_missing(const TermRows& rows, std::size_t row, Group& group) const {
    bool is_complete = true;
    for (std::size_t i = 0; i < terms_.size(); ++i) {
      if (!std::isnan(rows.terms[i].values[row])) continue;
      group.missing_counts.resize(terms_.size());
      group.missing_counts[i] += static_cast<std::uint64_t>(rows.get_count(row));
      is_complete = false;
    }
    return is_complete;
  }

  void distribute(const DecodedBatch& batch, const TermRows& rows, GroupedAggregate<Group>& groups,
                  Workspace& workspace, Cancellation& cancellation) const {
    if (std::ranges::any_of(rows.terms, &TermBlock::has_remainders)) has_remainders_ = true;
    const bool may_be_incomplete = rules_.rows == TermRules::Rows::complete &&
                                   std::ranges::any_of(rows.terms, &TermBlock::has_missing);
    const std::span ids = groups.assign(batch);
    if (groups.size() > RecordBatch::max_rows) {
      for (const Id id : ids) groups[id].rows.prefetch_end();
    }
    for (std::size_t row = 0; const Id id : ids) {
      Group& group = groups[id];
      if (!may_be_incomplete || count_missing(rows, row, group)) {
        group.complete_count += rows.get_count(row);
        group.rows.append(rows, row);
      }
      ++row;
      // A small group keeps all its rows, so that a model can pass over them again.
      if (group.rows.size() >= (group.summary ? 1 : 2) * RecordBatch::max_rows) [[unlikely]] {
        flush(group, workspace, cancellation);
      }
    }
  }

  void merge_group(Group& group, Group& other, Cancellation& cancellation) const {
    group.complete_count += std::exchange(other.complete_count, 0);
    group.rows.append(other.rows);
    if (!other.missing_counts.empty()) group.missing_counts.resize(terms_.size());
    for (std::size_t i = 0; i < other.missing_counts.size(); ++i)
      group.missing_counts[i] += other.missing_counts[i];
    if (other.summary) get_summary(group).merge(*other.summary, cancellation);
  }

  TermRules rules_;
  Summary::Options options_;
  GroupKeys keys_;
  Vector<Term> terms_;
  GroupedAggregate<Group> total_;
  mutable std::atomic<bool> has_remainders_ = false;
  ScanResult scan_;
  Design design_;
  Buffer<Id, 8> order_;
};

}  // namespace covary
