// Tests on ranks of whether groups come from the same distribution.
#pragma once

#include "statistics/report.hpp"
#include "summaries/samples.hpp"

namespace covary {

void mann_whitney_test(Samples&& samples, Report& report);
void ks_test(Samples&& samples, Report& report);
void kruskal_test(Samples&& samples, Report& report);

}  // namespace covary
