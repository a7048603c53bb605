// Pearson's chi-square test of independence.
#pragma once

#include "statistics/report.hpp"
#include "summaries/contingency.hpp"

namespace covary {

void chi_square(const Contingency& table, Report& report);

// The same report, with the bias-corrected V.
void cramers_v(const Contingency& table, Report& report);

// For a table with at least two rows and two columns.
struct ChiSquare {
  ChiSquare(const Contingency& counts, Cancellation& cancellation);

  Tail tail() const {
    return chi_square_tail(statistic.to_double(), static_cast<double>(table.df()));
  }
  double cramers_v() const;
  // None if every row has its own label.
  std::optional<double> corrected_v() const;

  const Contingency& table;
  WideFloat statistic;
};

struct ExpectedCounts {
  ExpectedCounts(const Contingency& table, Cancellation& cancellation);

  double least;
  std::uint64_t below_5 = 0;  // cells
};

// Sets "rows" and "columns". Unless there are two of each, says so and returns false.
bool report_shape(const Contingency& table, Report& report);

}  // namespace covary
