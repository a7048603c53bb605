#include "models/screening/value_class.hpp"

#include <limits>

#include "columns/names.hpp"

namespace covary {

Figure ValueClass::label(const Column& column) const {
  if (!range && members.empty()) return {};
  if (!range && members.size() == 1 && !has_missing && !is_date(column.format()))
    return {members[0]};
  if (range && members.empty() && !has_missing && std::isinf(range->low.as_double()) &&
      range->high.as_double() > std::numeric_limits<double>::max())
    return {String("any number")};
  Vector<String> parts;
  if (range) {
    const auto [low, high] = *range;
    parts.push_back(concat("(", std::isinf(low.as_double()) ? "-inf" : column.write(low), ", ",
                           !std::isinf(high.as_double()) ? column.write(high) + "]"
                           : high.as_double() > 0        ? "inf)"
                                                         : "-inf]"));
  }
  for (const Label& member : members) {
    parts.push_back(member.is_number() ? column.write(member.as_number()) : spelling_of(member));
  }
  return {concat(list_some(parts), has_missing ? " or missing" : "")};
}

Vector<ValueClass> classes_between(std::span<const Number> cuts) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  Vector<ValueClass> classes(cuts.size() + 1);
  for (std::size_t i = 0; i < classes.size(); ++i) {
    classes[i].range = {i == 0 ? Number::real(-infinity) : cuts[i - 1],
                        i == cuts.size() ? Number::real(infinity) : cuts[i]};
  }
  return classes;
}

void add_missing_class(Vector<ValueClass>& classes) {
  if (std::ranges::none_of(classes, std::mem_fn(&ValueClass::has_missing)))
    classes.emplace_back().has_missing = true;
}

BinRow::BinRow(std::size_t place, const ValueClass& values, const Column& column,
               const BinTable& bins, std::size_t level)
    : number(place + 1),
      label(values.label(column)),
      is_missing(values.has_missing),
      n(bins.outcomes[level].total()),
      events(bins.outcomes[level].events),
      non_events(bins.outcomes[level].non_events),
      event_rate(bins.event_rate(level)) {
  const Evidence evidence = bins.evidence(level);
  woe = evidence.woe;
  iv = evidence.iv.to_double();
  // REAL, unless that would move the cut.
  const auto bound = [](Number cut) {
    return OrderKey::of(cut).remainder == 0 ? Figure{cut.as_double()} : Figure{cut.as_integer()};
  };
  if (values.range) {
    low = bound(values.range->low);
    high = bound(values.range->high);
  }
  FigureList listed;
  for (const OwnedLabel& member : values.members) {
    listed.push_back({member});
    for (const OwnedLabel& variant : column.get_case_variants(member)) listed.push_back({variant});
  }
  if (!listed.empty()) members = {std::move(listed)};
}

}  // namespace covary
