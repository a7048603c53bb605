// The whole terms of a model, such as a label or an interaction, and their coding as numbers.
#pragma once

#include "base/indexes.hpp"
#include "columns/target.hpp"

namespace covary {

// A number column, the indicator of one level of a label column, or a product of those.
struct Term {
  String name;
  String column_name;
  std::size_t column;  // among those read; the first of a product
  std::optional<Id> level = {};
  Diagnostics diagnostics = {};  // which name the reference levels
  bool has_infinity = false;     // which is given as 0, and only where all rows are used
};

// The levels of a label column that the complete rows have.
struct Levels {
  Vector<OwnedLabel> labels;  // ascending
  Vector<Id> ids;             // in the column, by level
  Vector<Id> indexes;         // by id
  std::size_t reference = 0;  // the index of the level that has no contrast
};

// Each row is in one cell, a combination of the labels' levels, so at most one of an effect's terms
// is not 0 in it. That term is the product of the effect's numbers.
struct DesignEffect {
  static constexpr Id no_term = std::numeric_limits<Id>::max();

  bool is_number() const { return labels.empty() && columns.size() == 1; }
  bool is_indicator() const { return labels.size() == columns.size(); }
  bool includes(const DesignEffect& other) const {
    return std::ranges::all_of(other.columns, [&](std::size_t i) { return contains(columns, i); });
  }
  // `get_level(column)` returns a level's index. The first label varies fastest.
  template <class GetLevel>
  std::size_t get_cell(std::span<const Levels> levels, GetLevel get_level) const {
    std::size_t cell = 0;
    for (std::size_t i = labels.size(); i-- > 0;)
      cell = cell * levels[labels[i]].labels.size() + get_level(labels[i]);
    return cell;
  }

  String name;
  ColumnList columns;
  ColumnList labels = {};  // those of `columns` that hold labels
  Vector<Id> terms_by_cell = {};
  Vector<std::uint8_t> has_rows = {};  // by cell; empty if all have
  std::size_t first_term = 0;
  std::size_t term_count = 1;
};

Term create_number_term(std::span<const Column> columns, std::size_t index);

// The reference is the commonest level in `rows`, unless it is specified. For an event, it is one
// with both outcomes if there is any, so that the others have something finite to differ from.
Levels find_levels(const Column& column, std::span<const Id> rows, const Target* target);

// Appends the effect of these columns and its terms. `levels` is by column, and empty for numbers.
void add_effect(std::span<const Column> columns, std::span<const Levels> levels,
                const ColumnList& factors, Vector<DesignEffect>& effects, Vector<Term>& terms);

}  // namespace covary
