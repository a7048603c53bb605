// The measures of credit scoring: how well a predictor separates events from non-events.
#pragma once

#include "statistics/report.hpp"
#include "summaries/contingency.hpp"
#include "summaries/samples.hpp"

namespace covary {

// The rows of the table are a flag.
void information_value(const Contingency& table, Report& report);

// The labels are a flag.
void auc(Samples&& samples, Report& report);

}  // namespace covary
