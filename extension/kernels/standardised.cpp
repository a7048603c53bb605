#include "kernels/standardised.hpp"

#include <cmath>
#include <numeric>

namespace covary {

namespace {

// Column::missing() also counts rows that have been dropped.
std::uint64_t count_present(const Column& column) {
  if (column.missing() == 0) return column.count_observations();
  Count count = 0;
  for (std::size_t row = 0; row < column.size(); ++row)
    count += column.is_missing(row) ? 0 : column.get_count(row);
  return static_cast<std::uint64_t>(count);
}

}  // namespace

void Standardised::fill(std::size_t first, std::span<double> values) const {
  const std::uint64_t* const keys = column_.keys().data() + first;
  const double scale = scale_;  // copies, since a store to `values` could change a member
  const double origin = origin_;
  const double shift = mean_ + origin_remainder_ * scale;
  const double factor = inverse_deviation_;
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = (OrderKey::to_double(keys[i]) * scale - origin - shift) * factor;
  }
  for (std::size_t i = 0; column_.has_remainders() && i < values.size(); ++i) {
    values[i] += column_.key(first + i).remainder * scale * factor;
  }
  if (column_.missing() == 0) return;
  for (double& value : values) value = std::isnan(value) ? 0 : value;
}

template <class Visitor>
void Standardised::for_each_block(Visitor visit) const {
  std::array<double, 256> block;
  for (std::size_t first = 0; first < column_.size(); first += block.size()) {
    const std::span values(block.data(), std::min(block.size(), column_.size() - first));
    fill(first, values);
    visit(values, column_.has_counts() ? column_.counts().subspan(first, values.size())
                                       : std::span<const Count>());
  }
}

Standardised::Standardised(const Column& column) : column_(column) {
  const std::uint64_t n = count_present(column);
  double largest = 0x1p-1000;
  for (const std::uint64_t key : column.keys()) {
    const double size = std::abs(OrderKey::to_double(key));

    if (size > largest) [[unlikely]] {
      largest = 2 * std::min(size, 0x1p1022);
    }
  }
  scale_ = std::ldexp(1.0, -std::ilogb(largest));
  std::size_t row = 0;
  while (row < column.size() && column.is_missing(row)) ++row;
  // Among counts that may differ by a factor of 2^53, the commonest row is nearest the mean.
  for (std::size_t other = row; column.has_counts() && other < column.size(); ++other) {
    if (!column.is_missing(other) && column.get_count(other) > column.get_count(row)) row = other;
  }
  if (n > 0) {
    origin_ = OrderKey::to_double(column.key(row).key) * scale_;
    origin_remainder_ = column.key(row).remainder;
  }
  // The origin is one of the values, so at most a factor of n cancels.
  double sum = 0;
  double squares = 0;
  for_each_block([&](std::span<const double> values, std::span<const Count> counts) {
    for (std::size_t i = 0; i < counts.size(); ++i) {
      sum += static_cast<double>(counts[i]) * values[i];
      squares += static_cast<double>(counts[i]) * values[i] * values[i];
    }
    if (!counts.empty()) return;
    sum += std::reduce(values.begin(), values.end());
    squares += std::transform_reduce(values.begin(), values.end(), values.begin(), 0.0);
  });
  mean_ = sum / static_cast<double>(std::max<std::uint64_t>(n, 1));
  squares -= sum * mean_;
  inverse_deviation_ = squares > 0 ? std::sqrt(static_cast<double>(n) / squares) : 0;
}

double Standardised::kurtosis() const {
  double sum = 0;
  for_each_block([&](std::span<const double> values, std::span<const Count> counts) {
    for (std::size_t i = 0; const double value : values)
      sum +=
          value * value * value * value * (counts.empty() ? 1 : static_cast<double>(counts[i++]));
  });
  return sum / static_cast<double>(count_present(column_));
}

}  // namespace covary
