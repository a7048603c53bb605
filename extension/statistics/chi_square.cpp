#include "statistics/chi_square.hpp"

#include <algorithm>

#include "base/key_sort.hpp"
#include "numeric/exact_sum.hpp"

namespace covary {
namespace {

Vector<BareKey> sorted_margins(const LabelCounts& labels, Cancellation& cancellation) {
  Vector<BareKey> margins;
  margins.reserve(labels.size());
  labels.for_each(
      [&](const auto& label) { margins.push_back({static_cast<std::uint64_t>(label.count)}); });
  sort_by_key<BareKey>(margins, cancellation);
  return margins;
}

// Yates (1934). In a 2×2 table |O - E| is the same in every cell, so any one will do.
void report_yates(const Contingency& table, Report& report) {
  const Count n = table.n;
  Contingency::CellCounts cell{};
  table.for_each_cell([&](const Contingency::CellCounts& any) { cell = any; });
  const Int128 gap = Int128{n} * cell.observed - cell.margins();
  const Int128 twice_corrected = std::max<Int128>(0, 2 * std::max(gap, -gap) - n);
  const WideFloat margins = WideFloat(Int128{cell.row_total} * (n - cell.row_total)) *
                            (Int128{cell.column_total} * (n - cell.column_total));
  const WideFloat statistic = n * square(twice_corrected) / (4 * margins);
  report.set("yates_statistic", statistic);
  report.set("yates_p_value", chi_square_tail(statistic.to_double(), 1).p);
}

void report_chi_square(const Contingency& table, bool with_corrected_v, Report& report) {
  report.declare(
      "statistic df p_value log10_p rows columns cramers_v min_expected cells_expected_below_5 "
      "yates_statistic yates_p_value");
  if (with_corrected_v) report.declare("cramers_v_corrected");
  if (!report_shape(table, report)) return;

  const ChiSquare test(table, report.cancellation());
  report.set("statistic", test.statistic);
  report.set("df", table.df());
  if (report.wants("cramers_v")) report.set("cramers_v", test.cramers_v());
  if (report.is_answered()) return;
  report.set_p_value(test.tail());
  if (report.is_answered()) return;
  if (with_corrected_v) report.set("cramers_v_corrected", to_figure(test.corrected_v()));
  const ExpectedCounts expected(table, report.cancellation());
  report.set("min_expected", expected.least);
  report.set("cells_expected_below_5", expected.below_5);
  if (table.df() == 1) report_yates(table, report);
}

}  // namespace

// X² = Σ (O - E)² / E = Σ (n O - R C)² / (n R C). An empty cell adds its E, which is R C / n.
ChiSquare::ChiSquare(const Contingency& counts, Cancellation& cancellation) : table(counts) {
  ExactSum n_times_statistic;
  const Int128 empty_margins = table.for_each_cell([&](const Contingency::CellCounts& cell) {
    cancellation.advance(4);
    n_times_statistic.add(square(Int128{table.n} * cell.observed - cell.margins()) /
                          cell.margins());
  });
  n_times_statistic.add_term(empty_margins, 0);
  statistic = n_times_statistic.total().rounded() / table.n;
}

double ChiSquare::cramers_v() const {
  const std::size_t shorter_side = std::min(table.rows.size(), table.columns.size());
  return sqrt(statistic / (Int128{table.n} * (shorter_side - 1))).to_double();
}

// Bergsma (2013): takes from X² / n what independence alone would give, and shrinks the table.
std::optional<double> ChiSquare::corrected_v() const {
  const Count n = table.n;
  const auto shrunk = [=](const LabelCounts& labels) {
    const auto size = static_cast<Count>(labels.size());
    return Int128{size - 1} * (n - size);
  };
  const Int128 divisor = std::min(shrunk(table.rows), shrunk(table.columns));
  if (divisor == 0) return std::nullopt;
  const WideFloat excess = statistic * (n - 1) / n - table.df();
  return excess.is_negative() ? 0 : std::min(1.0, sqrt(excess / divisor).to_double());
}

// There may be 10^12 cells, so they are counted by walking the sorted margins.
ExpectedCounts::ExpectedCounts(const Contingency& table, Cancellation& cancellation) {
  const Vector<BareKey> rows = sorted_margins(table.rows, cancellation);
  const Vector<BareKey> columns = sorted_margins(table.columns, cancellation);
  least = (WideFloat(Int128{rows[0].key} * columns[0].key) / table.n).to_double();
  std::size_t sparse_columns = columns.size();
  for (const BareKey row : rows) {
    while (sparse_columns > 0 &&
           Int128{row.key} * columns[sparse_columns - 1].key >= Int128{5} * table.n) {
      --sparse_columns;
    }
    below_5 += sparse_columns;
  }
}

bool report_shape(const Contingency& table, Report& report) {
  report.set("rows", table.rows.size());
  report.set("columns", table.columns.size());
  if (table.rows.size() < 2) {
    report.undefined("argument 1 has fewer than 2 labels");
  } else if (table.columns.size() < 2) {
    report.undefined("argument 2 has fewer than 2 labels");
  } else {
    return true;
  }
  return false;
}

void chi_square(const Contingency& table, Report& report) {
  report_chi_square(table, false, report);
}

void cramers_v(const Contingency& table, Report& report) { report_chi_square(table, true, report); }

}  // namespace covary
