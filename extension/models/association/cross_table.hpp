// Every cell of the table of two label columns.
#pragma once

#include "columns/dataset.hpp"
#include "numeric/wide_float.hpp"
#include "summaries/contingency.hpp"

namespace covary {

// Of some rows' sampling weights.
struct WeightSums {
  void add(double weight, double frequency) {
    sum += frequency * weight;
    squares += frequency * weight * weight;
  }

  double sum = 0;
  double squares = 0;
};

// By the ids in a table.
struct TableWeights {
  Vector<WeightSums> cells;
  Vector<WeightSums> rows;
  Vector<WeightSums> columns;
  WeightSums total;
  double unit = 1;  // of the weights above, in which the largest is 1
};

struct CrossCell {
  struct Weighted {
    double observed;
    WeightSums row;
    WeightSums column;
    WeightSums total;
    double unit;
  };

  Figure get_observed() const {
    return weighted ? Figure{weighted->observed * weighted->unit} : Figure{observed};
  }
  double compute_expected() const;
  std::optional<double> compute_residual() const;
  double compute_row_share() const {
    return weighted ? weighted->observed / weighted->row.sum
                    : static_cast<double>(observed) / static_cast<double>(a->count);
  }
  double compute_column_share() const {
    return weighted ? weighted->observed / weighted->column.sum
                    : static_cast<double>(observed) / static_cast<double>(b->count);
  }

  const LabelCounts::Entry* a;
  const LabelCounts::Entry* b;
  Count observed;
  Count n;
  std::optional<Weighted> weighted = {};
};

class CrossTable {
 public:
  CrossTable(Contingency table, Cancellation& cancellation,
             std::optional<TableWeights> weights = {});

  std::size_t size() const { return a_ids_.size() * b_ids_.size(); }
  const CrossCell& operator[](std::size_t index);

 private:
  Contingency::Place place_of(std::size_t index) const {
    return {a_ids_[index / b_ids_.size()], b_ids_[index % b_ids_.size()]};
  }

  Contingency table_;
  std::optional<TableWeights> weights_;
  Buffer<Id, 8> a_ids_;
  Buffer<Id, 8> b_ids_;
  std::size_t index_ = std::numeric_limits<std::size_t>::max();  // of cell_
  CrossCell cell_{};
};

// For two label columns that contain their rows. Rows with a weight of 0 are excluded.
CrossTable tabulate_columns(const Dataset& data, Cancellation& cancellation);
Count count_incomplete_pairs(const Dataset& data);

}  // namespace covary
