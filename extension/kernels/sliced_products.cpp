#include "kernels/sliced_products.hpp"

namespace covary {
namespace {

constexpr std::size_t slices = 3;
constexpr int slice_bits = 23;
static_assert(std::uint64_t{Panels::max_rows} << 2 * slice_bits <= std::uint64_t{1} << 53);
static_assert(RecordBatch::max_rows <= Panels::max_rows);

double nearest_whole(double value) { return value + 0x1.8p52 - 0x1.8p52; }

void add_whole(ExactSum& sum, std::int64_t whole, int unit, std::size_t depth) {
  if (whole != 0) sum.add({whole, unit - static_cast<int>(depth) * slice_bits}, 1);
}

}  // namespace

void SlicedProducts::add(const TermRows& block, CrossProducts& sums, Cancellation& cancellation) {
  const auto [terms, rows, counts] = block;
  if (terms.empty()) return;
  if (units_.size() != terms.size()) slices_ = Panels(slices * terms.size() + 1);
  units_.resize(terms.size());
  std::array<bool, RecordBatch::max_rows> fits{};
  fits.fill(true);
  for (std::size_t row = 0; row < counts.size(); ++row) fits[row] = counts[row] == 1;
  for (std::size_t i = 0; i < terms.size(); ++i) slice(terms[i], i, {fits.data(), rows});
  std::array<Dyadic, CrossProducts::most_columns> values;
  for (std::size_t row = 0; row < rows; ++row) {
    slices_(row, slices * terms.size()) = 1;
    if (fits[row]) continue;
    for (std::size_t i = 0; i < slices * terms.size(); ++i) slices_(row, i) = 0;
    for (std::size_t i = 0; i < terms.size(); ++i) values[i] = terms[i].number(row).dyadic();
    sums.add({values.data(), terms.size()}, block.get_count(row));
  }
  const auto sliced = std::ranges::count(std::span(fits).first(rows), true);
  sums.n += sliced;
  if (sliced > 0) add_slices(rows, sums, cancellation);
}

void SlicedProducts::slice(const TermBlock& term, std::size_t index, std::span<bool> fits) {
  double largest = 0;
  for (std::size_t row = 0; row < fits.size(); ++row)
    largest = std::max(largest, std::abs(term.values[row]));
  int exponent = 0;
  std::frexp(largest, &exponent);
  if (term.has_remainders || std::abs(exponent) > 400) {
    std::ranges::fill(fits, false);
    return;
  }
  units_[index] = exponent - slice_bits;
  const double scale = std::ldexp(1, -units_[index]);
  for (std::size_t row = 0; row < fits.size(); ++row) {
    double rest = term.values[row] * scale;
    const bool has_underflowed = rest == 0 && term.values[row] != 0;
    for (std::size_t part = 0; part < slices; ++part) {
      const double whole = slices_(row, slices * index + part) = nearest_whole(rest);
      rest = (rest - whole) * (1 << slice_bits);
    }
    if (rest != 0 || has_underflowed) fits[row] = false;
  }
}

void SlicedProducts::add_slices(std::size_t rows, CrossProducts& sums, Cancellation& cancellation) {
  const std::size_t ones = slices * units_.size();
  const std::size_t stride = Panels::padded(ones + 1);
  products_.assign(stride * stride, 0);
  add_products(slices_, slices_, rows, Part::upper_triangle, products_.data(), cancellation);
  const auto product = [&](std::size_t a, std::size_t b) {
    return static_cast<std::int64_t>(products_[std::min(a, b) * stride + std::max(a, b)]);
  };
  for (std::size_t i = 0; i < units_.size(); ++i) {
    for (std::size_t a = 0; a < slices; ++a)
      add_whole(sums.sums[i], product(slices * i + a, ones), units_[i], a);
    for (std::size_t j = i; j < units_.size(); ++j) {
      std::array<std::int64_t, 2 * slices - 1> by_depth{};
      for (std::size_t a = 0; a < slices; ++a) {
        for (std::size_t b = 0; b < slices; ++b)
          by_depth[a + b] += product(slices * i + a, slices * j + b);
      }
      for (std::size_t depth = 0; depth < by_depth.size(); ++depth)
        add_whole(sums.products[triangle_index(i, j)], by_depth[depth], units_[i] + units_[j],
                  depth);
    }
  }
}

}  // namespace covary
