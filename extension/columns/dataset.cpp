#include "columns/dataset.hpp"

namespace covary {

Dataset Dataset::get_part(const Group& group) const {
  Dataset part{get_column_parts(columns, group), weights.part(group.first, group.size)};
  if (outcomes.empty()) return part;
  const auto codes = std::span(outcomes).subspan(group.first, group.size);
  part.outcomes.assign(codes.begin(), codes.end());
  return part;
}

Vector<Column> get_column_parts(std::span<const Column> columns, const Dataset::Group& group) {
  Vector<Column> parts;
  parts.reserve(columns.size());
  // Only the first column can be a required target.
  for (const Column& column : columns)
    parts.emplace_back(column, group.first, group.size, parts.empty() ? group.dropped_rows : 0);
  return parts;
}

}  // namespace covary
