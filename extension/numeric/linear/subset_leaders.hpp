// The best subsets found so far, which the parts of the subset search share.
#pragma once

#include <span>

#include "numeric/linear/collinearity.hpp"
#include "numeric/linear/subset_search.hpp"

namespace covary {

using Places = Vector<std::size_t>;

class SubsetLeaders {
 public:
  SubsetLeaders(const SubsetProblem& given, Cancellation& cancellation);

  std::size_t predictors() const { return problem.term_ends.size(); }
  std::size_t first_term(std::size_t predictor) const {
    return predictor == 0 ? 0 : problem.term_ends[predictor - 1];
  }
  std::size_t width(std::size_t predictor) const {
    return problem.term_ends[predictor] - first_term(predictor);
  }
  void append_terms(Places& terms, std::size_t predictor) const {
    for (std::size_t i = 0; i < width(predictor); ++i) terms.push_back(first_term(predictor) + i);
  }

  std::size_t owner(std::size_t term) const {
    return static_cast<std::size_t>(std::ranges::upper_bound(problem.term_ends, term) -
                                    problem.term_ends.begin());
  }

  // The terms of some predictors, taken in turn.
  struct Span {
    Places terms;
    Collinearity collinearity;  // of those, and then the response
    Places repeats;             // the places of those that repeat earlier ones
  };
  Span span_of(const Places& predictors);
  // The number of terms that repeat no others.
  std::size_t rank() const { return rank_; }
  bool has_repeats() const { return rank_ < response(); }

  // The terms are scaled to length 1, so that a pivot shows how many digits it costs.
  const SweptMatrix<double>& products() const { return products_; }
  std::size_t response() const { return products_.size() - 1; }

  // Takes these places of `from`, and sweeps all but the first `kept` in or out, the last first.
  // `to` becomes the block of those kept.
  void reduce(const SweptMatrix<double>& from, std::span<const std::size_t> places,
              std::size_t kept, SweptMatrix<double>& to);
  // The same, keeping only the first place: the response's.
  double residual_after(const SweptMatrix<double>& from, std::span<const std::size_t> places) {
    reduce(from, places, 1, scratch_);
    return scratch_(0, 0);
  }

  // Would such a subset come among the first `rank` of its size, by more than rounding?
  bool would_lead(std::size_t size, double residual_squares, std::size_t terms,
                  std::size_t rank) const;
  // The subset is fitted afresh, so no rounding in the search reaches the result. Returns false if
  // one of its predictors adds nothing.
  bool offer(Places predictors);
  const Vector<Subset>& of_size(std::size_t size) const { return by_size_[size - 1]; }
  Vector<Vector<Subset>> take_all() { return std::move(by_size_); }

  // A step is about one multiplication and addition.
  void spend(std::size_t steps) {
    steps_ += steps;
    cancellation_.advance(steps / 4);
  }
  std::uint64_t steps() const { return steps_; }
  Cancellation& cancellation() { return cancellation_; }

  const SubsetProblem& problem;

 private:
  Cancellation& cancellation_;
  SweptMatrix<double> products_;
  SweptMatrix<double> scratch_{0};
  std::size_t rank_ = 0;
  double rounding_;  // of a residual sum of squares
  Vector<Vector<Subset>> by_size_;
  std::uint64_t steps_ = 0;
};

// Local search: add, drop or swap one predictor of the best of each size.
// Goes on until no such move helps.
void improve_by_swaps(SubsetLeaders& leaders);

// Offers the best swaps of each size's leader.
void add_runners_up(SubsetLeaders& leaders);

}  // namespace covary
