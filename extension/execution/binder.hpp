// The bind phase: the types of a scan's columns, first from a prefix of the source and then from
// all that a pass has seen.
#pragma once

#include "execution/batch_decoder.hpp"

namespace covary {

class Binder {
 public:
  explicit Binder(const ScanRequest& request);

  // The columns that a scan reads: the decoded, the raw, and the group keys.
  const ColumnList& get_source_columns() const { return source_columns_; }
  std::span<const ColumnType> get_types() const { return types_; }

  // `prefix` is the first morsel, and may be empty. The first call guesses the types from it.
  BoundPlan create_plan(const Morsel& prefix);

  // Which rows a decoder has seen.
  enum class Extent { prefix, part, all };
  // Revises the types that those rows contradict. Returns whether there were any.
  bool rebind(const BatchDecoder& decoder, Extent extent, ExecutionContext context);

  // Once all rows have confirmed the types: gives the columns their final ones, and throws for an
  // ambiguous column or an invalid count.
  void finalize(BatchDecoder& decoder) const;

 private:
  ColumnType infer_type(const BatchDecoder& decoder, std::size_t index, bool is_complete) const;
  Column sample_column(const Morsel& prefix, std::size_t index);
  void resolve_separator(const BatchDecoder& decoder, ExecutionContext context);

  const ScanRequest& request_;
  Vector<ColumnParseOptions> options_;
  ColumnList source_columns_;
  Vector<ColumnType> types_;
  Vector<Collation> raw_collations_;
  GroupKeys group_keys_;
  Hints hints_;
  bool has_guessed_ = false;
  bool has_sought_separator_ = false;
};

// For columns that contain all their rows: merges each level's spellings, and adds diagnostics.
void finalize_labels(std::span<Column> columns, Source& source, Cancellation& cancellation);

}  // namespace covary
