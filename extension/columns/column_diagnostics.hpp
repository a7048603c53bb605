// Whether a column can serve as a predictor or a target, and what about it deserves a look.
#pragma once

#include "base/diagnostics.hpp"
#include "columns/sorted_column.hpp"

namespace covary {

enum class Kind { number, date, label, constant, empty, mixed, identifier };

std::string_view name_of(Kind kind);

struct ColumnDiagnostics {
  bool is_usable() const { return kind <= Kind::label; }

  Kind kind = Kind::empty;
  std::optional<std::size_t> distinct_values;  // unless it is mixed
  bool is_probable_id = false;
  Diagnostics notes;  // why it is not usable, or what looks wrong
};

ColumnDiagnostics appraise(const SortedColumn& values);
// For a column that does not hold numbers.
ColumnDiagnostics appraise(const Column& column);

}  // namespace covary
