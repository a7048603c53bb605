#include "aggregates/state_arithmetic.hpp"

#include "aggregates/accumulator.hpp"
#include "statistics/least_squares.hpp"

namespace covary {
namespace {

template <class Summary>
String combine(const Cell& first, int sign, const Cell& second, Cancellation cancellation) {
  CountedSummary<Summary> result;
  result.add_state(first, 1, 1, cancellation);
  result.add_state(second, sign, 2, cancellation);
  if constexpr (std::is_same_v<Summary, CrossProducts>) {
    // Only a fit can tell whether all the columns together are possible.
    if (sign < 0 && result.summary().n > 0) fit_least_squares(result.summary(), cancellation);
  }
  return result.state(cancellation);
}

}  // namespace

std::optional<String> combine_states(const Cell& first, int sign, const Cell& second,
                                     Cancellation cancellation) {
  const bool has_first = first.type != Cell::Type::null;
  if (!has_first && second.type == Cell::Type::null) return std::nullopt;
  switch (StateReader(has_first ? first : second, has_first ? 1 : 2, std::nullopt).kind()) {
    case StateKind::moments:
      return combine<Moments>(first, sign, second, cancellation);
    case StateKind::contingency:
      return combine<Contingency>(first, sign, second, cancellation);
    case StateKind::groups:
      return combine<Groups>(first, sign, second, cancellation);
    case StateKind::ols:
      return combine<CrossProducts>(first, sign, second, cancellation);
  }
  return std::nullopt;
}

}  // namespace covary
