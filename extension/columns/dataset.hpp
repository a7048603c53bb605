// Columns that contain all their rows, for a model that needs them.
#pragma once

#include "columns/weights.hpp"
#include "statistics/report.hpp"

namespace covary {

// If the source is grouped, each group's rows lie together.
struct Dataset {
  struct Group {
    Figure key;
    std::size_t first;
    std::size_t size;
    std::uint64_t dropped_rows;  // the observations without a target
  };

  // The result refers to this dataset, which must outlive it.
  Dataset get_part(const Group& group) const;

  Vector<Column> columns;
  Weights weights;
  // By row, if they are coded, as find_events() does. That is done once, for all groups.
  Vector<Id> outcomes = {};
  Vector<Group> groups = {};  // in order
};

Vector<Column> get_column_parts(std::span<const Column> columns, const Dataset::Group& group);

}  // namespace covary
