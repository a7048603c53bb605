#include "statistics/explained_variation.hpp"

#include "numeric/exact_sum.hpp"
#include "numeric/logarithms.hpp"
#include "statistics/chi_square.hpp"

namespace covary {
namespace {

// Remembers the recent terms of a function of two positive counts. A large table has mostly small
// counts, and would otherwise take the same few logarithms millions of times.
template <class Function>
class MemoisedTerm {
 public:
  MemoisedTerm(const Contingency& table, Function function) : function_(function) {
    if (table.outgrows_cache()) recent_.resize(slots);
  }

  WideFloat operator()(Count a, Int128 b) {
    if (recent_.empty()) return function_(a, b);
    Term& term = recent_[mix(static_cast<Limb>(a), static_cast<Limb>(b)) % slots];
    if (term.a != a || term.b.value != b) term = {a, {b}, function_(a, b)};
    return term.value;
  }

 private:
  struct Term {
    Count a = 0;
    StoredInt128 b{};
    WideFloat value;
  };
  static constexpr std::size_t slots = 1024;

  Function function_;
  Buffer<Term> recent_;
};

// n times the mutual information: Σ O ln(O / E). Adding Σ (E - O), which is 0, turns each term into
// O (E/O - 1 - ln(E/O)), or E for an empty cell. None of those is negative, so nothing cancels.
WideFloat total_information(const Contingency& table, Cancellation& cancellation) {
  MemoisedTerm term(table, [n = table.n](Count observed, Int128 margins) {
    const Int128 scaled = Int128{n} * observed;
    return observed * WideFloat(log_deficit(WideFloat(margins) / scaled,
                                            WideFloat(margins - scaled) / scaled));
  });
  ExactSum sum;
  const Int128 empty_margins = table.for_each_cell([&](const Contingency::CellCounts& cell) {
    cancellation.advance(8);
    sum.add(term(cell.observed, cell.margins()));
  });
  sum.add(WideFloat(empty_margins) / table.n);
  return sum.total().rounded();
}

}  // namespace

void g_test(const Contingency& table, Report& report) {
  report.declare("statistic df p_value log10_p rows columns mutual_information");
  if (!report_shape(table, report)) return;
  const WideFloat information = total_information(table, report.cancellation());
  const double g = 2 * information.to_double();
  report.set("statistic", g);
  report.set("df", table.df());
  report.set("mutual_information", information / table.n);
  report.set_p_value(chi_square_tail(g, static_cast<double>(table.df())));
}

// The entropy of a is taken as what b explains plus what it leaves, so U is exactly 1 when it
// leaves nothing.
void theils_u(const Contingency& table, Report& report) {
  report.declare("u rows columns entropy conditional_entropy mutual_information");
  if (!report_shape(table, report)) return;
  const WideFloat explained = total_information(table, report.cancellation());
  MemoisedTerm term(table, [](Count observed, Int128 column_total) {
    return observed * WideFloat(log_ratio(column_total, observed));
  });
  ExactSum sum;
  table.for_each_cell([&](const Contingency::CellCounts& cell) {
    report.cancellation().advance(4);
    sum.add(term(cell.observed, cell.column_total));
  });
  const WideFloat left = sum.total().rounded();
  report.set("u", explained / (explained + left));
  if (report.is_answered()) return;
  report.set("entropy", (explained + left) / table.n);
  report.set("conditional_entropy", left / table.n);
  report.set("mutual_information", explained / table.n);
}

// Goodman and Kruskal (1954), in the form Σ (n O - R C)² / C over n (n² - Σ R²). An empty cell's
// term is R² C, and those of all cells together would be n Σ R².
void goodman_kruskal_tau(const Contingency& table, Report& report) {
  report.declare("tau rows columns");
  if (!report_shape(table, report)) return;
  const Count n = table.n;
  ExactSum explained;
  Int128 total = Int128{n} * n;
  table.rows.for_each([&](const auto& row) {
    explained.add_product({row.count, 0}, {row.count, 0}, n);
    total -= Int128{row.count} * row.count;
  });
  table.for_each_cell([&](const Contingency::CellCounts& cell) {
    report.cancellation().advance(4);
    explained.add(square(Int128{n} * cell.observed - cell.margins()) / cell.column_total);
    explained.add_product({cell.row_total, 0}, {cell.row_total, 0}, -cell.column_total);
  });
  report.set("tau", explained.total().rounded() / (WideFloat(total) * n));
}

}  // namespace covary
