// The Accumulator for a response and any number of predictors. It takes no count.
#pragma once

#include "aggregates/accumulator.hpp"
#include "summaries/cross_products.hpp"

namespace covary {

class FitAccumulator : public CountedSummary<CrossProducts> {
 public:
  static constexpr int arity = any_arity;
  static constexpr std::array kinds{NumberArgument::kind, NumberArgument::kind};  // at the least
  static constexpr bool has_states = true;

  template <int Sign, class CellAt>
  void add(CellAt cell_at, std::size_t arguments) {
    // Its state is too small to need interrupting.
    if (arguments == 1) return add_state(cell_at(0), Sign, 1, {});
    if (sums().columns() != arguments || arguments == 0) start(arguments);
    std::array<Dyadic, CrossProducts::most_columns> row;
    bool is_complete = true;
    for (std::size_t i = 0; i < arguments; ++i) {
      Number value;
      const Reading reading = read_number(cell_at(i), value);
      if (reading == Reading::invalid) {
        refuse_argument(static_cast<int>(i) + 1, describe_bad_number(cell_at(i)));
      }
      is_complete &= reading == Reading::value;
      row[i] = value.dyadic();
    }
    if (is_complete) {
      sums().add<Sign>({row.data(), arguments});
    } else {
      skipped_ += Sign;
    }
  }

 private:
  CrossProducts& sums() { return summary_.finished(); }

  void start(std::size_t arguments) {
    if (arguments < 2 || arguments > CrossProducts::most_columns) {
      throw InputError("it takes a response and from 1 to ", CrossProducts::most_columns - 1,
                       " predictors");
    }
    sums().set_columns(arguments);
  }
};

}  // namespace covary
