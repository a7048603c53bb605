#include "models/scorecard/woe_model.hpp"

#include "base/indexes.hpp"
#include "models/regression/logistic.hpp"
#include "models/regression/separation.hpp"

namespace covary {
namespace {

class WoeRows {
 public:
  WoeRows(const Target& target, std::span<const FineBins> candidates)
      : candidates_(candidates),
        size_(target.column.size()),
        weights_(target.weights),
        rows_{size_, {}, weights_, target.coding.codes} {
    for (const FineBins& classes : candidates) woe_.push_back(classes.table.weights_of_evidence());
    rows_.fill = [this](std::size_t term, std::size_t first, std::span<double> values) {
      fill(term, first, values);
    };
  }
  WoeRows(const WoeRows&) = delete;
  WoeRows& operator=(const WoeRows&) = delete;

  const ModelRows& rows() const { return rows_; }

  // A class with only one outcome can leave no finite estimate, though its weight of evidence is
  // finite. As for that, half a row of each outcome is added: at both extremes of each column.
  void add_half_rows(const TermList& terms) {
    smoothed_ = terms;
    const double mean_weight =
        weights_.totals(size_)[0] / static_cast<double>(rows_.count_observations());
    weights_.append_rows(size_, 4 * terms.size(), mean_weight / 2);
    events_.assign(rows_.events.begin(), rows_.events.end());
    for (std::size_t extra = 0; extra < 4 * terms.size(); ++extra) events_.push_back(extra % 2);
    rows_.size = events_.size();
    rows_.events = events_;
  }

 private:
  void fill(std::size_t term, std::size_t first, std::span<double> values) const {
    const Vector<double>& woe = woe_[term];
    const std::size_t real = std::min(values.size(), size_ - std::min(first, size_));
    const Id* const codes = candidates_[term].table.coding.codes.data();
    for (std::size_t i = 0; i < real; ++i) values[i] = woe[codes[first + i]];
    for (std::size_t i = real; i < values.size(); ++i) {
      const std::size_t extra = first + i - size_;
      const auto [least, greatest] = std::ranges::minmax_element(woe);
      values[i] = smoothed_[extra / 4] != term ? 0 : extra % 4 < 2 ? *least : *greatest;
    }
  }

  std::span<const FineBins> candidates_;
  std::size_t size_;
  Vector<Vector<double>> woe_;
  TermList smoothed_;
  Weights weights_;
  Vector<Id> events_;
  ModelRows rows_;
};

// Drops terms one at a time, the worst first, on the quadratic approximation at this fit. Leaves in
// `start` its estimates of those that remain.
TermList drop_backwards(const RegressionFit& fit, const TermList& terms, Vector<double>& start,
                        std::span<Candidate* const> candidates, Cancellation& cancellation) {
  // Sweeping a term of the covariance fixes its coefficient at 0, and adjusts the others.
  const std::size_t last = terms.size();
  SweptMatrix<double> matrix = fit.covariance(cancellation, 1);
  for (std::size_t i = 0; i < last; ++i) matrix(i, last) = fit.coefficients[i + 1];
  TermList places = indexes_below(last);
  const auto z = [&](std::size_t i) {
    return candidates[terms[i]]->must_stay ? std::numeric_limits<double>::infinity()
                                           : matrix(i, last) / std::sqrt(matrix(i, i));
  };
  // Coefficients are near 1. If some is hardly known, as near separation, the approximation is good
  // for one step only.
  const bool is_rough =
      std::ranges::any_of(places, [&](std::size_t i) { return matrix(i, i) > 0.25; });
  while (!places.empty()) {
    const auto worst =
        std::ranges::min_element(places, [&](std::size_t a, std::size_t b) { return z(a) < z(b); });
    if (z(*worst) > std::numbers::sqrt2) break;
    candidates[terms[*worst]]->reason =
        Diagnostic(z(*worst) < 0 ? DiagnosticCode::wrong_sign : DiagnosticCode::no_lower_aic,
                   to_digits(z(*worst), 2));
    matrix.sweep(*worst, cancellation);
    places.erase(worst);
    if (is_rough) break;
  }
  TermList kept;
  start = {fit.coefficients[0]};
  for (const std::size_t place : places) {
    kept.push_back(terms[place]);
    start.push_back(matrix(place, last));
  }
  return kept;
}

// The places of those that can be fitted together.
TermList fittable(const Target& target, std::span<Candidate* const> candidates,
                  std::span<const FineBins> classes, Cancellation& cancellation) {
  constexpr std::size_t max_term_count = 100;
  TermList terms;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    Candidate& candidate = *candidates[i];
    candidate.reason = classes[i].size() == 1
                           ? Diagnostic(DiagnosticCode::one_class, candidate.get_bayes_factor())
                       : terms.size() < max_term_count
                           ? Diagnostic(DiagnosticCode::collinear_predictor)
                           : Diagnostic(DiagnosticCode::over_predictor_limit, max_term_count);
    if (classes[i].size() > 1 &&
        (candidate.must_stay || (candidate.evidence > 0 && terms.size() < max_term_count)))
      terms.push_back(i);
  }
  SweptMatrix<double> products =
      centred_products(WoeRows(target, classes).rows(), terms, cancellation);
  TermList places = indexes_below(terms.size());
  std::ranges::partition(places, [&](std::size_t i) { return candidates[terms[i]]->must_stay; });
  std::sort(
      std::ranges::find_if(places, [&](std::size_t i) { return !candidates[terms[i]]->must_stay; }),
      places.end());
  places = sweep_independent(products, places, cancellation);
  for (std::size_t& place : places) place = terms[place];
  std::ranges::sort(places);
  return places;
}

}  // namespace

FittedCard fit_woe_model(const Target& target, std::span<Candidate* const> candidates,
                         const ClassOptions& rules, Cancellation& cancellation) {
  Vector<FineBins> classes;
  for (const Candidate* candidate : candidates) {
    cancellation.advance(target.column.size());
    classes.push_back(candidate->coarse_classes(target, rules, cancellation));
  }
  TermList terms = fittable(target, candidates, classes, cancellation);
  using Output = FitOptions::Output;
  FitOptions options{target.weights.are_sampling() ? Output::sandwich_errors
                                                   : Output::model_errors};
  for (;;) {
    WoeRows data(target, classes);
    RegressionFit fit = fit_logistic(data.rows(), terms, options, cancellation);
    const bool is_smoothed = fit.outcome != RegressionFit::Outcome::converged;
    if (is_smoothed) {
      data.add_half_rows(terms);
      fit = fit_logistic(data.rows(), terms, options, cancellation);
    }
    Vector<String> names;
    for (const std::size_t term : terms) names.push_back(candidates[term]->score.name);
    require_convergence(fit, names);
    TermList kept = drop_backwards(fit, terms, options.start, candidates, cancellation);
    options.is_start_close = true;
    if (std::exchange(terms, kept).size() > kept.size()) continue;
    const auto n = static_cast<double>(target.column.count_observations());
    const double inflation = target.weights.are_sampling() ? n / (n - 1) : 1;
    // as in logit()
    const auto coefficient = [&](std::size_t i) {
      return FittedCard::Coefficient{fit.coefficients[i],
                                     std::sqrt(inflation * fit.variance_of(i))};
    };
    FittedCard card{fit.coefficients[0], coefficient(0), {}, {}};
    if (is_smoothed) card.notes.add(DiagnosticCode::smoothed_separation);
    for (std::size_t i = 0; i < terms.size(); ++i) {
      Vector<double> log_odds = classes[terms[i]].table.weights_of_evidence();
      for (double& each : log_odds) each *= fit.coefficients[i + 1];
      candidates[terms[i]]->reason.reset();
      card.predictors.push_back({candidates[terms[i]], std::move(classes[terms[i]]),
                                 std::move(log_odds), coefficient(i + 1)});
    }
    // One that must stay, though it has nothing of its own to fit, is worth no points.
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      if (!candidates[i]->must_stay || !std::exchange(candidates[i]->reason, std::nullopt))
        continue;
      Vector<double> zeros(classes[i].size());
      card.predictors.push_back({candidates[i], std::move(classes[i]), std::move(zeros)});
    }
    return card;
  }
}

}  // namespace covary
