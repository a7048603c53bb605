// Each predictor of an event on its own: its fine bins, and its effect if there were no others.
#pragma once

#include "base/execution_context.hpp"
#include "models/scorecard/card.hpp"
#include "models/scorecard/classing.hpp"
#include "models/screening/score.hpp"

namespace covary {

// For a diagnostic, from its logarithm.
inline double round_bayes_factor(double evidence) {
  return to_digits(std::exp(std::min(evidence, 700.0)), 2);
}

struct Candidate {
  // Its effect alone, in classes that show their weights of evidence.
  FineBins coarse_classes(const Target& target, const ClassOptions& options,
                          Cancellation& cancellation) const;

  double get_bayes_factor() const { return round_bayes_factor(evidence); }

  Score score;
  std::optional<Diagnostic> reason;  // why it is left out, once it is
  bool must_stay = false;
  // The rest is there if it can be used.
  FineBins bins;
  std::optional<Effect> alone;
  double evidence = -std::numeric_limits<double>::infinity();  // the log of its Bayes factor
};

// The most evidence first. If there is a binning, a column that it lacks is used only if it is
// named.
Vector<Candidate> create_candidates(const TrainingData& sample, const ClassOptions& options,
                                    const Binning& binning, ExecutionContext context);

// The classes of every usable predictor, the strongest first.
Vector<NamedBin> auto_bins(const TrainingData& sample, const ClassOptions& options,
                           ExecutionContext context);

}  // namespace covary
