// Statistics of a table with two rows and two columns.
#pragma once

#include "statistics/report.hpp"
#include "summaries/contingency.hpp"

namespace covary {

void fisher_exact_test(const Contingency& table, Report& report);

// Of the table [[a, b], [c, d]], with at most a billion rows.
Tail fisher_exact_tail(Count a, Count b, Count c, Count d);

// Newcombe's (1998) 95% interval for the first rate less the second, from their Wilson intervals.
std::array<double, 2> rate_difference_interval(Count events_1, Count n_1, Count events_2,
                                               Count n_2);

// The labels are flags.
void odds_ratio(const Contingency& table, Report& report);

}  // namespace covary
