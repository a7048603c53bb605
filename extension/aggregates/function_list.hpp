// The list of statistics. Each row becomes an aggregate and a window function, with and without
// `count`, in its one-number and its JSON spelling.
#pragma once

#include <span>
#include <string_view>
#include <variant>

#include "aggregates/accumulator.hpp"
#include "aggregates/fit_accumulator.hpp"
#include "summaries/contingency.hpp"
#include "summaries/groups.hpp"
#include "summaries/moments.hpp"
#include "summaries/pairs.hpp"
#include "summaries/samples.hpp"

namespace covary {

using OneNumber = Accumulator<Univariate, NumberArgument>;
using TwoNumbers = Accumulator<Moments, NumberArgument, NumberArgument>;
using RankedNumbers = Accumulator<Pairs, NumberArgument, NumberArgument>;
using Frequencies = Accumulator<Pairs, FrequencyArgument, ShareArgument>;
using TwoLabels = Accumulator<Contingency, LabelArgument, LabelArgument>;
using GroupedNumber = Accumulator<Groups, NumberArgument, LabelArgument>;
using TwoFlags = Accumulator<Contingency, FlagArgument, FlagArgument>;
using FlagByCategory = Accumulator<Contingency, FlagArgument, CategoryArgument>;
using RankedInGroups = Accumulator<Samples, NumberArgument, LabelArgument>;
using FlagByScore = Accumulator<Samples, FlagArgument, NumberArgument>;

// A formula, tagged with the accumulator that feeds it.
template <class AccumulatorType>
struct FormulaOn {
  using Input = AccumulatorType;
  Input::Formula formula = nullptr;  // none for a state
};

struct Statistic {
  enum class Forms { with_json, number_only, json_only, state };

  bool has_plain_name() const { return forms != Forms::json_only; }
  bool has_json() const { return forms == Forms::with_json || forms == Forms::json_only; }

  std::string_view name;
  std::variant<FormulaOn<OneNumber>, FormulaOn<TwoNumbers>, FormulaOn<RankedNumbers>,
               FormulaOn<TwoLabels>, FormulaOn<GroupedNumber>, FormulaOn<TwoFlags>,
               FormulaOn<FlagByCategory>, FormulaOn<RankedInGroups>, FormulaOn<FlagByScore>,
               FormulaOn<Frequencies>, FormulaOn<FitAccumulator>>
      computation;
  std::string_view result_key;  // the figure that the one-number form returns
  Forms forms = Forms::with_json;
};

std::span<const Statistic> function_list();

// A saved state from the functions that make one, and a report from all others.
struct Answer {
  // With `is_last`, nothing more is asked of the input.
  template <class Input>
  Answer(const Statistic& statistic, Input& input, Report::Detail detail, Cancellation cancellation,
         bool is_last)
      : report(statistic.result_key, detail, cancellation) {
    if constexpr (Input::has_states) {
      if (statistic.forms == Statistic::Forms::state) {
        state = input.state(cancellation);
        return;
      }
    }
    input.report(std::get<FormulaOn<Input>>(statistic.computation).formula, report, is_last);
  }

  Report report;
  String state;  // empty if it is a report
};

}  // namespace covary
