#include "models/regression/separation.hpp"

#include "columns/names.hpp"

namespace covary {
namespace {

constexpr std::string_view or_firth = ", or use logit's method = 'firth'";

void refuse_pure_levels(const Column& column, std::span<const Id> events) {
  Vector<std::array<bool, 2>> has_outcome(column.labels().size());
  for (std::size_t row = 0; row < column.size(); ++row)
    has_outcome[column.label_id(row)][events[row]] = true;
  Vector<String> levels;
  for (Id id = 0; id < has_outcome.size(); ++id) {
    const auto [has_others, has_events] = has_outcome[id];
    if (has_others == has_events) continue;
    levels.push_back(concat(describe(column.labels()[id].key),
                            has_events ? " has only events" : " has no events"));
  }
  if (levels.empty()) return;
  throw UndefinedResultError(
      "separation: in ", quote(column.name()), ", ", list_some(levels),
      ", so there is no finite estimate; merge such levels in a query given to "
      "rows_of(), leave the column out",
      or_firth);
}

}  // namespace

void refuse_separation(const Column& column, std::span<const Id> events,
                       Cancellation& cancellation) {
  cancellation.advance(column.size());
  if (!column.holds_numbers()) return refuse_pure_levels(column, events);
  constexpr OrderKey top{~std::uint64_t{0}, 0};
  std::array lowest{top, top};
  std::array<OrderKey, 2> highest{};
  for (std::size_t row = 0; row < column.size(); ++row) {
    lowest[events[row]] = std::min(lowest[events[row]], column.key(row));
    highest[events[row]] = std::max(highest[events[row]], column.key(row));
    if (lowest[0] < highest[1] && lowest[1] < highest[0]) return;
  }
  const bool are_higher = lowest[1] >= highest[0];
  throw UndefinedResultError(
      "separation: ", quote(column.name()), " is at ", are_higher ? "least " : "most ",
      column.write((are_higher ? lowest : highest)[1].number()), " for every event, and at ",
      are_higher ? "most " : "least ", column.write((are_higher ? highest : lowest)[0].number()),
      " for every other row, so there is no finite estimate; it may be a leak, so leave it out",
      or_firth);
}

void require_convergence(const RegressionFit& fit, std::span<const String> names) {
  if (fit.outcome == RegressionFit::Outcome::converged) return;
  if (fit.outcome == RegressionFit::Outcome::failed) {
    throw UndefinedResultError(
        "the fit did not converge; look for extreme values, and for columns that nearly repeat "
        "each other");
  }
  double largest = 0;
  for (std::size_t i = 0; i < names.size(); ++i)
    largest = std::max(largest, std::abs(fit.coefficients[i + 1]));
  Vector<String> chief;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (std::abs(fit.coefficients[i + 1]) >= largest / 20) chief.push_back(quote(names[i]));
  }
  throw UndefinedResultError(
      "separation: with the other columns, ", list_some(chief),
      " can tell the outcome of some rows for certain, so there is no finite estimate; "
      "leave one out",
      or_firth);
}

}  // namespace covary
