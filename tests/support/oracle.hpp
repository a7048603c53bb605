// The statistics by their textbook definitions, in Boost's rational arithmetic. It shares no code
// and no rearranged formula with the library.
#pragma once

#include <map>
#include <string>

#include "support/database.hpp"

namespace testing {

// By SQL expression over t(x, y). A figure that is undefined is NULL.
using Figures = std::map<std::string, Value>;

Figures exact_moment_figures(const Row& x, const Row& y);
Figures exact_rank_figures(const Row& x, const Row& y);
Figures exact_anova_figures(const Row& values, const std::vector<int>& groups);
Figures exact_chi_square_figures(const std::vector<std::vector<std::int64_t>>& counts);

// By key of ols_json(), such as "coefficients[1]". Each row is y and then independent predictors.
Figures exact_fit_figures(const Rows& rows);

}  // namespace testing
