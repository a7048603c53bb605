// Which of a query's conditions and sort keys a data frame serves.
#pragma once

#include "sqlite/api.hpp"
#include "sqlite/data_frame/snapshot.hpp"

namespace covary {

struct PlanStep {
  // The conditions come first. Each takes one of xFilter's values.
  enum class Operation : std::uint8_t {
    equal,
    same,
    in_list,
    not_equal,
    less,
    less_or_equal,
    greater,
    greater_or_equal,
    is_null,
    is_not_null,
    ascending,
    descending,
    read  // follows the sort keys, for a column that is worth copying in sorted order
  };

  bool is_equality() const { return operation <= Operation::in_list; }
  bool is_sort_key() const {
    return operation == Operation::ascending || operation == Operation::descending;
  }

  Operation operation;
  std::size_t column;      // the rowid follows the others
  bool is_binary = true;   // whether the collation is known to be BINARY
  bool is_lookup = false;  // the value changes between calls, so an index repays its cost
};

// For xBestIndex.
void choose_query_plan(const Snapshot& snapshot, sqlite3_index_info& info);
// For xFilter.
Buffer<PlanStep, 8> parse_query_plan(std::string_view plan);

}  // namespace covary
