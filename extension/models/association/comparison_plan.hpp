// What a comparison of levels decides once, on the rows of all groups.
#pragma once

#include "columns/target.hpp"

namespace covary {

// The columns are the value and the label.
struct ComparisonPlan {
  enum class Measure { means, ranks };

  static constexpr std::size_t max_level_count = 1000;  // without a control

  // If the means are rates, it codes the outcomes of `whole`.
  ComparisonPlan(Dataset& whole, Measure compared, const Cell& specified_control,
                 const Cell& specified_event, Cancellation& cancellation);

  Measure measure;
  std::optional<OwnedLabel> control;
  std::optional<OwnedLabel> event;  // if the means are its rates
  Diagnostics diagnostics;

 private:
  void code_outcomes(Dataset& whole, const Cell& specified_event, Cancellation& cancellation);
};

}  // namespace covary
