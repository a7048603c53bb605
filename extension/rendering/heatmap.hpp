// Draws values in a grid of labels as an SVG picture.
#pragma once

#include <optional>

#include "summaries/contingency.hpp"
#include "values/cell.hpp"

namespace covary {

// Rows and columns stand in the order in which their labels first came.
class Heatmap {
 public:
  void add(const Cell& a, const Cell& b, const Cell& value);
  String svg(Cancellation& cancellation) const;

 private:
  Contingency grid_;
  Vector<std::optional<double>> values_;  // by the id of the cell
};

}  // namespace covary
