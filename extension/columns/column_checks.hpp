// Checks that a column can be used as a function needs, and the errors for one that cannot.
#pragma once

#include "base/execution_context.hpp"
#include "columns/column.hpp"

namespace covary {

// For a task on each of the columns: without workers, unless they would repay their start.
inline ExecutionContext get_column_context(std::span<const Column> columns,
                                           ExecutionContext context) {
  const std::size_t cell_count = columns.empty() ? 0 : columns.size() * columns[0].size();
  return {context.cancellation, cell_count < cells_worth_a_thread ? 0 : context.workers};
}

// How to parse another table's column as this one was parsed.
ColumnParseOptions get_matching_options(const Column& column);
// "has 'x', ...", if a column could not be parsed as another table's numbers or dates were.
String describe_mismatch(const Column& column, bool holds_dates, std::string_view first_table);
// "has 'x', not a number; ...", for a column that does not hold numbers.
String describe_non_numbers(const Column& column, std::string_view remedies);

// Throws unless the column holds numbers. `remedies` are arguments that the function has.
void require_numbers(const Column& column, std::string_view remedies);
// The same, where more than their order matters.
void require_finite(const Column& column, std::string_view remedies);

}  // namespace covary
