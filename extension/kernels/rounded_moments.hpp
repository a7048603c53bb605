// The moments of every pair of many columns, on the rows that both have, in plain doubles.
//
// Exact sums would cost 30 times as much for each pair. Instead each column is measured from a
// typical value, sums are added in three levels, and a pair whose sums have nonetheless cancelled
// says that it is not to be trusted. Memory grows with the square of the number of columns.
#pragma once

#include "columns/terms.hpp"
#include "numeric/linear/panels.hpp"
#include "statistics/correlation.hpp"

namespace covary {

class RoundedMoments {
 public:
  // Memory for one block, which a thread reuses.
  struct Workspace {
    Panels values;
    Panels squares;
    Panels present;
  };

  // Without `origins`, each column's is the median of its first values.
  RoundedMoments(std::size_t column_count, std::span<const double> origins);

  // Of the finite values, so that a constant column becomes exact zeros. There are at most
  // Panels::max_rows.
  static std::optional<double> find_origin(std::span<const double> values);

  void add(const TermRows& block, Workspace& workspace, Cancellation& cancellation);
  // The other has the same origins, and is left without rows.
  void merge(RoundedMoments& other);
  void finish();

  // Each column's mean, if the origin of some column lies too far from that, as the first rows of a
  // sorted table may. Otherwise empty.
  Vector<double> find_better_origins() const;

  // For i <= j. Within 1e-12 of the true r, or else nothing.
  std::optional<Correlation> correlation(std::size_t i, std::size_t j) const;

 private:
  struct ColumnState {
    std::optional<double> origin;
    bool is_trusted = true;  // the square of every value is far from over- and underflow
  };

  // Element [i * stride + j] of a matrix is about column i, on the rows that have column j.
  struct Sums {
    void take(Sums& other);

    Vector<double> products;
    // From blocks with nothing missing, by column.
    double count = 0;
    Vector<double> sums;
    Vector<double> squares;
    // From the other blocks. Empty until there is one.
    Vector<double> pair_counts;
    Vector<double> pair_sums;
    Vector<double> pair_squares;
  };

  // Σd and Σd² of one column, on the n rows that have another.
  struct SharedRows {
    double spread() const { return squares - sum * (sum / n); }
    bool has_cancelled() const;

    double n;
    double sum;
    double squares;
  };

  double at(const Vector<double>& matrix, std::size_t i, std::size_t j) const {
    return matrix.empty() ? 0 : matrix[i * stride_ + j];
  }
  SharedRows shared_rows(std::size_t column, std::size_t other) const;
  void centre(std::size_t column, const TermBlock& block, std::size_t rows, bool has_missing,
              Workspace& workspace);
  void count_addition();

  Vector<ColumnState> columns_;
  std::size_t stride_;
  std::size_t addition_count_ = 0;
  Sums recent_;
  Sums total_;
};

}  // namespace covary
