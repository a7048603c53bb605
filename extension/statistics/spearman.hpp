// Spearman's rank correlation.
#pragma once

#include "statistics/correlation.hpp"
#include "summaries/pairs.hpp"

namespace covary {

void spearman(Pairs&& pairs, Report& report);
Variation compute_rank_variation(Pairs&& pairs, Cancellation& cancellation);
// For at most largest_exact_spearman_n rows.
Correlation exact_spearman_correlation(Pairs&& pairs, Cancellation& cancellation);

}  // namespace covary
