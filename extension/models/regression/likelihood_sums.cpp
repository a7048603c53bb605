#include "models/regression/likelihood_sums.hpp"

#include <cmath>
#include <limits>

namespace covary {

void LikelihoodSums::accumulate(std::span<const double> coefficients, std::span<const double> step,
                                std::size_t stride, Products kind, const Matrix* inverse) {
  log_likelihood = max_gain = min_gain = max_leverage = 0;
  min_margin = std::numeric_limits<double>::infinity();
  const bool is_information =
      kind == Products::information || kind == Products::penalised_information;
  Block scales;
  Block extra{};
  rows_.for_each_block(stride, [&](std::size_t first, std::size_t count) {
    load(first, count, coefficients, step);
    if (inverse != nullptr) apply_leverages(first, count, kind, *inverse);
    for (std::size_t i = 0; i < count; ++i) {
      scales[i] = is_information
                      ? std::sqrt(variances_[i])
                      : residuals_[i] / std::sqrt(rows_.weights.get_frequency(first + i));
      extra[i] = scales[i] == 0 ? 0 : residuals_[i] / scales[i];
    }
    block_->add_products(scales, extra);
  });
  products_ = block_->take_products();
}

void LikelihoodSums::accumulate_clusters(std::span<const double> coefficients,
                                         std::span<const Id> clusters) {
  constexpr std::size_t max_score_count = std::size_t{1} << 22;  // in one pass: 32 MB
  const std::size_t size = std::max<std::size_t>(coefficients.size(), 1);
  const std::size_t cluster_count = std::size_t{std::ranges::max(clusters)} + 1;
  const std::size_t width = Panels::padded(size);
  Vector<double> sums(width * width);
  Panels panels(size);
  const std::size_t clusters_per_pass = max_score_count / size;
  for (std::size_t start = 0; start < cluster_count; start += clusters_per_pass) {
    const std::size_t held_count = std::min(clusters_per_pass, cluster_count - start);
    Vector<double> scores(held_count * size);
    rows_.for_each_block(1, [&](std::size_t first, std::size_t count) {
      load(first, count, coefficients, {});
      block_->for_each_entry([&](std::size_t row, std::size_t column, double value) {
        if (const std::size_t cluster = clusters[first + row] - start; cluster < held_count)
          scores[cluster * size + column] += residuals_[row] * value;
      });
    });
    for (std::size_t first = 0; first < held_count; first += Panels::max_rows) {
      const std::size_t count = std::min(Panels::max_rows, held_count - first);
      for (std::size_t i = 0; i < count; ++i) {
        for (std::size_t j = 0; j < size; ++j) panels(i, j) = scores[(first + i) * size + j];
      }
      add_products(panels, panels, count, Part::upper_triangle, sums.data(), cancellation_);
    }
  }
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = i; j < size; ++j) products_(i, j) = sums[i * width + j];
  }
}

void LikelihoodSums::load(std::size_t first, std::size_t count,
                          std::span<const double> coefficients, std::span<const double> step) {
  block_->load(first, count);
  if (rows_.events.empty()) {
    evaluate_linear(first, count, block_->multiply(coefficients));
  } else {
    evaluate_logistic(first, count, block_->multiply(coefficients),
                      step.empty() ? Block() : block_->multiply(step));
  }
  block_->transform();
}

void LikelihoodSums::evaluate_linear(std::size_t first, std::size_t count, const Block& fitted) {
  Block responses;
  rows_.fill(rows_.effects.size(), first, {responses.data(), count});
  double sum = 0;
  for (std::size_t i = 0; i < count; ++i) {
    variances_[i] = rows_.weights[first + i];
    residuals_[i] = variances_[i] * (responses[i] - fitted[i]);
    sum += residuals_[i] * (responses[i] - fitted[i]);
  }
  log_likelihood -= sum / 2;
}

void LikelihoodSums::evaluate_logistic(std::size_t first, std::size_t count, const Block& log_odds,
                                       const Block& changes) {
  Block small_odds;  // of the less likely outcome, so that neither probability cancels
  for (std::size_t i = 0; i < count; ++i)
    small_odds[i] = std::exp(-std::min(std::abs(log_odds[i]), 600.0));
  double sum = 0;
  double product = 1;  // of at most 128 factors up to 2, which saves as many logarithms
  for (std::size_t i = 0; i < count; ++i) {
    const double sign = 2.0 * rows_.events[first + i] - 1;
    const double weight = rows_.weights[first + i];
    const double margin = sign * log_odds[i];
    const double likelier = 1 / (1 + small_odds[i]);
    const double rarer = small_odds[i] * likelier;
    residuals_[i] = sign * weight * (rarer + static_cast<double>(margin < 0) * (likelier - rarer));
    variances_[i] = weight * rarer * likelier;
    sum += weight * std::min(margin, 0.0);
    product *= likelier;
    min_margin = std::min(min_margin, margin);
    min_gain = std::min(min_gain, sign * changes[i]);
    max_gain = std::max(max_gain, sign * changes[i]);
  }
  for (std::size_t i = 0; i < count && !rows_.weights.are_uniform(); ++i)
    sum -= rows_.weights[first + i] * std::log1p(small_odds[i]);
  log_likelihood += sum + (rows_.weights.are_uniform() ? std::log(product) : 0);
}

void LikelihoodSums::apply_leverages(std::size_t first, std::size_t count, Products kind,
                                     const Matrix& inverse) {
  const Block forms = block_->compute_quadratic_forms(inverse);
  for (std::size_t i = 0; i < count; ++i) {
    const double frequency = rows_.weights.get_frequency(first + i);
    const double leverage = variances_[i] * forms[i] / frequency;
    max_leverage = std::max(max_leverage, leverage);
    if (kind == Products::jackknifed_scores) {
      residuals_[i] /=
          1 - leverage;  // MacKinnon and White (1985), as Long and Ervin (2000) give it
      continue;
    }
    // Each observation gains half its leverage of each outcome (Heinze and Schemper 2002).
    residuals_[i] += leverage * (residuals_[i] + frequency * (0.5 - rows_.events[first + i]));
    variances_[i] *= 1 + leverage;
  }
}

}  // namespace covary
