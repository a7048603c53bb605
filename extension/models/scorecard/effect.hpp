// What one predictor adds to the log odds in each of its fine bins, under a normal prior.
//
// The effect is a sum of terms, one for each bin. Over ordered bins they are a line and the steps
// of a random walk (Lang and Brezger 2004); any other bin has a term of its own. The terms of each
// of these three kinds share a variance, which is learnt by marginal likelihood (MacKay 1992). So
// an effect is shrunk by as much as its evidence is weak.
#pragma once

#include "models/scorecard/fine_bins.hpp"
#include "numeric/linear/sweep.hpp"

namespace covary {

// The log likelihood as a quadratic, about the present fit.
struct BinSums {
  explicit BinSums(std::size_t bins) : information(bins), score(bins) {}

  Vector<double> information;  // Σ w p (1 - p)
  Vector<double> score;        // Σ w (y - p)
};

class Effect {
 public:
  // With more bins than this, an effect is taken to share no information with the others.
  static constexpr std::size_t most_joint_bins = 64;

  // Of any bin's log odds. Far from the optimum a quadratic overshoots, most of all for rare
  // events.
  static constexpr double longest_step = 2;

  explicit Effect(const FineBins& bins);

  std::size_t size() const { return values.size(); }
  bool is_large() const { return size() > most_joint_bins; }
  // Of each term.
  const Vector<double>& variances() const { return variances_; }

  // Turns sums by bin into sums by term, in place.
  void to_terms(std::span<double> sums) const;
  Vector<double> from_terms(std::span<const double> terms) const;

  struct Posterior {
    Vector<double> means;
    Vector<double> variances;
    double fit = 0;         // twice the gain in log posterior
    double complexity = 0;  // log det(I + prior variance × information)
  };
  // From the terms' information, with their scores in a last column.
  Posterior solve(const SweptMatrix<double>& information, Cancellation& cancellation) const;

  struct Estimate {
    Vector<double> values;  // by bin
    double evidence;        // the log of the Bayes factor against no effect
  };
  // One of Newton's steps, with the intercept free, after so many rounds of learning the variances.
  Estimate refit(const BinSums& sums, int rounds, Cancellation& cancellation);
  // The same learning, from a matrix as solve() takes it. Returns the evidence.
  double learn(const SweptMatrix<double>& information, int rounds, Cancellation& cancellation);
  // Fits the effect as if there were no other predictor, and returns the evidence.
  double fit_alone(const FineBins& bins, Cancellation& cancellation);
  // Those of the present values, with no other predictor.
  BinSums sums_alone(const FineBins& bins) const;

  Vector<double> values;  // by bin; they need not be centred

 private:
  Posterior solve_apart(std::span<const double> information, std::span<const double> scores) const;
  void update_variances(const Posterior& posterior);
  double evidence_of(const Posterior& posterior) const {
    return (posterior.fit / design_effect_ - posterior.complexity) / 2;
  }

  std::size_t ordered_;
  Vector<double> line_;          // by ordered bin
  Vector<double> steps_;         // the size of the step into each
  Vector<double> shares_after_;  // of the ordered rows, from each on
  Vector<double> variances_;
  std::array<double, 3> of_kinds_;
  double design_effect_ = 1;  // of sampling weights that vary with the predictor
};

}  // namespace covary
