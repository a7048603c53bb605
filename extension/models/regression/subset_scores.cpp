#include "models/regression/subset_scores.hpp"

#include <cmath>

#include "base/indexes.hpp"
#include "numeric/linear/collinearity.hpp"

namespace covary {
namespace {

TermList followed_by(TermList terms, std::size_t last) {
  terms.push_back(last);
  return terms;
}

}  // namespace

SubsetScores::SubsetScores(const ModelData& data, TermList terms, Cancellation& cancellation)
    : data_(data), terms_(std::move(terms)), cancellation_(cancellation) {
  if (data.target().event) {
    approximate_events();
    return;
  }
  const ModelRows& rows = data.rows();
  products_ = centred_products(rows, followed_by(terms_, data.terms().size()), cancellation);
  if (!rows.weights.are_sampling()) return;
  // A full model with few rows to spare leaves no residuals to learn from.
  Vector<double> residuals =
      fitted_values(rows, 2 * terms_.size() < rows.count_observations() ? terms_ : TermList());
  Vector<double> y(rows.size);
  rows.fill(data.terms().size(), 0, y);
  double squares = 0;
  for (std::size_t row = 0; row < rows.size; ++row) {
    residuals[row] = y[row] - residuals[row];
    squares += rows.weights[row] * residuals[row] * residuals[row];
  }
  if (squares > 0)
    weigh_scores(residuals, rows.weights, squares / static_cast<double>(data.complete_rows()));
}

Vector<double> SubsetScores::predictions(const TermList& terms,
                                         std::span<const double> coefficients) const {
  Vector<double> sums(data_.rows().size, coefficients[0]);
  ModelRows::Block values;
  data_.rows().for_each_block(1, [&](std::size_t first, std::size_t count) {
    cancellation_.advance(count * terms.size());
    for (std::size_t j = 0; j < terms.size(); ++j) {
      data_.rows().fill(terms[j], first, {values.data(), count});
      for (std::size_t i = 0; i < count; ++i) sums[first + i] += coefficients[j + 1] * values[i];
    }
  });
  return sums;
}

Vector<double> SubsetScores::fitted_values(const ModelRows& rows, const TermList& terms) const {
  const std::size_t response = terms.size();
  SweptMatrix<double> products =
      products_with_intercept(rows, followed_by(terms, data_.terms().size()), cancellation_);
  products.sweep(response + 1, cancellation_);
  products(response + 1, response + 1) = 0;
  TermList places = indexes_below(terms.size());
  Vector<double> coefficients(terms.size() + 1);
  for (const std::size_t place : sweep_independent(products, places, cancellation_))
    coefficients[place + 1] = products(place, response);
  coefficients[0] = products(response + 1, response);
  return predictions(terms, coefficients);
}

void SubsetScores::approximate_events() {
  const ModelRows& rows = data_.rows();
  const TermList independent = data_.independent_terms();
  const RegressionFit full = fit_logistic(rows, independent, {}, cancellation_);
  is_finite_ = full.outcome == RegressionFit::Outcome::converged;
  const auto [others, events] = rows.weights.totals(rows.size, rows.events);
  intercept_ = is_finite_ ? full.coefficients[0] : std::log(events / others);
  Vector<double> log_odds = is_finite_ ? predictions(independent, full.coefficients)
                                       : Vector<double>(rows.size, intercept_);
  Vector<double> residuals(rows.size);
  Weights information;
  const auto fill = [&](std::size_t term, std::size_t first, std::span<double> values) {
    if (term < data_.terms().size()) return rows.fill(term, first, values);
    std::copy_n(&log_odds[first], values.size(), values.begin());
  };
  const ModelRows working{rows.size, std::cref(fill), information};
  // Without a full fit to expand about, a few of Newton's steps towards it will do.
  for (int steps = is_finite_ ? 0 : 3;; --steps) {
    Vector<double> weights(rows.size);
    for (std::size_t row = 0; row < rows.size; ++row) {
      const double p = 1 / (1 + std::exp(-std::clamp(log_odds[row], -30.0, 30.0)));
      residuals[row] = rows.events[row] - p;
      weights[row] = rows.weights[row] * p * (1 - p);
      if (steps > 0) log_odds[row] += residuals[row] / (p * (1 - p));
    }
    information = Weights(std::move(weights));
    if (steps == 0) break;
    log_odds = fitted_values(working, terms_);
  }
  products_ = centred_products(working, followed_by(terms_, data_.terms().size()), cancellation_);
  if (rows.weights.are_sampling()) weigh_scores(residuals, information, 1);
}

void SubsetScores::weigh_scores(std::span<const double> residuals, const Weights& information,
                                double variance) {
  const ModelRows& rows = data_.rows();
  Vector<double> squares(rows.size);
  for (std::size_t row = 0; row < rows.size; ++row)
    squares[row] = std::pow(rows.weights[row] * residuals[row], 2) / variance /
                   rows.weights.get_frequency(row);
  information_ =
      products_with_intercept({rows.size, rows.fill, information}, terms_, cancellation_);
  score_products_ = products_with_intercept({rows.size, rows.fill, Weights(std::move(squares))},
                                            terms_, cancellation_);
}

double SubsetScores::coefficients(const TermList& places) const {
  if (information_.size() == 0) return static_cast<double>(places.size() + 1);
  const TermList all = followed_by(places, terms_.size());
  SweptMatrix<double> inverse(all.size());
  for (std::size_t i = 0; i < all.size(); ++i) {
    for (std::size_t j = 0; j <= i; ++j) inverse(i, j) = information_(all[i], all[j]);
  }
  for (std::size_t i = all.size(); i-- > 0;) inverse.sweep(i, cancellation_);
  double trace = 0;
  for (std::size_t i = 0; i < all.size(); ++i) {
    for (std::size_t j = 0; j < all.size(); ++j)
      trace -= inverse(i, j) * score_products_(all[i], all[j]);
  }
  return trace;
}

}  // namespace covary
