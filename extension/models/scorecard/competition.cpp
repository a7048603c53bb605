#include "models/scorecard/competition.hpp"

#include <numeric>

#include "base/workers.hpp"
#include "kernels/pair_sums.hpp"

namespace covary {

Competition::Competition(Vector<Entrant> entrants, std::span<const double> information,
                         std::span<const double> responses, ExecutionContext context)
    : entrants_(std::move(entrants)), cancellation_(context.cancellation), starts_{0} {
  Vector<ShortCodes> codes;
  for (const auto& [bins, effect] : entrants_) {
    cancellation_.advance(information.size());
    codes.push_back(
        {{bins->table.coding.codes.begin(), bins->table.coding.codes.end()}, effect->size()});
    starts_.push_back(starts_.back() + effect->size());
    variances_.emplace_back(effect->size());
    by_bin_.emplace_back(effect->size());
  }
  const std::size_t last = starts_.back();
  stride_ = Panels::padded(last + 1);
  matrix_.resize(stride_ * stride_);
  left_ = right_ = Panels(last + 1);
  Vector<double> margins(last + 1);  // each term's products with the intercept
  const auto fill_rows = [&](std::size_t own, Cancellation& cancellation) {
    const Effect& effect = *entrants_[own].effect;
    const std::size_t first = starts_[own];
    const std::size_t width = last - first;
    cancellation.advance(information.size() * (codes.size() - own));
    Vector<double> sums = pair_sums(codes[own], std::span(codes).subspan(own), information);
    Vector<double> across(effect.size());
    const auto store = [&](std::size_t place) {
      effect.to_terms(across);
      for (std::size_t i = 0; i < across.size(); ++i)
        matrix_[(first + i) * stride_ + place] = across[i];
    };
    for (std::size_t i = 0; i < responses.size(); ++i) across[codes[own].codes[i]] += responses[i];
    store(last);
    for (std::size_t bin = 0; bin < effect.size(); ++bin) {
      by_bin_[own][bin] = margins[first + bin] = sums[bin * width + bin];
      for (std::size_t other = own; other < codes.size(); ++other)
        entrants_[other].effect->to_terms(
            {&sums[bin * width + starts_[other] - first], codes[other].levels});
    }
    effect.to_terms({&margins[first], effect.size()});
    for (std::size_t j = 0; j < width; ++j) {
      for (std::size_t bin = 0; bin < across.size(); ++bin) across[bin] = sums[bin * width + j];
      store(first + j);
    }
  };
  run_tasks(codes.size(), context, std::cref(fill_rows));
  margins[last] = std::accumulate(responses.begin(), responses.end(), 0.0);
  const double total = std::accumulate(information.begin(), information.end(), 0.0);
  for (std::size_t i = 0; i < last; ++i) {
    for (std::size_t j = i; j <= last; ++j)
      matrix_[i * stride_ + j] -= margins[i] / total * margins[j];
  }
}

SweptMatrix<double> Competition::block_of(std::size_t entrant) const {
  const std::size_t size = variances_[entrant].size();
  SweptMatrix<double> block(size + 1);
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j <= i; ++j)
      block(i, j) = at(starts_[entrant] + i, starts_[entrant] + j);
    block(i, size) = at(starts_[entrant] + i, starts_.back());
  }
  return block;
}

// With T its block and V its variances, the information is V⁻¹ (V⁻¹ - T)⁻¹ V⁻¹ - V⁻¹.
SweptMatrix<double> Competition::block_without(std::size_t entrant) const {
  SweptMatrix<double> block = block_of(entrant);
  const Vector<double>& variances = variances_[entrant];
  if (variances[0] == 0) return block;
  const std::size_t size = variances.size();
  for (std::size_t i = 0; i < size; ++i) block(i, i) -= 1 / variances[i];
  for (std::size_t i = 0; i < size; ++i) block.sweep(i, cancellation_);
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j <= i; ++j) block(i, j) /= variances[i] * variances[j];
    block(i, i) -= 1 / variances[i];
    block(i, size) /= -variances[i];
  }
  return block;
}

double Competition::judge(std::size_t entrant) {
  return entrants_[entrant].effect->learn(block_without(entrant), 2, cancellation_);
}

Vector<double> Competition::estimate(std::size_t entrant) const {
  const Effect& effect = *entrants_[entrant].effect;
  return effect.from_terms(effect.solve(block_without(entrant), cancellation_).means);
}

// With Δ the change in its variances and R its rows, the matrix loses Rᵀ (Δ⁻¹ + T)⁻¹ R.
void Competition::let_in(std::size_t entrant, bool is_in) {
  Vector<double>& present = variances_[entrant];
  const std::size_t size = present.size();
  const Vector<double> wanted =
      is_in ? entrants_[entrant].effect->variances() : Vector<double>(size);
  // So small a change would not repay the update.
  const auto is_near = [](double a, double b) { return std::abs(a - b) <= b / 4; };
  if (std::equal(wanted.begin(), wanted.end(), present.begin(), is_near)) return;
  SweptMatrix<double> inverse = block_of(entrant);
  for (std::size_t i = 0; i < size; ++i)
    inverse(i, i) += wanted[i] == present[i] ? 1e300 : 1 / (wanted[i] - present[i]);
  for (std::size_t i = 0; i < size; ++i) inverse.sweep(i, cancellation_);
  const std::size_t width = starts_.back() + 1;
  Vector<double> rows(size * width);
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = 0; j < width; ++j)
      left_(i, j) = rows[i * width + j] = at(starts_[entrant] + i, j);
  }
  for (std::size_t i = 0; i < size; ++i) {
    Vector<double> product(width);
    for (std::size_t k = 0; k < size; ++k) {
      const double factor = inverse(i, k);
      for (std::size_t j = 0; j < width; ++j) product[j] += factor * rows[k * width + j];
    }
    for (std::size_t j = 0; j < width; ++j) right_(i, j) = product[j];
  }
  add_products(left_, right_, size, Part::upper_triangle, matrix_.data(), cancellation_);
  present = wanted;
}

}  // namespace covary
