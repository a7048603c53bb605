// Exact sums of a number column for each label. The size grows with the number of labels.
#pragma once

#include "summaries/moments.hpp"
#include "values/label_counts.hpp"

namespace covary {

struct Groups {
  using SumsByLabel = Tally<OwnedLabel, PowerSums>;
  using Group = SumsByLabel::Entry;

  [[gnu::always_inline]] void add(Number value, const Label& label, Count count) {
    add_group(label, count).add(value.dyadic(), count);
  }

  // Counts rows of a group. Their values are for the caller to add to the sums returned.
  [[gnu::always_inline]] PowerSums& add_group(const Label& label, Count count) {
    n += count;
    return groups[groups.add(label, count)].payload;
  }

  // The same for Batched, which has already added to n.
  using Row = LabelledNumber;
  bool outgrows_cache() const { return groups.outgrows_cache(); }
  void add_held(std::span<const Row> held) {
    groups.prefetch_keys(held.size(), [&](std::size_t i) -> const Label& { return held[i].label; });
    for (const Row& row : held) {
      groups[groups.add<Label>(row.label, row.count)].payload.add(row.value.dyadic(), row.count);
    }
  }

  void merge(const Groups& other, Cancellation& cancellation) {
    other.groups.for_each([&](const Group& group) {
      cancellation.advance(32);
      add_group(group.key, group.count).add(group.payload);
    });
  }

  static WideFloat mean(const Group& group) {
    return group.payload.sum.total().rounded() / group.count;
  }
  // The mean of a less the mean of b.
  static WideFloat mean_difference(const Group& a, const Group& b) {
    return ExactSum::scaled_difference(b.count, a.payload.sum, a.count, b.payload.sum).rounded() /
           (Int128{a.count} * b.count);
  }
  // Σ(x - mean)² within the group.
  static WideFloat variation(const Group& group) {
    return group.payload.scaled_variation(group.count).rounded() / group.count;
  }

  Count n = 0;
  SumsByLabel groups;
};

}  // namespace covary
