#include "kernels/cross_counts.hpp"

#include "summaries/held_rows.hpp"

namespace covary {

Contingency cross(const Coding& rows, const Coding& columns, std::span<const Count> row_counts,
                  Cancellation& cancellation, std::size_t row_limit, std::size_t column_limit) {
  Batched<Contingency> table;
  const std::size_t n = rows.codes.size();
  const auto add = [&](std::size_t row, std::size_t column, Count count) {
    cancellation.advance(8);
    if (row >= row_limit || column >= column_limit) return;
    table.add(count, Label::integer(static_cast<Count>(row)),
              Label::integer(static_cast<Count>(column)));
  };
  if (std::uint64_t{rows.levels} * columns.levels > n || !row_counts.empty()) {
    for (std::size_t i = 0; i < n; ++i)
      add(rows.codes[i], columns.codes[i], row_counts.empty() ? 1 : row_counts[i]);
    return std::move(table.finished());
  }
  cancellation.advance(n);
  Vector<Id> counts(rows.levels * columns.levels);
  for (std::size_t i = 0; i < n; ++i) ++counts[rows.codes[i] * columns.levels + columns.codes[i]];
  for (std::size_t cell = 0; cell < counts.size(); ++cell) {
    if (counts[cell] > 0) add(cell / columns.levels, cell % columns.levels, counts[cell]);
  }
  return std::move(table.finished());
}

}  // namespace covary
