#include "aggregates/function_list.hpp"

#include <array>

#include "statistics/anova.hpp"
#include "statistics/chi_square.hpp"
#include "statistics/correlation.hpp"
#include "statistics/explained_variation.hpp"
#include "statistics/goodness_of_fit.hpp"
#include "statistics/kendall.hpp"
#include "statistics/levene.hpp"
#include "statistics/ols.hpp"
#include "statistics/rank_tests.hpp"
#include "statistics/scoring.hpp"
#include "statistics/spearman.hpp"
#include "statistics/sql_standard.hpp"
#include "statistics/t_tests.hpp"
#include "statistics/two_by_two.hpp"

namespace covary {
namespace {

constexpr auto number_only = Statistic::Forms::number_only;
constexpr auto json_only = Statistic::Forms::json_only;
constexpr auto saved_state = Statistic::Forms::state;

constexpr auto statistics = std::to_array<Statistic>({
    {"pearson", FormulaOn<TwoNumbers>{pearson}, "r"},
    {"spearman", FormulaOn<RankedNumbers>{spearman}, "r"},
    {"r2", FormulaOn<TwoNumbers>{r_squared}, "r2"},
    {"chi2_independence", FormulaOn<TwoLabels>{chi_square}, "p_value"},
    {"chi2_statistic", FormulaOn<TwoLabels>{chi_square}, "statistic"},
    {"anova_f", FormulaOn<GroupedNumber>{anova}, "statistic"},
    {"anova_test", FormulaOn<GroupedNumber>{anova}, "p_value"},

    {"chi2_goodness_of_fit", FormulaOn<Frequencies>{test_goodness_of_fit}, "p_value"},
    {"kendall", FormulaOn<RankedNumbers>{kendall}, "tau"},
    {"cramers_v", FormulaOn<TwoLabels>{cramers_v}, "cramers_v"},
    {"g_test", FormulaOn<TwoLabels>{g_test}, "p_value"},
    {"theils_u", FormulaOn<TwoLabels>{theils_u}, "u"},
    {"goodman_kruskal_tau", FormulaOn<TwoLabels>{goodman_kruskal_tau}, "tau"},
    {"fisher_exact_test", FormulaOn<TwoLabels>{fisher_exact_test}, "p_value"},
    {"odds_ratio", FormulaOn<TwoFlags>{odds_ratio}, "odds_ratio"},
    {"information_value", FormulaOn<FlagByCategory>{information_value}, "iv"},
    {"auc", FormulaOn<FlagByScore>{auc}, "auc"},
    {"eta_squared", FormulaOn<GroupedNumber>{anova}, "eta_squared"},
    {"welch_anova_test", FormulaOn<GroupedNumber>{welch_anova}, "p_value"},
    {"t_test", FormulaOn<GroupedNumber>{t_test}, "p_value"},
    {"paired_t_test", FormulaOn<TwoNumbers>{paired_t_test}, "p_value"},
    {"mann_whitney_test", FormulaOn<RankedInGroups>{mann_whitney_test}, "p_value"},
    {"ks_test", FormulaOn<RankedInGroups>{ks_test}, "p_value"},
    {"kruskal_test", FormulaOn<RankedInGroups>{kruskal_test}, "p_value"},
    {"levene_test", FormulaOn<RankedInGroups>{levene_test}, "p_value"},

    {"ols", FormulaOn<FitAccumulator>{ols}, "", json_only},

    {"moments_state", FormulaOn<TwoNumbers>{}, "", saved_state},
    {"contingency_state", FormulaOn<TwoLabels>{}, "", saved_state},
    {"groups_state", FormulaOn<GroupedNumber>{}, "", saved_state},
    {"ols_state", FormulaOn<FitAccumulator>{}, "", saved_state},

    {"var_pop", FormulaOn<OneNumber>{variance}, "var_pop", number_only},
    {"var_samp", FormulaOn<OneNumber>{variance}, "var_samp", number_only},
    {"stddev_pop", FormulaOn<OneNumber>{variance}, "stddev_pop", number_only},
    {"stddev_samp", FormulaOn<OneNumber>{variance}, "stddev_samp", number_only},
    {"variance", FormulaOn<OneNumber>{variance}, "var_samp", number_only},
    {"stddev", FormulaOn<OneNumber>{variance}, "stddev_samp", number_only},
    {"corr", FormulaOn<TwoNumbers>{pearson}, "r", number_only},
    {"covar_pop", FormulaOn<TwoNumbers>{regression_sums}, "covar_pop", number_only},
    {"covar_samp", FormulaOn<TwoNumbers>{regression_sums}, "covar_samp", number_only},
    {"regr_count", FormulaOn<TwoNumbers>{regression_sums}, "n", number_only},
    {"regr_avgx", FormulaOn<TwoNumbers>{regression_sums}, "avgx", number_only},
    {"regr_avgy", FormulaOn<TwoNumbers>{regression_sums}, "avgy", number_only},
    {"regr_sxx", FormulaOn<TwoNumbers>{regression_sums}, "sxx", number_only},
    {"regr_syy", FormulaOn<TwoNumbers>{regression_sums}, "syy", number_only},
    {"regr_sxy", FormulaOn<TwoNumbers>{regression_sums}, "sxy", number_only},
    {"regr_slope", FormulaOn<TwoNumbers>{regression_line}, "slope", number_only},
    {"regr_intercept", FormulaOn<TwoNumbers>{regression_line}, "intercept", number_only},
    {"regr_r2", FormulaOn<TwoNumbers>{regression_line}, "r2", number_only},
});

}  // namespace

std::span<const Statistic> function_list() { return statistics; }

}  // namespace covary
