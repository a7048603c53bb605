// What a function requests of a scan, and what binding makes of that.
#pragma once

#include "columns/column.hpp"
#include "execution/source.hpp"

namespace covary {

struct GroupBy {
  explicit operator bool() const { return !columns.empty(); }

  ColumnList columns;
  bool is_array = false;  // so that a group's value is a JSON array
};

struct ScanRequest {
  Source* source;
  Hints hints = {};
  Vector<ColumnParseOptions> columns = {};
  ColumnList raw_columns = {};  // which the sink takes as they are stored
  GroupBy group_by = {};
  std::optional<std::size_t> count_column = {};
  std::string_view argument = "source";  // that names the source

  // For the scan of all columns that an ambiguous decimal separator calls for.
  ColumnList ignored = {};
  const ValuesByColumn* missing_values = nullptr;

  // Rows without the first column, a target, are dropped before anything else is looked at.
  bool requires_first = false;
  bool ends_with_weight = false;
  bool takes_flags_as_numbers = false;
  bool detects_ids = false;       // among the columns that the user has not named
  bool binds_exclusions = false;  // a streaming sink leaves out empty columns and probable ids
  bool has_raw_labels = false;
  // Which ambiguous columns are no error, since the function does not use their values.
  bool excludes_unnamed_dates = false;
  bool reports_ambiguity = false;
  bool allows_no_rows = false;
};

struct GroupKeys {
  std::size_t first_column = 0;  // in a RecordBatch
  Vector<Collation> collations;  // one for each key; none without group_by
  bool is_array = false;
};

// It does not change while a sink runs. If later rows contradict it, the executor binds another and
// creates a new sink.
struct BoundPlan {
  // Each has its bound type, and a sample of its first values if it holds numbers.
  Vector<Column> columns;
  std::size_t first_raw_column = 0;  // in a RecordBatch
  Vector<Collation> raw_collations;  // if the raw columns are labels
  GroupKeys group_keys;
  bool has_counts = false;
  bool ends_with_weight = false;
};

}  // namespace covary
