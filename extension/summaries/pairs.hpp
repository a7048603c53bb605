// Every row of two number columns, for statistics on their ranks.
#pragma once

#include "summaries/row_store.hpp"

namespace covary {

struct Pairs {
  [[gnu::always_inline]] void add(Number a, Number b, Count count) {
    n += count;
    rows.add(OrderKey::of(a), OrderKey::of(b), count);
  }

  void merge(const Pairs& other, Cancellation& cancellation) {
    n += other.n;
    rows.append(other.rows, {}, cancellation);
  }

  Pairs copy() const { return {n, rows.copy()}; }

  Count n = 0;
  RowStore rows;
};

}  // namespace covary
