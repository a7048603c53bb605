// Counts of each pair of labels, with the margins. Empty cells take no room.
#pragma once

#include "values/label_counts.hpp"

namespace covary {

struct Contingency {
  struct Place {
    std::uint64_t hash() const { return mix(row, column); }
    friend bool operator==(Place a, Place b) = default;

    Id row;
    Id column;
  };

  // A non-empty cell, with what its expected count row_total * column_total / n is made of.
  struct CellCounts {
    Int128 margins() const { return Int128{row_total} * column_total; }

    Place place;
    Count observed;
    Count row_total;
    Count column_total;
  };

  [[gnu::always_inline]] void add(const Label& a, const Label& b, Count count) {
    n += count;
    cells.add(Place{rows.add(a, count), columns.add(b, count)}, count);
  }

  // The same for Batched, which has already added to n.
  struct Row {
    Row(const Label& first, const Label& second, Count times) : a(first), b(second), count(times) {}

    OwnedLabel a;
    OwnedLabel b;
    Count count = 0;
    Place place{};
  };
  bool outgrows_cache() const { return cells.outgrows_cache(); }
  void add_held(std::span<Row> held) {
    rows.prefetch_keys(held.size(), [&](std::size_t i) -> const Label& { return held[i].a; });
    columns.prefetch_keys(held.size(), [&](std::size_t i) -> const Label& { return held[i].b; });
    for (Row& row : held) {
      row.place = {rows.add<Label>(row.a, row.count), columns.add<Label>(row.b, row.count)};
    }
    cells.prefetch_keys(held.size(), [&](std::size_t i) { return held[i].place; });
    for (const Row& row : held) cells.add(row.place, row.count);
  }

  // A sign of -1 takes out the other's rows, which must all be in this one.
  void merge(const Contingency& other, Cancellation& cancellation, int sign = 1) {
    n += sign * other.n;
    const auto row_ids = rows.merge<Label>(other.rows, cancellation, sign);
    const auto column_ids = columns.merge<Label>(other.columns, cancellation, sign);
    other.cells.for_each([&](const auto& cell) {
      cancellation.advance(16);
      cells.add(Place{row_ids[cell.key.row], column_ids[cell.key.column]}, sign * cell.count);
    });
  }

  Count count_of(const Label& a, const Label& b) const {
    const auto row = rows.find(a);
    const auto column = columns.find(b);
    return row && column ? cells.count_of(Place{*row, *column}) : 0;
  }

  // Returns the sum of margins() over the empty cells, which are too many to visit.
  template <class Visitor>
  Int128 for_each_cell(Visitor visit) const {
    Int128 empty_margins = Int128{n} * n;
    for (Id id = 0; id < cells.id_limit(); ++id) {
      prefetch_ahead(id, cells.id_limit(), [&](std::size_t later) {
        prefetch(rows[cells[static_cast<Id>(later)].key.row].count);
        prefetch(columns[cells[static_cast<Id>(later)].key.column].count);
      });
      const auto& cell = cells[id];
      if (cell.count == 0) continue;
      const CellCounts counts{cell.key, cell.count, rows[cell.key.row].count,
                              columns[cell.key.column].count};
      empty_margins -= counts.margins();
      visit(counts);
    }
    return empty_margins;
  }

  Count df() const {
    return (static_cast<Count>(rows.size()) - 1) * (static_cast<Count>(columns.size()) - 1);
  }

  Count n = 0;
  LabelCounts rows;     // of the first argument
  LabelCounts columns;  // of the second
  Tally<Place, NoPayload, 16> cells;
};

}  // namespace covary
