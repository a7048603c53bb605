// The SQL standard's aggregates, with PostgreSQL's meaning. Their arguments are (y, x).
// They have no JSON form, so each formula computes only the figure that is wanted.
#pragma once

#include "statistics/report.hpp"
#include "summaries/moments.hpp"

namespace covary {

void variance(const Univariate& column, Report& report);
void regression_sums(const Moments& moments, Report& report);
void regression_line(const Moments& moments, Report& report);

}  // namespace covary
