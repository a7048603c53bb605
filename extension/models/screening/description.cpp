#include "models/screening/description.hpp"

#include "base/workers.hpp"
#include "columns/column_checks.hpp"
#include "columns/names.hpp"
#include "summaries/moments.hpp"

namespace covary {
namespace {

// Between the two nearest values, as NumPy's default: Hyndman and Fan's (1996) seventh definition.
Number quartile(const SortedColumn& values, std::size_t quarters) {
  const std::uint64_t index = (values.size() - 1) * quarters / 4;
  const auto beyond = static_cast<Count>((values.size() - 1) * quarters % 4);
  if (beyond == 0 || std::isinf(values[index].as_double())) return values[index];
  if (std::isinf(values[index + 1].as_double())) return values[index + 1];
  ExactSum sum;
  sum.add(values[index].dyadic(), 4 - beyond);
  sum.add(values[index + 1].dyadic(), beyond);
  return Number::real((sum.total().rounded() / 4).to_double());
}

void describe_numbers(const SortedColumn& values, Description& row) {
  const Column& column = values.column();
  const auto shown = [&](Number value) {
    return is_date(column.format()) ? Figure{column.write(value)} : to_figure(value);
  };
  if (values.size() == 0) return;
  Univariate sums;
  for (std::size_t i = 0; i < column.size() && !column.has_infinity(); ++i) {
    if (!column.is_missing(i)) sums.add(column.number(i), 1);
  }
  if (sums.n > 0)
    row.mean = shown(Number::real((sums.x.sum.total().rounded() / sums.n).to_double()));
  if (sums.n > 1) {
    row.stddev =
        sqrt(sums.x.scaled_variation(sums.n).rounded() / sums.n / (sums.n - 1)).to_double();
  }
  for (std::size_t i = 0; i < row.quartiles.size(); ++i)
    row.quartiles[i] = shown(quartile(values, i));
  SortedColumn::Run commonest{0, 0};
  values.for_each_run(
      [&](SortedColumn::Run run) { commonest = run.size() > commonest.size() ? run : commonest; });
  row.mode = shown(Label::number(values[commonest.start]).as_number());
  row.mode_count = static_cast<Count>(commonest.size());
}

void describe_labels(const LabelCounts& labels, Description& row) {
  const LabelCounts::Entry* commonest = &labels[0];
  labels.for_each([&](const LabelCounts::Entry& label) {
    if (label.count > commonest->count ||
        (label.count == commonest->count && label.key < commonest->key)) {
      commonest = &label;
    }
  });
  row.mode = {commonest->key};
  row.mode_count = commonest->count;
}

}  // namespace

Vector<Description> describe_columns(std::span<const Column> columns, std::span<const String> names,
                                     ExecutionContext context) {
  Vector<Description> rows(columns.size());
  const auto describe_one = [&](std::size_t i, Cancellation& cancellation) {
    const Column& column = columns[i];
    Description& row = rows[i];
    row.name = column.name();
    if (String format = column.inference().describe_format(column.format()); !format.empty())
      row.format = std::move(format);
    row.n = column.size();
    row.missing = column.missing();
    cancellation.advance(column.size());
    if (column.holds_numbers()) {
      const SortedColumn values(column, {}, cancellation);
      row.appraisal = appraise(values);
      describe_numbers(values, row);
    } else {
      row.appraisal = appraise(column);
      if (row.appraisal.distinct_values > 0U) describe_labels(column.labels(), row);
    }
    // A wrong separator or a title leaves one column of text, or values under blank names.
    const bool is_odd = names.size() == 1
                            ? !column.holds_numbers()
                            : is_unnamed(column.name()) && row.appraisal.kind != Kind::empty &&
                                  column.name() == names.back();
    if (is_odd) row.appraisal.notes.add(DiagnosticCode::import_advice);
  };
  run_tasks(columns.size(), get_column_context(columns, context), std::cref(describe_one));
  return rows;
}

}  // namespace covary
