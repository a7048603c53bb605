#include "statistics/two_by_two.hpp"

#include <algorithm>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <limits>

#include "numeric/boost_policy.hpp"
#include "numeric/distributions/far_tails.hpp"
#include "numeric/logarithms.hpp"
#include "statistics/correlation.hpp"
#include "statistics/two_labels.hpp"

namespace covary {
namespace {

constexpr Count largest_fisher_n = 1'000'000'000;

// The table [[a, b], [c, d]].
struct FourCells {
  static FourCells of(const Contingency& table, Id first_row, Id first_column) {
    std::array<Count, 4> cells{};
    table.for_each_cell([&](const Contingency::CellCounts& cell) {
      cells[(cell.place.row == first_row ? 0U : 2U) +
            (cell.place.column == first_column ? 0U : 1U)] = cell.observed;
    });
    return {cells[0], cells[1], cells[2], cells[3]};
  }

  WideFloat odds_ratio() const { return WideFloat(Int128{a} * d) / (Int128{b} * c); }
  FourCells mirrored() const { return {b, a, d, c}; }

  // The tables with the same margins, and their probabilities relative to each other.
  FourCells shifted(Count steps) const { return {a + steps, b - steps, c - steps, d + steps}; }
  WideFloat next_over_this() const { return WideFloat(b * c) / ((a + 1) * (d + 1)); }
  Count steps_to_mode() const { return (a + b + 1) * (a + c + 1) / (a + b + c + d + 2) - a; }

  Extended log_probability() const {
    const auto log_factorial = [](Count k) {
      return boost::math::lgamma(static_cast<Extended>(k + 1), BoostPolicy());
    };
    return log_factorial(a + b) + log_factorial(c + d) + log_factorial(a + c) +
           log_factorial(b + d) - log_factorial(a + b + c + d) - log_factorial(a) -
           log_factorial(b) - log_factorial(c) - log_factorial(d);
  }

  Count a;
  Count b;
  Count c;
  Count d;
};

// The probability of all tables after this one, relative to its own, which is past the mode.
WideFloat sum_after(FourCells table) {
  constexpr int negligible_bits = 80;
  WideFloat sum;
  WideFloat term = table.next_over_this();
  while (!term.is_zero() && (sum.is_zero() || term.exponent() > sum.exponent() - negligible_bits)) {
    sum = sum + term;
    table = table.shifted(1);
    term = term * table.next_over_this();
  }
  return sum;
}

// Steps from the observed table over the mode, to where tables are no likelier than it again.
Tail fisher_tail_by_walking(const FourCells& observed) {
  WideFloat likelier;
  WideFloat extreme = 1 + sum_after(observed.mirrored());
  WideFloat weight = 1;
  for (Count steps = 0;; ++steps) {
    weight = weight * observed.shifted(steps).next_over_this();
    // Steps truncate, so a table just as likely comes out at or below 1.
    if (!(1 < weight)) {
      if (!weight.is_zero()) {
        extreme = extreme + weight * (1 + sum_after(observed.shifted(steps + 1)));
      }
      return Tail::from_p(extreme / (extreme + likelier));
    }
    likelier = likelier + weight;
  }
}

// Finds that place by bisection. Logarithms of factorials are less accurate, but this is only used
// where p has underflowed.
Tail fisher_tail_by_bisection(const FourCells& observed) {
  using std::exp;
  using std::log;
  const Extended log_observed = observed.log_probability();
  const Extended tolerance = 1000 * std::numeric_limits<Extended>::epsilon() * largest_fisher_n;
  const Count last = std::min(observed.b, observed.c);
  Count likelier = observed.steps_to_mode();
  Count extreme = last + 1;
  while (extreme - likelier > 1) {
    const Count middle = (likelier + extreme) / 2;
    (observed.shifted(middle).log_probability() > log_observed + tolerance ? likelier : extreme) =
        middle;
  }
  Extended sum = (1 + sum_after(observed.mirrored())).to_double();
  if (extreme <= last) {
    const FourCells other_side = observed.shifted(extreme);
    sum +=
        exp(other_side.log_probability() - log_observed) * (1 + sum_after(other_side)).to_double();
  }
  return tail_from_log(log_observed + log(sum));
}

// The probability of all tables with these margins that are no likelier than this one.
Tail fisher_tail(FourCells table) {
  // Over 50 standard deviations at the largest n.
  constexpr Count longest_walk = 400'000;
  if (table.steps_to_mode() < 0) table = table.mirrored();
  if (table.steps_to_mode() <= 0) return Tail::from_p(1);
  return table.steps_to_mode() <= longest_walk ? fisher_tail_by_walking(table)
                                               : fisher_tail_by_bisection(table);
}

Figure list_labels(const LabelCounts& labels, std::array<Id, 2> ids) {
  return {FigureList{Figure{labels[ids[0]].key}, Figure{labels[ids[1]].key}}};
}

}  // namespace

Tail fisher_exact_tail(Count a, Count b, Count c, Count d) { return fisher_tail({a, b, c, d}); }

std::array<double, 2> rate_difference_interval(Count events_1, Count n_1, Count events_2,
                                               Count n_2) {
  struct Wilson {
    Wilson(Count events, Count rows)
        : rate(static_cast<double>(events) / static_cast<double>(rows)) {
      const double pull = normal_critical_value * normal_critical_value / static_cast<double>(rows);
      const double centre = (rate + pull / 2) / (1 + pull);
      const double margin = std::sqrt(pull * rate * (1 - rate) + pull * pull / 4) / (1 + pull);
      under = rate - (centre - margin);
      over = centre + margin - rate;
    }
    double rate, under, over;
  };
  const Wilson first(events_1, n_1);
  const Wilson second(events_2, n_2);
  const double difference = first.rate - second.rate;
  return {difference - add_in_quadrature(first.under, second.over),
          difference + add_in_quadrature(first.over, second.under)};
}

void fisher_exact_test(const Contingency& table, Report& report) {
  report.declare("statistic p_value log10_p row_labels column_labels");
  const auto rows = two_labels(table.rows, 1, "chi2_independence", report);
  const auto columns = two_labels(table.columns, 2, "chi2_independence", report);
  if (table.n > largest_fisher_n) {
    throw InputError("n is ", table.n, ", over the limit of ", largest_fisher_n,
                     "; use chi2_independence()");
  }
  if (!rows) return report.undefined("argument 1 has fewer than 2 labels");
  if (!columns) return report.undefined("argument 2 has fewer than 2 labels");
  const FourCells cells = FourCells::of(table, (*rows)[0], (*columns)[0]);
  report.set_p_value(fisher_tail(cells));
  if (report.is_answered()) return;
  report.set("statistic", cells.odds_ratio());
  report.set("row_labels", list_labels(table.rows, *rows));
  report.set("column_labels", list_labels(table.columns, *columns));
}

void odds_ratio(const Contingency& table, Report& report) {
  report.declare("odds_ratio log_odds_ratio std_error ci_low ci_high");
  if (!report_both_vary(table.n, table.rows.size() == 2, table.columns.size() == 2, report)) return;
  const FourCells cells =
      FourCells::of(table, ids_in_label_order(table.rows, report.cancellation())[0],
                    ids_in_label_order(table.columns, report.cancellation())[0]);
  const auto [a, b, c, d] = cells;
  report.set("odds_ratio", cells.odds_ratio());
  if (report.is_answered() || std::min({a, b, c, d}) == 0) return;
  // Woolf (1955): the logarithm is about normal.
  const WideFloat one = 1;
  const double error = sqrt(one / a + one / b + one / c + one / d).to_double();
  report.set("log_odds_ratio", log_ratio(Int128{a} * d, Int128{b} * c));
  report.set("std_error", error);
  report.set("ci_low", cells.odds_ratio() / std::exp(normal_critical_value * error));
  report.set("ci_high", cells.odds_ratio() * std::exp(normal_critical_value * error));
}

}  // namespace covary
