// The rule for statistics that take exactly two labels.
#pragma once

#include <array>
#include <optional>

#include "statistics/report.hpp"
#include "values/cell.hpp"
#include "values/label_counts.hpp"

namespace covary {

// Their ids in SQL's sort order, or none if there are fewer. A third label is an error that names
// `alternative`, the function to use instead.
template <class Labels>
std::optional<std::array<Id, 2>> two_labels(const Labels& labels, int argument,
                                            std::string_view alternative, Report& report) {
  if (labels.size() < 2) return std::nullopt;
  const auto ids = ids_in_label_order(labels, report.cancellation());
  if (ids.size() > 2) {
    throw InputError("argument ", argument, " has a third label, ", describe(labels[ids[2]].key),
                     ", after ", describe(labels[ids[0]].key), " and ",
                     describe(labels[ids[1]].key), "; keep two with WHERE, or use ", alternative,
                     "()");
  }
  return std::array{ids[0], ids[1]};
}

// The same for the groups of a two-sample test, which it names in the report.
template <class Labels>
std::optional<std::array<Id, 2>> report_two_groups(const Labels& groups,
                                                   std::string_view alternative, Report& report) {
  report.declare("label_1 label_2 n_1 n_2");
  const auto ids = two_labels(groups, 2, alternative, report);
  if (!ids) {
    report.undefined("fewer than 2 groups");
  } else if (report.is_full()) {
    report.set("label_1", Figure{groups[(*ids)[0]].key});
    report.set("label_2", Figure{groups[(*ids)[1]].key});
    report.set("n_1", groups[(*ids)[0]].count);
    report.set("n_2", groups[(*ids)[1]].count);
  }
  return ids;
}

}  // namespace covary
