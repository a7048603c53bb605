#include "models/association/pearson_sums.hpp"

#include "numeric/linear/triangle.hpp"

namespace covary {

void PearsonSums::bind_options(Options& options, std::span<const Column> samples,
                               std::span<const Term> terms) {
  if (options.term_count != terms.size()) options = {terms.size(), {}, {}};
  for (std::size_t i = options.origins.size(); i < terms.size(); ++i) {
    Buffer<double, Panels::max_rows> values;
    for (const std::uint64_t key : samples[terms[i].column].keys())
      values.emplace_back(OrderKey::to_double(key));
    options.origins.push_back(RoundedMoments::find_origin(values.span()).value_or(0));
  }
}

PearsonSums::PearsonSums(std::size_t term_count, const Options& options)
    : term_count_(term_count), rounded_(term_count, options.origins) {
  for (const auto& [i, j] : options.exact_pairs) exact_.emplace_back(i, j, Moments());
}

void PearsonSums::add(const TermRows& rows, Workspace& workspace, Cancellation& cancellation) {
  rounded_.add(rows, workspace, cancellation);
  const std::span terms = rows.terms;
  for (auto& [i, j, moments] : exact_) {
    cancellation.advance(rows.size);
    for (std::size_t row = 0; row < rows.size; ++row) {
      if (std::isnan(terms[i].values[row]) || std::isnan(terms[j].values[row])) continue;
      moments.add(terms[i].number(row), terms[j].number(row), 1);
    }
  }
}

void PearsonSums::merge(PearsonSums& other, Cancellation& cancellation) {
  rounded_.merge(other.rounded_);
  for (std::size_t i = 0; i < exact_.size(); ++i)
    exact_[i].moments.merge(std::exchange(other.exact_[i].moments, {}), cancellation);
}

std::optional<Vector<Correlation>> PearsonSums::resolve(Options& options,
                                                        Cancellation& cancellation) {
  rounded_.finish();
  if (options.term_count != term_count_) options = {term_count_, {}, {}};
  if (!options.has_means) {
    Vector<double> means = rounded_.find_better_origins();
    options.has_means = !means.empty();
    if (options.has_means) {
      options.origins = std::move(means);
      return std::nullopt;
    }
  }
  Vector<Correlation> pairs(triangle_size(term_count_));
  Vector<bool> is_resolved(exact_.empty() ? 0 : pairs.size());
  for (const auto& [i, j, moments] : exact_) {
    cancellation.advance(256);
    pairs[triangle_index(i, j)] = pearson_correlation(moments);
    is_resolved[triangle_index(i, j)] = true;
  }
  for (std::size_t j = 0; j < term_count_; ++j) {
    cancellation.advance(8 * j);
    for (std::size_t i = 0; i <= j; ++i) {
      if (!exact_.empty() && is_resolved[triangle_index(i, j)]) continue;
      const auto correlation = rounded_.correlation(i, j);
      if (correlation) pairs[triangle_index(i, j)] = *correlation;
      if (!correlation) options.exact_pairs.emplace_back(i, j);
    }
  }
  if (options.exact_pairs.size() > exact_.size()) return std::nullopt;
  return pairs;
}

template class DesignMatrixSink<PearsonSums>;

}  // namespace covary
