// Pearson's chi-square test of observed frequencies against expected shares.
#pragma once

#include "statistics/report.hpp"
#include "summaries/pairs.hpp"

namespace covary {

// Each row is a category: its observed frequency, and its expected one on any scale.
void test_goodness_of_fit(Pairs&& categories, Report& report);

}  // namespace covary
