// median() and the percentiles, for a connection that lacks SQLite's own. They give the results of
// those: https://sqlite.org/percentile.html
#include "sqlite/functions.hpp"

#include "aggregates/arguments.hpp"
#include "sqlite/aggregate_context.hpp"
#include "sqlite/host.hpp"
#include "sqlite/statement.hpp"
#include "summaries/ordered_values.hpp"

namespace covary {

namespace {

struct PercentileFunction {
  static const PercentileFunction& of(sqlite3_context* context) {
    return *static_cast<const PercentileFunction*>(sqlite3_user_data(context));
  }

  const char* name;
  int arity;
  double whole;  // the second argument's greatest value
  bool is_discrete;
};

constexpr auto percentile_functions =
    std::to_array<PercentileFunction>({{"median", 1, 1, false},
                                       {"percentile", 2, 100, false},
                                       {"percentile_cont", 2, 1, false},
                                       {"percentile_disc", 2, 1, true}});

struct Percentile {
  void read_fraction(const Cell& cell, double whole) {
    Number given;
    if (read_number(cell, given) != Reading::value || given.as_double() < 0 ||
        given.as_double() > whole)
      refuse_argument(2, concat(describe(cell), ", not a number from 0 to ", whole));
    if (!std::exchange(has_fraction, true)) fraction = given.as_double() / whole;
    if (std::abs(given.as_double() / whole - fraction) > 0.001)
      refuse_argument(2, concat(describe(cell), ", but must be the same in all rows"));
  }

  double result(bool is_discrete) {
    const double position = fraction * static_cast<double>(values.size() - 1);
    const auto [low, high] = values.get_pair(static_cast<std::size_t>(position));
    const double part = is_discrete ? 0 : position - std::floor(position);
    return std::isinf(high - low) ? low * (1 - part) + high * part : low + (high - low) * part;
  }

  OrderedValues values;
  double fraction = 0.5;
  bool has_fraction = false;
};

using PercentileContext = AggregateContext<Percentile>;

template <bool Enters>
void step_percentile(sqlite3_context* context, int argc, sqlite3_value** argv) noexcept {
  try {
    Percentile& state = PercentileContext::open(context);
    if (argc == 2) state.read_fraction(to_cell(argv[1]), PercentileFunction::of(context).whole);
    Number value;
    const Reading reading = read_number(to_cell(argv[0]), value);
    if (reading == Reading::invalid) refuse_argument(1, describe_bad_number(to_cell(argv[0])));
    if (reading == Reading::missing) return;
    if (Enters) return state.values.add(value.as_double());
    Cancellation cancellation = cancellation_of(context);
    state.values.remove(value.as_double(), cancellation);
  } catch (...) {
    PercentileContext::close(context);
    fail(context, PercentileFunction::of(context).name);
  }
}

template <bool IsLast>
void finish_percentile(sqlite3_context* context) noexcept {
  // Selection is quicker than a sort, but cannot be interrupted.
  constexpr std::size_t most_selected = 20'000'000;
  try {
    if (Percentile* state = PercentileContext::find(context);
        state != nullptr && state->values.size() > 0) {
      Cancellation cancellation = cancellation_of(context);
      if (!IsLast || state->values.size() > most_selected) state->values.sort(cancellation);
      sqlite3_result_double(context, state->result(PercentileFunction::of(context).is_discrete));
    }
  } catch (...) {
    PercentileContext::close(context);
    fail(context, PercentileFunction::of(context).name);
  }
  if (IsLast) PercentileContext::close(context);
}

}  // namespace

void register_percentiles(Registry& registry, const HostFunctions& host) {
  for (const PercentileFunction& function : percentile_functions) {
    if (host.has(function.name)) continue;
    registry.change_function(function.name, function.arity, [&] {
      return sqlite3_create_window_function(
          registry.db, function.name, function.arity, pure_function,
          const_cast<PercentileFunction*>(&function), step_percentile<true>,
          finish_percentile<true>, finish_percentile<false>, step_percentile<false>, nullptr);
    });
  }
}

}  // namespace covary
