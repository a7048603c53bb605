#include "fuzz/exercise_state.hpp"

#include <cmath>
#include <cstring>
#include <stdexcept>

#include "aggregates/function_list.hpp"
#include "aggregates/state_arithmetic.hpp"

namespace testing {
namespace {

using covary::Cell;

template <class Input>
void run_statistic(const covary::Statistic& statistic, covary::FormulaOn<Input> computation,
                   const Cell& state) {
  if constexpr (Input::has_states) {
    if (computation.formula == nullptr) return;
    const auto detail =
        statistic.has_json() ? covary::Report::Detail::full : covary::Report::Detail::result_only;
    covary::Report report(statistic.result_key, detail);
    try {
      Input input;
      input.add_state(state, 1, 1, {});
      input.report(computation.formula, report, true);
    } catch (const covary::InputError&) {
      return;  // another kind of state, a third label, and so on
    }
    for (const covary::Field& field : report.fields()) {
      const double* real = std::get_if<double>(&field.figure.value);
      if (real != nullptr && std::isnan(*real)) {
        throw std::logic_error("a figure is NaN");
      }
    }
  }
}

}  // namespace

bool exercise_state(std::string bytes) {
  if (bytes.size() >= sizeof(std::uint32_t)) {
    const std::size_t checked = bytes.size() - sizeof(std::uint32_t);
    const std::uint32_t checksum = covary::crc32({bytes.data(), checked});
    std::memcpy(&bytes[checked], &checksum, sizeof checksum);
  }
  const Cell state{Cell::Type::blob, {}, bytes};
  try {
    if (covary::combine_states(state, 1, {}, {}) != state.bytes) {
      throw std::logic_error("a state has two spellings");
    }
    const covary::String doubled = covary::combine_states(state, 1, state, {}).value_or("");
    if (covary::combine_states({Cell::Type::blob, {}, doubled}, -1, state, {}) != state.bytes) {
      throw std::logic_error("subtracting does not undo adding");
    }
  } catch (const covary::InputError&) {
    return false;
  }
  for (const covary::Statistic& statistic : covary::function_list()) {
    std::visit([&](auto computation) { run_statistic(statistic, computation, state); },
               statistic.computation);
  }
  return true;
}

}  // namespace testing
