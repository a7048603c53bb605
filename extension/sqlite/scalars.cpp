#include "sqlite/functions.hpp"

#include "aggregates/arguments.hpp"
#include "aggregates/distribution_functions.hpp"
#include "aggregates/state_arithmetic.hpp"
#include "sqlite/errors.hpp"
#include "sqlite/host.hpp"
#include "sqlite/values.hpp"
#include "values/date.hpp"
#include "values/formatted_number.hpp"

namespace covary {
namespace {

void to_number(sqlite3_context* context, int argc, sqlite3_value** argv) noexcept {
  try {
    const Cell cell = to_cell(argv[0]);
    const char mark = argc > 1 ? read_decimal_mark(to_cell(argv[1]), "argument 2") : '\0';
    if (const auto formatted = mark != 0 && cell.type == Cell::Type::text
                                   ? FormattedNumber::of(cell.bytes)
                                   : std::nullopt) {
      if (const auto value = formatted->value(mark)) return set_result(context, *value);
      if (mark == ',' && formatted->value('.'))
        refuse_argument(1, concat(describe(cell), ", not a number with a decimal comma"));
    }
    Number number;
    const Reading reading = read_number(cell, number);
    if (reading == Reading::invalid) refuse_argument(1, describe_bad_number(cell));
    if (reading == Reading::value) set_result(context, number);
  } catch (...) {
    fail(context, "to_number");
  }
}

void to_date(sqlite3_context* context, int argc, sqlite3_value** argv) noexcept {
  try {
    const Cell order = argc > 1 ? to_cell(argv[1]) : Cell();
    const auto text =
        iso_date(to_cell(argv[0]), order.type == Cell::Type::null
                                       ? std::nullopt
                                       : std::optional(read_date_order(order, "argument 2")));
    if (text) set_text_result(context, *text);
  } catch (...) {
    fail(context, "to_date");
  }
}

void distribution_function(sqlite3_context* context, int argc, sqlite3_value** argv) noexcept {
  const auto& function = *static_cast<const DistributionFunction*>(sqlite3_user_data(context));
  try {
    std::array<Cell, DistributionFunction::max_arity> cells;
    std::transform(argv, argv + argc, cells.begin(),
                   [](sqlite3_value* value) { return to_cell(value); });
    set_result(context, function.evaluate({cells.data(), static_cast<std::size_t>(argc)}));
  } catch (...) {
    fail(context, function.name);
  }
}

template <int Sign>
void state_arithmetic(sqlite3_context* context, int /*argc*/, sqlite3_value** argv) noexcept {
  try {
    const auto state =
        combine_states(to_cell(argv[0]), Sign, to_cell(argv[1]), cancellation_of(context));
    if (state) set_result(context, Cell{Cell::Type::blob, {}, *state});
  } catch (...) {
    fail(context, Sign > 0 ? "state_add" : "state_subtract");
  }
}

void version(sqlite3_context* context, int /*argc*/, sqlite3_value** /*argv*/) noexcept {
  sqlite3_result_text(context, COVARY_VERSION, -1, SQLITE_STATIC);
}

}  // namespace

void register_scalars(Registry& registry) {
  const auto add = [&](const char* name, int arity, auto function, const void* data = nullptr) {
    registry.add(name, arity, pure_function, data, function);
  };
  for (const DistributionFunction& function : distribution_functions()) {
    add(function.name, function.arity, distribution_function, &function);
  }
  add("to_number", 1, to_number);
  add("to_number", 2, to_number);
  add("to_date", 1, to_date);
  add("to_date", 2, to_date);
  add("state_add", 2, state_arithmetic<1>);
  add("state_subtract", 2, state_arithmetic<-1>);
  add("covary_version", 0, version);
}

}  // namespace covary
