#include "columns/weights.hpp"

#include <numeric>

#include "columns/column_checks.hpp"

namespace covary {

Weights::Weights(const Column& column)
    : values_(column.size()), counts_(column.counts().begin(), column.counts().end()) {
  require_finite(column, "another weight");
  for (std::size_t row = 0; row < column.size(); ++row) {
    values_[row] = column.number(row).as_double();
    if (values_[row] >= 0) continue;
    throw InputError("the weight ", quote(column.name()), " has ",
                     column.is_missing(row) ? "a missing value" : column.write(column.number(row)),
                     "; every row needs a weight of 0 or more");
  }
  const double largest = *std::ranges::max_element(values_);
  if (largest == 0) throw InputError("the weight ", quote(column.name()), " is 0 in every row");
  for (double& value : values_) value /= largest;
  unit_ = largest;
}

std::uint64_t Weights::count_observations(std::size_t row_count) const {
  return counts_.empty() ? row_count
                         : static_cast<std::uint64_t>(std::reduce(counts_.begin(), counts_.end()));
}

Count Weights::count_observations(std::span<const Id> codes, Id code) const {
  if (counts_.empty()) return std::ranges::count(codes, code);
  Count count = 0;
  for (std::size_t row = 0; row < codes.size(); ++row)
    count += codes[row] == code ? get_count(row) : 0;
  return count;
}

std::array<double, 2> Weights::totals(std::size_t row_count, std::span<const Id> codes) const {
  if (are_uniform()) {
    const std::size_t ones = std::accumulate(codes.begin(), codes.end(), Id{0});
    return {static_cast<double>(row_count - ones), static_cast<double>(ones)};
  }
  std::array<double, 2> sums{};
  for (std::size_t row = 0; row < row_count; ++row)
    sums[codes.empty() ? 0 : codes[row]] += (*this)[row];
  return sums;
}

Weights Weights::effective(std::span<const Id> codes) const {
  Weights result = *this;
  const auto for_each_row = [&](auto visit) {
    for (std::size_t row = 0; row < values_.size(); ++row)
      visit(result.values_[row], get_frequency(row), codes.empty() ? 0 : codes[row]);
  };
  std::array<double, 2> largest{};
  std::array<double, 2> sums{};
  std::array<double, 2> squares{};
  for_each_row([&](double weight, double /*frequency*/, Id code) {
    largest[code] = std::max(largest[code], weight);
  });
  for_each_row([&](double& weight, double frequency, Id code) {
    weight /= largest[code];
    sums[code] += weight * frequency;
    squares[code] += weight * weight * frequency;
  });
  for_each_row(
      [&](double& weight, double /*frequency*/, Id code) { weight *= sums[code] / squares[code]; });
  return result;
}

Weights Weights::part(std::size_t first, std::size_t size) const {
  Weights result;
  for (const auto array : {&Weights::values_, &Weights::counts_}) {
    if ((this->*array).empty()) continue;
    const auto elements = std::span(this->*array).subspan(first, size);
    (result.*array).assign(elements.begin(), elements.end());
  }
  if (!are_sampling()) return result;
  const double largest = size > 0 ? *std::ranges::max_element(result.values_) : 0;
  if (largest == 0) throw UndefinedResultError("no row has a weight above 0");
  for (double& value : result.values_) value /= largest;
  result.unit_ = unit_ * largest;
  return result;
}

void Weights::append_rows(std::size_t row_count, std::size_t added_count, double weight) {
  values_.resize(row_count, 1);
  values_.resize(row_count + added_count, weight);
  if (!counts_.empty()) counts_.resize(row_count + added_count, 1);
}

}  // namespace covary
