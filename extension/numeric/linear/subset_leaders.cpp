#include "numeric/linear/subset_leaders.hpp"

#include <cmath>
#include <tuple>

#include "base/indexes.hpp"

namespace covary {

SubsetLeaders::SubsetLeaders(const SubsetProblem& given, Cancellation& cancellation)
    : problem(given),
      cancellation_(cancellation),
      products_(given.products),
      rounding_(1e-14 * products_(response(), response())),
      by_size_(given.max_size) {
  const auto length = [&](std::size_t i) {
    return i == response() || !(given.products(i, i) > 0) ? 1 : std::sqrt(given.products(i, i));
  };
  for (std::size_t i = 0; i < products_.size(); ++i) {
    for (std::size_t j = 0; j <= i; ++j) products_(i, j) /= length(i) * length(j);
  }
  const Places all = indexes_below(predictors());
  rank_ = response() - span_of(all).repeats.size();
}

SubsetLeaders::Span SubsetLeaders::span_of(const Places& predictors) {
  Places places;
  for (const std::size_t predictor : predictors) append_terms(places, predictor);
  places.push_back(response());
  SweptMatrix<double> part(0);
  reduce(products_, places, places.size(), part);
  places.pop_back();
  spend(places.size() * (triangle_size(places.size()) + 20 * places.size()) + 500);
  Span span{std::move(places), Collinearity(std::move(part)), {}};
  for (std::size_t i = 0; i < span.terms.size(); ++i) {
    if (!span.collinearity.add(i, cancellation_)) span.repeats.push_back(i);
  }
  return span;
}

void SubsetLeaders::reduce(const SweptMatrix<double>& from, std::span<const std::size_t> places,
                           std::size_t kept, SweptMatrix<double>& to) {
  to.resize(places.size());
  double* const elements = &to(0, 0);
  for (std::size_t i = 0, at = 0; i < places.size(); ++i) {
    for (std::size_t j = 0; j <= i; ++j) elements[at++] = from(places[i], places[j]);
  }
  spend(4 * triangle_size(places.size()));
  for (std::size_t pivot = places.size(); pivot-- > kept;) {
    spend(triangle_size(pivot) + 8 * pivot);
    const double* const last = elements + triangle_size(pivot);
    const double inverse = last[pivot] == 0 ? 0 : 1 / last[pivot];
    for (std::size_t i = 0; i < pivot; ++i) {
      const double factor = last[i] * inverse;
      double* const row = elements + triangle_size(i);
      for (std::size_t j = 0; j <= i; ++j) row[j] -= factor * last[j];
    }
  }
  to.resize(kept);
}

bool SubsetLeaders::would_lead(std::size_t size, double residual_squares, std::size_t terms,
                               std::size_t rank) const {
  if (size == 0 || size > std::min(problem.max_size, rank_)) return false;
  if (of_size(size).size() < rank) return true;
  const Subset& rival = of_size(size)[rank - 1];
  const double residual = std::max(0.0, residual_squares) + rounding_;
  if (terms == rival.terms) return residual < rival.residual_squares;
  return problem.cost(residual, terms) < problem.cost(rival.residual_squares, rival.terms);
}

bool SubsetLeaders::offer(Places predictors) {
  std::ranges::sort(predictors);
  Vector<Subset>& list = by_size_[predictors.size() - 1];
  for (const Subset& known : list) {
    if (known.predictors == predictors) return true;
  }
  Subset subset{predictors, 0, 0};
  if (has_repeats()) {
    const Span span = span_of(predictors);
    subset.terms = span.terms.size() - span.repeats.size();
    subset.residual_squares = span.collinearity.swept()(span.terms.size(), span.terms.size());
    for (std::size_t i = predictors.size(); !span.repeats.empty() && i-- > 0;) {
      Places others = predictors;
      std::erase(others, predictors[i]);
      const Span rest = span_of(others);
      if (rest.terms.size() - rest.repeats.size() >= subset.terms) return false;
    }
  } else {
    // In the order given, no pivot is smaller than it is among all the terms.
    Places places;
    for (const std::size_t predictor : predictors) append_terms(places, predictor);
    subset.terms = places.size();
    places.push_back(response());
    std::ranges::reverse(places);
    subset.residual_squares = residual_after(products_, places);
  }
  subset.residual_squares = std::max(0.0, subset.residual_squares);
  const auto key = [&](const Subset& each) {
    return std::tuple(problem.cost(each.residual_squares, each.terms), each.terms,
                      each.residual_squares);
  };
  const auto place = std::ranges::partition_point(
      list, [&](const Subset& each) { return !(key(subset) < key(each)); });
  list.insert(place, std::move(subset));
  if (list.size() > problem.leaders) list.pop_back();
  return true;
}

}  // namespace covary
