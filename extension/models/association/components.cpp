#include "models/association/components.hpp"

#include <numeric>

namespace covary {

Components::Components(Correlations correlations, Cancellation& cancellation)
    : correlations_(std::move(correlations)), places_(correlations_.size()) {
  const ColumnList varying = correlations_.varying();
  Vector<double> matrix;
  matrix.reserve(varying.size() * varying.size());
  for (std::size_t place = 0; const std::size_t i : varying) {
    places_[i] = place++;
    for (const std::size_t j : varying) matrix.push_back(correlations_(i, j).r.value_or(0));
  }
  system_ = solve_symmetric(matrix, varying.size(), cancellation);
  for (std::size_t component = 0; component < varying.size(); ++component) {
    system_.values[component] = std::max(0.0, system_.values[component]);
    fix_sign(std::span(system_.vectors).subspan(component * varying.size(), varying.size()));
  }
  cumulative_.resize(varying.size());
  std::partial_sum(system_.values.begin(), system_.values.end(), cumulative_.begin());
}

Components::Row Components::operator[](std::size_t index) const {
  const std::size_t component = index / places_.size();
  Row row{correlations_, index % places_.size(), {}, {}};
  if (cumulative_.empty()) return row;
  const double value = system_.values[component];
  row.component = {component + 1, value, value / cumulative_.back(),
                   cumulative_[component] / cumulative_.back()};
  if (const auto place = places_[row.term])
    row.weight = system_.vectors[component * cumulative_.size() + *place];
  return row;
}

}  // namespace covary
