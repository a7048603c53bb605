// Every row of a number column with its label, for tests on ranks.
#pragma once

#include "summaries/row_store.hpp"
#include "values/label_counts.hpp"

namespace covary {

struct Samples {
  [[gnu::always_inline]] void add(Number value, const Label& label, Count count) {
    n += count;
    rows.add(OrderKey::of(value), {labels.add(label, count), 0}, count);
  }
  [[gnu::always_inline]] void add(const Label& label, Number value, Count count) {
    add(value, label, count);
  }

  // The same for Batched, which has already added to n.
  using Row = LabelledNumber;
  bool outgrows_cache() const { return labels.outgrows_cache(); }
  void add_held(std::span<const Row> held) {
    labels.prefetch_keys(held.size(), [&](std::size_t i) -> const Label& { return held[i].label; });
    for (const Row& row : held) {
      rows.add(OrderKey::of(row.value), {labels.add<Label>(row.label, row.count), 0}, row.count);
    }
  }

  void merge(const Samples& other, Cancellation& cancellation) {
    n += other.n;
    rows.append(other.rows, labels.merge<Label>(other.labels, cancellation, 1).span(),
                cancellation);
  }

  Samples copy() const { return {n, labels.copy(), rows.copy()}; }

  Count n = 0;
  LabelCounts labels;
  RowStore rows;  // `key` is the value, and `other` the id of its label
};

}  // namespace covary
