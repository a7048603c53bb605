#include "execution/binder.hpp"

#include "base/indexes.hpp"
#include "columns/column_checks.hpp"
#include "columns/data_frame.hpp"

namespace covary {
namespace {

// Scans all rows of all columns, so that the answer is the same whichever columns a call uses.
std::optional<Format> find_proven_separator(const ScanRequest& request, ExecutionContext context) {
  ColumnList indexes = indexes_below(request.source->column_names().size());
  std::erase_if(indexes, [&](std::size_t index) { return contains(request.ignored, index); });
  Vector<Vector<Column>> by_thread(context.workers + 1);
  const auto consume = [&](const Morsel& morsel, MorselTask& task) {
    Vector<Column>& columns = by_thread[task.thread_index];
    for (std::size_t i = columns.size(); i < indexes.size(); ++i) {
      const ValuesByColumn* const codes = request.missing_values;
      columns.emplace_back(
          String(),
          ColumnParseOptions{Format::decimal_point,
                             codes != nullptr ? codes->of(indexes[i]) : ValueSet()},
          ColumnType(), false);
    }
    std::array<std::uint8_t, RecordBatch::max_rows> rows;
    fill_with_indexes(rows);
    for (std::size_t i = 0; i < columns.size(); ++i) {
      ColumnDecoder decoder(columns[i]);
      for (const RecordBatch& batch : morsel.get_batches()) {
        if (!columns[i].inference().fits_any(decimal_formats)) break;
        decoder.add(batch, i, {std::span(rows).first(batch.rows()), {}, morsel.first_row});
        decoder.drop_rows();
      }
    }
    return true;
  };
  scan_morsels(*request.source, indexes, std::cref(consume), context);

  SeparatorEvidence evidence;
  for (std::size_t i = 0; i < by_thread[0].size(); ++i) {
    for (const Vector<Column>& columns : std::span(by_thread).subspan(1)) {
      if (!columns.empty()) by_thread[0][i].merge_state(columns[i]);
    }
    by_thread[0][i].inference().add_to(evidence);
  }
  return evidence.get_format();
}

// Says where a label is a marker, such as NA, that means missing in a column of numbers.
void check_missing_markers(std::span<Column> columns) {
  Vector<std::string_view> markers;
  for (const Column& column : columns) {
    const std::string_view marker = column.inference().get_missing_marker();
    if (column.holds_numbers() && !marker.empty() && !contains(markers, marker))
      markers.push_back(marker);
  }
  for (Column& column : columns) {
    for (const std::string_view marker : markers) {
      if (column.format() != Format::labels ||
          column.labels().count_of(Label::bytes(Label::Type::text, marker)) == 0)
        continue;
      column.add_diagnostic(Diagnostic(DiagnosticCode::marker_as_label, quote(marker)));
    }
  }
}

}  // namespace

Binder::Binder(const ScanRequest& request)
    : request_(request), options_(get_decoded_columns(request)), hints_(request.hints) {
  if (const DataFrame* const frame = request.source->get_data_frame()) {
    if (!hints_.mark) hints_.mark = frame->hints.mark;
    if (!hints_.date_order) hints_.date_order = frame->hints.date_order;
  }

  for (const ColumnParseOptions& options : options_) {
    source_columns_.push_back(options.index);
    types_.push_back(
        {options.get_fixed_format().value_or(Format::decimal_point), options.first_year});
  }
  for (const std::size_t column : request.raw_columns) {
    source_columns_.push_back(column);
    if (request.has_raw_labels) raw_collations_.push_back(request.source->get_collation(column));
  }
  group_keys_ = {source_columns_.size(), {}, request.group_by.is_array};
  for (const std::size_t column : request.group_by.columns) {
    source_columns_.push_back(column);
    group_keys_.collations.push_back(request.source->get_collation(column));
  }
}

// Decodes the first batch in which the column has a value.
Column Binder::sample_column(const Morsel& prefix, std::size_t index) {
  std::array<std::uint8_t, RecordBatch::max_rows> rows;
  fill_with_indexes(rows);
  for (;;) {
    Column column = create_column(request_, options_[index], types_[index], index == 0);
    if (options_[index].get_fixed_format() || !column.holds_numbers()) return column;
    ColumnDecoder decoder(column);
    for (const RecordBatch& batch : prefix.get_batches()) {
      decoder.drop_rows();
      decoder.add(batch, index, {std::span(rows).first(batch.rows()), {}, 0});
      if (!std::ranges::all_of(column.keys(), Column::is_missing_key) || column.has_failed()) break;
    }
    const ColumnType type = column.infer_type(hints_, false);
    if (has_guessed_ || column.is_decoded_as(type)) return column;
    types_[index] = type;
  }
}

BoundPlan Binder::create_plan(const Morsel& prefix) {
  BoundPlan plan{{},
                 options_.size(),
                 raw_collations_,
                 group_keys_,
                 request_.count_column.has_value(),
                 request_.ends_with_weight};
  plan.columns.reserve(options_.size());
  for (std::size_t i = 0; i < options_.size(); ++i)
    plan.columns.push_back(sample_column(prefix, i));
  if (plan.has_counts) plan.columns.pop_back();
  has_guessed_ = true;
  return plan;
}

ColumnType Binder::infer_type(const BatchDecoder& decoder, std::size_t index,
                              bool is_complete) const {
  const Column& column = decoder.columns[index];
  ColumnType type = column.infer_type(hints_, is_complete);
  type.is_empty =
      !column.has_failed() && column.missing() > 0 &&
      std::cmp_equal(column.missing() + decoder.columns[0].dropped_rows(), decoder.row_count);
  return type;
}

void Binder::resolve_separator(const BatchDecoder& decoder, ExecutionContext context) {
  const auto needs_separator = [](const Column& column) {
    return !column.reading().get_fixed_format() && column.inference().depends_on_separator();
  };
  if (hints_.mark || std::ranges::none_of(decoder.columns, needs_separator) ||
      std::exchange(has_sought_separator_, true))
    return;
  hints_.mark = find_proven_separator(request_, context);
}

bool Binder::rebind(const BatchDecoder& decoder, Extent extent, ExecutionContext context) {
  if (extent == Extent::all) resolve_separator(decoder, context);
  bool has_changed = false;
  for (std::size_t i = 0; i < types_.size(); ++i) {
    const Column& column = decoder.columns[i];
    if (extent == Extent::part && !column.has_failed()) continue;
    const ColumnType type = infer_type(decoder, i, extent == Extent::all);
    const bool has_same_role =
        !request_.binds_exclusions || type.format == Format::mixed ||
        (type.is_empty == types_[i].is_empty && type.is_probable_id == types_[i].is_probable_id);
    if (has_same_role && column.is_decoded_as(type)) continue;
    types_[i] = type;
    has_changed = true;
  }
  return has_changed;
}

void Binder::finalize(BatchDecoder& decoder) const {
  for (std::size_t i = 0; i < types_.size(); ++i) {
    Column& column = decoder.columns[i];
    column.finalize(infer_type(decoder, i, true), hints_);
    const auto& ambiguity = column.ambiguity();
    if (!ambiguity || request_.reports_ambiguity) continue;
    const bool is_unused = column.reading().key == Key::primary ||
                           (ambiguity->is_of_dates && request_.excludes_unnamed_dates);
    if (column.reading().is_named || !is_unused)
      throw InputError("the column ", quote(column.name()), " ", ambiguity->description);
  }
  if (!request_.count_column) return;
  const Column& counts = decoder.columns.back();
  if (decoder.invalid_count)
    throw InputError("the count ", quote(counts.name()), " has ", decoder.invalid_count->value,
                     ", not a whole number from 0 up; for sampling weights, use weight");
  require_numbers(counts, "nullif()");
}

void finalize_labels(std::span<Column> columns, Source& source, Cancellation& cancellation) {
  for (Column& column : columns) {
    if (!column.reading().merges_levels) continue;
    const auto ignores_case = [&] {
      return source.get_collation(column.reading().index) == Collation::nocase;
    };
    column.merge_levels(std::cref(ignores_case), cancellation);
  }
  check_missing_markers(columns);
}

}  // namespace covary
