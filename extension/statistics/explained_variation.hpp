// How much of the variation in one label another explains, by entropy or by Gini variance.
#pragma once

#include "statistics/report.hpp"
#include "summaries/contingency.hpp"

namespace covary {

void g_test(const Contingency& table, Report& report);
void theils_u(const Contingency& table, Report& report);
void goodman_kruskal_tau(const Contingency& table, Report& report);

}  // namespace covary
