// One pass over the rows of a regression: the likelihood, and its first two derivatives.
#pragma once

#include <memory>

#include "kernels/design_block.hpp"

namespace covary {

// Coefficients and steps have the intercept first. Without events the model is linear, its response
// is the term rows.effects.size(), and its log likelihood is minus half the sum of squares.
class LikelihoodSums {
 public:
  enum class Products {
    information,
    penalised_information,  // with Firth's score
    squared_scores,
    jackknifed_scores,  // each is divided by 1 - leverage
  };

  LikelihoodSums(const ModelRows& rows, const TermList& terms, Cancellation& cancellation)
      : rows_(rows), terms_(terms), cancellation_(cancellation) {
    set_basis(nullptr);
  }

  // Later sums are of the terms times `basis`, an upper triangle that must outlive them.
  void set_basis(const Matrix* basis) {
    block_ = std::make_unique<DesignBlock>(rows_, terms_, basis, cancellation_);
  }
  // At `coefficients`, reached by `step`. Leverages need `inverse`, that of the information.
  void accumulate(std::span<const double> coefficients, std::span<const double> step,
                  std::size_t stride, Products kind = Products::information,
                  const Matrix* inverse = nullptr);
  // The products of the clusters' scores. `clusters` is by row, and numbered from 0.
  void accumulate_clusters(std::span<const double> coefficients, std::span<const Id> clusters);

  double get_product(Index i, Index j) const {
    return products_(static_cast<std::size_t>(i), static_cast<std::size_t>(j));
  }
  double get_gradient(Index i) const {
    return get_product(i, static_cast<Index>(terms_.size()) + 1);
  }

  double log_likelihood = 0;
  // A row's margin is its log odds of the outcome that it had.
  double min_margin = 0;
  double min_gain = 0;  // in margin, by the step
  double max_gain = 0;
  double max_leverage = 0;  // of one observation

 private:
  using Block = ModelRows::Block;

  // Loads the rows in the basis, and sets their residuals and variances.
  void load(std::size_t first, std::size_t count, std::span<const double> coefficients,
            std::span<const double> step);
  void evaluate_linear(std::size_t first, std::size_t count, const Block& fitted);
  void evaluate_logistic(std::size_t first, std::size_t count, const Block& log_odds,
                         const Block& changes);
  void apply_leverages(std::size_t first, std::size_t count, Products kind, const Matrix& inverse);

  const ModelRows& rows_;
  const TermList& terms_;
  Cancellation& cancellation_;
  std::unique_ptr<DesignBlock> block_;
  SweptMatrix<double> products_{0};
  Block residuals_{};  // these two are weighted
  Block variances_{};
};

}  // namespace covary
