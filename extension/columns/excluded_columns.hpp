// The columns and rows of its source that a fit or a matrix does not use.
#pragma once

#include <tuple>

#include "base/diagnostics.hpp"
#include "base/integers.hpp"

namespace covary {

// `code` has one parameter, the list of names.
class ExcludedColumns {
 public:
  void add(std::string_view name, DiagnosticCode code);
  void add_to(Diagnostics& diagnostics) const;

 private:
  Vector<std::pair<DiagnosticCode, Vector<String>>> names_by_code_;
};

// The rows that lack some value that a model needs.
class IncompleteRows {
 public:
  // Call it for each column that is used. `name` must outlive this object.
  void add_column(std::string_view name, std::uint64_t missing_count) {
    if (missing_count > max_missing_count_)
      std::tie(name_, max_missing_count_) = std::pair(name, missing_count);
  }
  Diagnostics describe(std::uint64_t row_count, std::uint64_t complete_count) const;

 private:
  std::string_view name_;
  std::uint64_t max_missing_count_ = 0;
};

// For rows that lack the value of one column. Empty if `missing_count` is 0.
Diagnostics describe_missing_rows(std::uint64_t missing_count, std::uint64_t row_count,
                                  std::string_view name);
// The same, where either of two columns may lack it.
Diagnostics describe_incomplete_pairs(Count incomplete_count, Count row_count);
// Names the column that these diagnostics are about. Empty if they are.
Diagnostics describe_in_column(std::string_view name, const Diagnostics& diagnostics);

}  // namespace covary
