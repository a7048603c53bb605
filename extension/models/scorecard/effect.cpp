#include "models/scorecard/effect.hpp"

#include <cmath>
#include <numeric>

namespace covary {
namespace {

// For the line, the walk and a bin of its own, in log odds. Each kind's variance is pulled towards
// these as one more term of that size would pull it.
constexpr std::array typical_variances{0.3 * 0.3, 0.5 * 0.5, 0.3 * 0.3};
// Each term's own variance may stray from its kind's, which makes the prior a Student's t with so
// many degrees of freedom. A lone jump then stays sharp.
constexpr double tail_weight = 4;

double sum_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}
double dot_of(std::span<const double> a, std::span<const double> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

}  // namespace

Effect::Effect(const FineBins& bins)
    : values(bins.size()),
      ordered_(bins.is_ordered && bins.size() <= most_joint_bins ? bins.mergeable : 0),
      line_(ordered_),
      steps_(ordered_),
      shares_after_(ordered_ + 1),
      variances_(bins.size(), typical_variances[2]),
      of_kinds_(typical_variances) {
  // A bin's position is its mean rank, so that no outlier bends the line.
  for (std::size_t i = ordered_; i-- > 0;)
    shares_after_[i] = shares_after_[i + 1] + static_cast<double>(bins.table.outcomes[i].total());
  const double rows = std::max(shares_after_[0], 1.0);
  for (double& share : shares_after_) share /= rows;
  double squares = 0;
  for (std::size_t i = 0; i < ordered_; ++i) {
    line_[i] = (1 - shares_after_[i] - shares_after_[i + 1]) / 2;
    squares += (shares_after_[i] - shares_after_[i + 1]) * line_[i] * line_[i];
    if (i > 0 && ordered_ > 2) steps_[i] = std::sqrt(std::max(line_[i] - line_[i - 1], 0.05));
    variances_[i] = typical_variances[i == 0 ? 0 : 1];
  }
  for (double& position : line_) position = squares > 0 ? position / std::sqrt(squares) : 0;
  if (bins.table.squares.empty()) return;
  double sum = 0;
  double count = 0;
  for (std::size_t i = 0; i < size(); ++i) {
    const double kept = bins.table.for_tests(i).total();
    if (kept == 0) continue;
    sum += bins.table.effective[i].total() / kept;
    ++count;
  }
  design_effect_ = std::max(1.0, sum / count);
}

void Effect::to_terms(std::span<double> sums) const {
  if (ordered_ == 0) return;
  const double along_line = dot_of(line_, sums);
  const double total = sum_of(sums.first(ordered_));
  double after = 0;
  for (std::size_t i = ordered_; --i > 0;)
    sums[i] = steps_[i] * ((after += sums[i]) - shares_after_[i] * total);
  sums[0] = along_line;
}

Vector<double> Effect::from_terms(std::span<const double> terms) const {
  Vector<double> by_bin(terms.begin(), terms.end());
  double level = 0;
  for (std::size_t i = 1; i < ordered_; ++i) level -= steps_[i] * terms[i] * shares_after_[i];
  for (std::size_t i = 0; i < ordered_; ++i)
    by_bin[i] = line_[i] * terms[0] + (level += steps_[i] * terms[i]);
  return by_bin;
}

Effect::Posterior Effect::solve(const SweptMatrix<double>& information,
                                Cancellation& cancellation) const {
  SweptMatrix<double> matrix = information;
  matrix(size(), size()) = 0;
  Posterior posterior;
  for (std::size_t i = 0; i < size(); ++i) matrix(i, i) += 1 / variances_[i];
  for (std::size_t i = 0; i < size(); ++i) {
    posterior.complexity += std::log(matrix(i, i) * variances_[i]);
    matrix.sweep(i, cancellation);
  }
  for (std::size_t i = 0; i < size(); ++i) {
    posterior.means.push_back(matrix(i, size()));
    posterior.variances.push_back(-matrix(i, i));
  }
  posterior.fit = -matrix(size(), size());
  return posterior;
}

// Among many levels the intercept hardly ties one to another, so each is solved alone.
Effect::Posterior Effect::solve_apart(std::span<const double> information,
                                      std::span<const double> scores) const {
  Posterior posterior;
  for (std::size_t i = 0; i < size(); ++i) {
    posterior.variances.push_back(1 / (information[i] + 1 / variances_[i]));
    posterior.means.push_back(scores[i] * posterior.variances[i]);
    posterior.fit += scores[i] * posterior.means[i];
    posterior.complexity += std::log1p(information[i] * variances_[i]);
  }
  return posterior;
}

void Effect::update_variances(const Posterior& posterior) {
  const auto kind_of = [&](std::size_t term) -> std::size_t {
    return term >= ordered_ ? 2 : term > 0 ? 1 : 0;
  };
  // Beside ordered bins there may be just one of the third kind, too few to learn a variance from.
  const std::array<double, 3> pulls{1, 1, ordered_ > 0 ? 3.0 : 1.0};
  std::array<double, 3> squares{};
  std::array<double, 3> determined{};  // the number of terms that the rows settle
  for (std::size_t i = 0; i < size(); ++i) {
    squares[kind_of(i)] += posterior.means[i] * posterior.means[i] * of_kinds_[kind_of(i)] /
                           variances_[i] / design_effect_;
    determined[kind_of(i)] += 1 - posterior.variances[i] / variances_[i];
  }
  for (std::size_t kind = 0; kind < 3; ++kind)
    of_kinds_[kind] =
        (squares[kind] + pulls[kind] * typical_variances[kind]) / (determined[kind] + pulls[kind]);
  for (std::size_t i = 0; i < size(); ++i) {
    const double used = 1 - posterior.variances[i] / variances_[i];
    variances_[i] =
        is_large()
            ? of_kinds_[2]
            : (tail_weight * of_kinds_[kind_of(i)] + posterior.means[i] * posterior.means[i]) /
                  (tail_weight + used);
  }
}

double Effect::learn(const SweptMatrix<double>& information, int rounds,
                     Cancellation& cancellation) {
  for (int round = 0; round < rounds; ++round) update_variances(solve(information, cancellation));
  return evidence_of(solve(information, cancellation));
}

Effect::Estimate Effect::refit(const BinSums& sums, int rounds, Cancellation& cancellation) {
  // The scores are taken back to where there is no effect, and the intercept is swept out.
  const Vector<double>& weights = sums.information;
  const double total = std::max(sum_of(weights), 1e-300);
  const double mean = (sum_of(sums.score) + dot_of(weights, values)) / total;
  Vector<double> scores(size());
  for (std::size_t i = 0; i < size(); ++i)
    scores[i] = sums.score[i] + weights[i] * (values[i] - mean);
  SweptMatrix<double> information(is_large() ? 0 : size() + 1);
  if (!is_large()) {
    Vector<double> square(size() * size());
    const auto row = [&](std::size_t i) { return std::span(square).subspan(i * size(), size()); };
    for (std::size_t i = 0; i < size(); ++i) {
      for (std::size_t j = 0; j < size(); ++j)
        row(i)[j] = weights[i] * ((i == j ? 1 : 0) - weights[j] / total);
      to_terms(row(i));
    }
    to_terms(scores);
    Vector<double> across(size());
    for (std::size_t j = 0; j < size(); ++j) {
      for (std::size_t i = 0; i < size(); ++i) across[i] = row(i)[j];
      to_terms(across);
      for (std::size_t i = 0; i <= j; ++i) information(i, j) = across[i];
      information(j, size()) = scores[j];
    }
  }
  const auto posterior_now = [&] {
    return is_large() ? solve_apart(weights, scores) : solve(information, cancellation);
  };
  cancellation.advance(16 * size());
  for (int round = 0; round < rounds * (is_large() ? 4 : 1); ++round)
    update_variances(posterior_now());
  const Posterior posterior = posterior_now();
  Estimate estimate{from_terms(posterior.means), evidence_of(posterior)};
  const double shift = mean - dot_of(weights, estimate.values) / total;
  for (std::size_t i = 0; i < size(); ++i)
    estimate.values[i] =
        std::clamp(estimate.values[i] + shift, values[i] - longest_step, values[i] + longest_step);
  return estimate;
}

BinSums Effect::sums_alone(const FineBins& bins) const {
  BinSums sums(size());
  for (std::size_t i = 0; i < size(); ++i) {
    const EffectiveOutcomes rows = bins.table.effective[i];
    const double p = 1 / (1 + std::exp(-values[i]));
    sums.information[i] = rows.total() * p * (1 - p);
    sums.score[i] = rows.events - rows.total() * p;
  }
  return sums;
}

double Effect::fit_alone(const FineBins& bins, Cancellation& cancellation) {
  const EffectiveOutcomes all = bins.table.counted_for->effective;
  std::ranges::fill(values, std::log(all.events / all.non_events));
  for (int step = 0;; ++step) {
    Estimate estimate = refit(sums_alone(bins), step > 0 ? 2 : 0, cancellation);
    double longest = 0;
    for (std::size_t i = 0; i < size(); ++i)
      longest = std::max(longest, std::abs(estimate.values[i] - values[i]));
    values = std::move(estimate.values);
    if ((step > 0 && longest < 0.03) || step == 12) return estimate.evidence;
  }
}

}  // namespace covary
