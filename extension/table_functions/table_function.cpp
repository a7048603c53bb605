#include "table_functions/table_function.hpp"

// Each is defined in the file of its name, and in a namespace of that name.
// clang-format off
#define COVARY_TABLE_FUNCTIONS(EACH) \
  EACH(anova_table) EACH(predict_rows) \
  EACH(auto_bins) EACH(best_subset) EACH(characteristic_analysis) EACH(compare_groups) \
  EACH(corr_matrix) EACH(crosstab) EACH(describe_columns) EACH(factor_analysis) \
  EACH(fit_scorecard) EACH(gains_table) EACH(logit) EACH(ols) EACH(pca) EACH(recalibrate_card) \
  EACH(score_rows) EACH(scorecard_html) EACH(scorecard_sql) EACH(screen) EACH(select_features) \
  EACH(stability_index) EACH(stat_by) EACH(validate_card) EACH(vif) EACH(woe_table)
// clang-format on
#define COVARY_DECLARE(name)           \
  namespace table::name {              \
  extern const TableFunction function; \
  }
#define COVARY_LIST(name) table::name::function,

namespace covary {

COVARY_TABLE_FUNCTIONS(COVARY_DECLARE)

std::span<const TableFunction> table_function_list() {
  static const std::array functions{COVARY_TABLE_FUNCTIONS(COVARY_LIST)};
  return functions;
}

}  // namespace covary
