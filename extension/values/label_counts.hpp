// Rows counted by label, and labels in SQL's order.
#pragma once

#include <span>

#include "base/failure.hpp"
#include "base/tally.hpp"
#include "values/label.hpp"

namespace covary {

struct PlacedLabel {
  std::uint64_t key;  // for the sort's own use
  const Label* label;
  std::uint32_t id;
};

void sort_labels(std::span<PlacedLabel> labels, Cancellation& cancellation);

using LabelCounts = Tally<OwnedLabel>;

template <class Payload>
Buffer<Id, 8> ids_in_label_order(const Tally<OwnedLabel, Payload>& tally,
                                 Cancellation& cancellation) {
  Buffer<PlacedLabel, 16> labels;
  labels.reserve(tally.size());
  tally.for_each([&](const auto& entry) {
    labels.emplace_back(std::uint64_t{0}, &entry.key, tally.id_of(entry));
  });
  sort_labels(labels.span(), cancellation);
  Buffer<Id, 8> ids;
  ids.reserve(labels.size());
  for (const PlacedLabel& placed : labels) ids.emplace_back(placed.id);
  return ids;
}

template <class Payload, class Visitor>
void for_each_in_label_order(const Tally<OwnedLabel, Payload>& tally, Cancellation& cancellation,
                             Visitor visit) {
  const auto ids = ids_in_label_order(tally, cancellation);
  for (std::size_t i = 0; i < ids.size(); ++i) {
    cancellation.advance(16);
    prefetch_ahead(i, ids.size(), [&](std::size_t later) { prefetch(tally[ids[later]]); });
    visit(tally[ids[i]]);
  }
}

}  // namespace covary
