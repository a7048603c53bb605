// Feeds rows of cells to a summary by the rules of its arguments, and reports on the result.
#pragma once

#include <array>
#include <tuple>
#include <type_traits>
#include <utility>

#include "aggregates/arguments.hpp"
#include "statistics/report.hpp"
#include "summaries/held_rows.hpp"
#include "summaries/states.hpp"

namespace covary {

// A summary that holds rows is used up by its statistic, which sorts them in place.
template <class Summary>
concept HoldsRows = requires(const Summary& summary) { summary.copy(); };

inline constexpr int any_arity = -1;

// A summary, and the number of rows that were skipped on the way to it.
template <class SummaryType>
class CountedSummary : public HostAllocated {
 public:
  using Summary = SummaryType;
  using Formula = void (*)(std::conditional_t<HoldsRows<Summary>, Summary&&, const Summary&>,
                           Report&);

  // With `is_last`, nothing more is asked of this accumulator, and rows need not be copied.
  void report(Formula formula, Report& report, bool is_last) {
    Summary& all = summary_.finished();
    report.declare("n skipped reason");
    report.set("n", all.n);
    report.set("skipped", skipped_);
    if constexpr (HoldsRows<Summary>) {
      if (is_last) return formula(std::move(all), report);
      formula(all.copy(), report);
    } else {
      formula(all, report);
    }
  }

  Summary& summary() { return summary_.finished(); }

  // As if the other's rows had been added here. It uses up the other.
  void merge(CountedSummary&& other, Cancellation& cancellation) {
    skipped_ += checked_change(skipped_, other.skipped_);
    checked_change(summary_.n(), other.summary_.n());
    if (summary_.n() == 0) {
      summary_ = std::move(other.summary_);
    } else {
      summary_.finished().merge(other.summary(), cancellation);
    }
  }

  // These two are for summaries that have a state_kind. NULL is a state of no rows.
  void add_state(const Cell& state, int sign, int position, Cancellation cancellation) {
    if (state.type == Cell::Type::null) return;
    StateReader in(state, position, state_kind<Summary>, cancellation);
    CountedSummary saved;
    saved.skipped_ = in.read_count();
    read_summary(in, saved.summary_.finished());
    in.finish();
    if (sign > 0) return merge(std::move(saved), cancellation);
    skipped_ += checked_change(skipped_, -saved.skipped_);
    checked_change(summary_.n(), -saved.summary_.n());
    subtract(summary_.finished(), saved.summary(), cancellation);
  }

  String state(Cancellation cancellation) {
    StateWriter out(state_kind<Summary>.value());
    out.write_count(skipped_);
    write_summary(summary(), out, cancellation);
    return std::move(out).finish();
  }

 protected:
  Batched<Summary> summary_;
  Count skipped_ = 0;
};

template <class Summary, class... Arguments>
class Accumulator : public CountedSummary<Summary> {
 public:
  static constexpr int arity = sizeof...(Arguments);
  static constexpr std::array kinds{Arguments::kind...};
  // A flag would pass for any label in a state, so statistics on flags take none.
  static constexpr bool has_states =
      state_kind<Summary> && !(std::is_same_v<Arguments, FlagArgument> || ...);

  // cell_at(i) gives the cell of argument i. A negative count takes the row out again.
  template <class CellAt>
  [[gnu::always_inline]] void add(CellAt cell_at, Count count) {
    add(cell_at, count, std::index_sequence_for<Arguments...>());
  }

 private:
  template <class CellAt, std::size_t... Index>
  [[gnu::always_inline]] void add(CellAt cell_at, Count count,
                                  std::index_sequence<Index...> /*indices*/) {
    std::tuple<typename Arguments::Value...> values;
    bool is_complete = true;
    // Every argument is read, so that a bad value is an error even beside a missing one.
    ((is_complete &= read<Arguments, Index>(cell_at, std::get<Index>(values))), ...);
    const Count total = is_complete ? summary_.n() : skipped_;
    if (total + count > max_count) [[unlikely]] {
      refuse_total_count();
    }
    if (!is_complete) {
      skipped_ += count;
    } else if (count != 0) {
      summary_.add(count, std::get<Index>(values)...);
    }
  }

  template <class Argument, std::size_t Index, class CellAt>
  [[gnu::always_inline]] static bool read(CellAt cell_at, Argument::Value& value) {
    const Reading reading = Argument::read(cell_at(Index), value);
    if (reading == Reading::invalid) [[unlikely]] {
      refuse<Argument>(cell_at, Index);
    }
    return reading == Reading::value;
  }

  template <class Argument, class CellAt>
  [[noreturn, gnu::noinline, gnu::cold]] static void refuse(CellAt cell_at, std::size_t index) {
    if constexpr (std::is_same_v<std::tuple<Arguments...>,
                                 std::tuple<NumberArgument, LabelArgument>>) {
      refuse_grouped_value(cell_at(0), cell_at(1));
    }
    refuse_argument(static_cast<int>(index) + 1, Argument::complaint(cell_at(index)));
  }

  using CountedSummary<Summary>::summary_;
  using CountedSummary<Summary>::skipped_;
};

}  // namespace covary
