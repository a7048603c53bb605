// The reader's own account of each column.
#pragma once

#include "base/execution_context.hpp"
#include "columns/column_diagnostics.hpp"
#include "statistics/report.hpp"

namespace covary {

struct Description {
  String name;
  std::optional<String> format;
  std::uint64_t n = 0;
  std::uint64_t missing = 0;
  ColumnDiagnostics appraisal;
  Figure mean;
  std::optional<double> stddev;
  std::array<Figure, 5> quartiles;  // from the least value to the greatest
  Figure mode;
  std::optional<Count> mode_count;
  std::string_view scan;
};

// `names` are those of all the source's columns.
Vector<Description> describe_columns(std::span<const Column> columns, std::span<const String> names,
                                     ExecutionContext context);

}  // namespace covary
