// A least-squares fit of a design's first term on the others.
#pragma once

#include "columns/terms.hpp"
#include "execution/design_matrix_sink.hpp"
#include "kernels/sliced_products.hpp"
#include "statistics/ols.hpp"

namespace covary {

inline constexpr TermRules linear_rules{.max_term_count = CrossProducts::most_columns - 1,
                                        .starts_with_target = true};

// A summary for DesignMatrixSink.
struct LeastSquaresSums : HostAllocated {
  static constexpr bool is_exact = true;
  using Workspace = SlicedProducts;
  struct Options {
    const ValueSet* spared_values;  // missing values of the predictors, which do not apply to y
  };

  LeastSquaresSums(std::size_t term_count, const Options& sum_options) : options(sum_options) {
    products.set_columns(term_count);
  }

  void add(const TermRows& rows, Workspace& workspace, Cancellation& cancellation);
  void merge(const LeastSquaresSums& other, Cancellation& cancellation);

  Options options;
  CrossProducts products;
  std::optional<Number> spared_value;  // the greatest that y has
};

// A row for each term, the intercept first. Its figures are computed on request.
class LinearModel {
 public:
  struct Row {
    String get_name() const {
      return index == 0 ? "(intercept)" : model.design_.terms()[index].name;
    }
    TermTest get_test() const { return test_term(model.fit_, index); }
    std::optional<double> get_estimate() const { return get_test().estimate; }
    std::optional<double> get_std_error() const { return get_test().std_error; }
    std::optional<double> get_statistic() const { return get_test().t; }
    std::optional<double> compute_p_value() const { return get_test().compute_p_value(); }
    // `sign` is -1 for the low end, and 1 for the high.
    std::optional<double> get_interval_end(double sign) const;
    Count get_n() const { return model.n_; }
    std::optional<double> get_r2() const { return r_squared_of(model.fit_); }
    std::optional<double> get_adjusted_r2() const { return compute_adjusted_r_squared(model.fit_); }
    Diagnostics get_diagnostics() const;

    LinearModel& model;
    std::size_t index;
  };

  LinearModel(Design design, const LeastSquaresSums& sums, Cancellation& cancellation);

  std::size_t size() const { return fit_.terms.size(); }
  Row operator[](std::size_t index) { return {*this, index}; }
  const Design& get_design() const { return design_; }

 private:
  Design design_;
  Count n_;
  Fit fit_;
  std::bitset<CrossProducts::most_columns> is_constant_;
  std::optional<double> critical_value_;
};

// For columns that contain their rows. The design has no interactions, and is within linear_rules.
LinearModel fit_linear_model(std::span<const Column> columns, Design design,
                             Cancellation& cancellation);

extern template class DesignMatrixSink<LeastSquaresSums>;

}  // namespace covary
