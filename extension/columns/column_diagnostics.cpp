#include "columns/column_diagnostics.hpp"

#include <array>
#include <charconv>

#include "columns/column_checks.hpp"

namespace covary {
namespace {

// 99, -999, 9999.99 and so on: the usual codes for "unknown".
bool is_made_of_nines(Number value) {
  std::array<char, 32> text;
  char* const start = text.data();
  const auto whole = value.whole();
  const auto written = whole ? std::to_chars(start, start + text.size(), *whole)
                             : std::to_chars(start, start + text.size(), value.as_double(),
                                             std::chars_format::fixed);
  return written.ec == std::errc() && std::count(start, written.ptr, '9') >= 2 &&
         std::all_of(start, written.ptr, [](char c) { return c == '9' || c == '.' || c == '-'; });
}

// Amounts too can be all different. But they do not follow the rows' order, and if they were packed
// as closely as ids are, some would coincide.
bool is_numbered_as_ids(const SortedColumn& values) {
  const std::uint64_t n = values.size();
  const double width = values[3 * n / 4].as_double() - values[n / 4].as_double();
  if (expects_ties(static_cast<double>(n), static_cast<double>(n), width)) return true;
  std::size_t rises = 0;
  for (std::uint64_t i = 1; i < n; ++i) rises += values.row(i) > values.row(i - 1) ? 1U : 0U;
  return n >= 10 && (rises == 0 || rises == n - 1);
}

void look_for_id(const SortedColumn& values, ColumnDiagnostics& appraisal) {
  const std::uint64_t n = values.size();
  const bool are_distinct = values.distinct_values() == n;
  const bool is_named = is_named_as_id(values.column().name());
  const bool has_unit = !values.column().inference().unit().empty();
  if (has_unit || n < 3 || n < values.column().missing() ||
      !(are_distinct || (is_named && 2 * values.distinct_values() > n)))
    return;
  for (std::uint64_t i = 0; i < n; ++i) {
    if (!values[i].whole()) return;
  }
  appraisal.is_probable_id = is_named || is_numbered_as_ids(values);
  appraisal.notes.add(are_distinct ? Diagnostic(DiagnosticCode::all_distinct_integers)
                                   : Diagnostic(DiagnosticCode::mostly_distinct_integers));
}

void note_nines(const SortedColumn& values, Diagnostics& notes) {
  for (const std::uint64_t position : {std::uint64_t{0}, values.size() - 1}) {
    const std::uint64_t repeats = values.run_at(position).size();
    if (repeats > 1 && repeats < values.size() && is_made_of_nines(values[position])) {
      notes.add(DiagnosticCode::extreme_code, describe(Label::number(values[position])), repeats);
    }
  }
}

// Says so if the column is empty, constant or the primary key. Otherwise it is of the `usual` kind.
ColumnDiagnostics count_values(Kind usual, const Column& column, std::size_t distinct) {
  ColumnDiagnostics appraisal{usual, distinct, false, {}};
  if (distinct == 0) {
    appraisal.kind = Kind::empty;
    appraisal.notes.add(DiagnosticCode::all_missing);
  } else if (distinct == 1 && column.missing() == 0) {
    appraisal.kind = Kind::constant;
    appraisal.notes.add(DiagnosticCode::all_equal, column.holds_numbers()
                                                       ? column.write(column.number(0))
                                                       : describe(column.value(0)));
  } else if (column.reading().key == Key::primary) {
    appraisal.kind = Kind::identifier;
    appraisal.notes.add(DiagnosticCode::primary_key);
  }
  return appraisal;
}

}  // namespace

std::string_view name_of(Kind kind) {
  static constexpr std::array<std::string_view, 7> names{"number", "date",  "label",     "constant",
                                                         "empty",  "mixed", "identifier"};
  return names.at(static_cast<std::size_t>(kind));
}

ColumnDiagnostics appraise(const SortedColumn& values) {
  const Column& column = values.column();
  ColumnDiagnostics appraisal = count_values(is_date(column.format()) ? Kind::date : Kind::number,
                                             column, values.distinct_values());
  column.inference().add_diagnostics(column.format(), appraisal.notes);
  appraisal.notes.add(column.diagnostics());
  if (appraisal.kind != Kind::number) return appraisal;
  look_for_id(values, appraisal);
  note_nines(values, appraisal.notes);
  return appraisal;
}

ColumnDiagnostics appraise(const Column& column) {
  const LabelCounts& labels = column.labels();
  ColumnDiagnostics appraisal = column.format() == Format::mixed
                                    ? ColumnDiagnostics{Kind::mixed, {}, false, {}}
                                    : count_values(Kind::label, column, labels.size());
  if (column.format() == Format::mixed)
    appraisal.notes.add(DiagnosticCode::mixed_column,
                        describe_non_numbers(column, "missing_values or labels"));
  column.inference().add_diagnostics(column.format(), appraisal.notes);
  appraisal.notes.add(column.diagnostics());
  if (!appraisal.is_usable()) return appraisal;
  if (column.reading().key == Key::foreign) appraisal.notes.add(DiagnosticCode::foreign_key);
  const std::uint64_t present = column.whole().count_observations() - column.whole().missing();
  const std::size_t distinct = column.whole().labels().size();
  if (!column.is_declared_label() && !is_flag(column.format()) && distinct > 1 &&
      2 * distinct > present) {
    appraisal.kind = Kind::identifier;
    appraisal.notes.add(DiagnosticCode::mostly_distinct_labels, distinct, present,
                        describe(labels[0].key));
  }
  return appraisal;
}

}  // namespace covary
