// Whether groups have the same spread.
#pragma once

#include "statistics/report.hpp"
#include "summaries/samples.hpp"

namespace covary {

void levene_test(Samples&& samples, Report& report);

}  // namespace covary
