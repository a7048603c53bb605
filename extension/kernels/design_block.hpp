// A block of a design matrix's rows, and the sums of their products. An effect of many terms takes
// one entry a row, not one column a term.
#pragma once

#include "kernels/model_rows.hpp"
#include "numeric/linear/matrix.hpp"

namespace covary {

// Column 0 is the intercept, and column j is terms[j - 1].
class DesignBlock : public HostAllocated {
 public:
  using Block = ModelRows::Block;

  // `basis` is an upper triangle by which transform() multiplies the rows, so none is sparse.
  DesignBlock(const ModelRows& rows, const TermList& terms, const Matrix* basis,
              Cancellation& cancellation);

  void load(std::size_t first_row, std::size_t row_count);
  // Applies the basis, if there is one.
  void transform();
  Block multiply(std::span<const double> coefficients) const;
  // xᵀAx for each row x, with A symmetric.
  Block compute_quadratic_forms(const Matrix& matrix) const;

  // Calls visit(row, column, value) for each entry that may not be 0.
  template <class Visitor>
  void for_each_entry(Visitor visit) const {
    for (std::size_t j = 0; j < dense_columns_.size(); ++j) {
      for (std::size_t i = 0; i < row_count_; ++i) visit(i, dense_columns_[j], dense_values_[j][i]);
    }
    for (const SparseEffect& effect : sparse_) {
      for (std::size_t i = 0; i < row_count_; ++i) visit(i, effect.columns[i], effect.values[i]);
    }
  }

  // Adds the products of the rows, each times its scale, and followed by its value in `extra`.
  void add_products(const Block& scales, const Block& extra);
  // Of all blocks since the last call. The extra column is the last.
  SweptMatrix<double> take_products();

 private:
  // A row without a term has the value 0 in column 0.
  struct SparseEffect {
    std::size_t effect;
    std::array<Id, Panels::max_rows> columns = {};
    Block values = {};
  };

  // Kahan's (1965) sum. Equal terms round one way, which would hide collinear indicators.
  struct CompensatedSum {
    void add(double value) {
      const double corrected = value - error;
      const double next = total + corrected;
      error = (next - total) - corrected;
      total = next;
    }

    double total = 0;
    double error = 0;
  };

  const ModelRows& rows_;
  const TermList& terms_;
  const Matrix* basis_;
  Cancellation& cancellation_;
  std::size_t row_count_ = 0;
  TermList dense_columns_{0};
  Vector<Block> dense_values_;
  Vector<SparseEffect> sparse_;
  Vector<Id> columns_by_term_;
  Panels panels_;
  Vector<double> dense_sums_;
  // A row for each column, of its products with each column and the extra one.
  Vector<CompensatedSum> sparse_sums_;
};

}  // namespace covary
