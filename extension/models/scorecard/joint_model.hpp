// One logistic model over the fine bins of all predictors, which chooses among them too.
#pragma once

#include "models/scorecard/candidates.hpp"

namespace covary {

// What either method makes of the candidates. It gives the others their reasons.
struct FittedCard {
  struct Coefficient {
    std::optional<double> p_value() const {
      if (!(std_error > 0) || !std::isfinite(value / std_error)) return std::nullopt;
      return two_sided_normal_tail(WideFloat(value) / std_error).p;
    }

    double value;
    double std_error;
  };

  struct Predictor {
    const Candidate* candidate;
    FineBins classes;
    Vector<double> log_odds;                      // by class; they need not be centred
    std::optional<Coefficient> coefficient = {};  // of its weights of evidence
  };

  double log_odds = 0;  // of the base, in the population
  std::optional<Coefficient> intercept;
  Vector<Predictor> predictors;
  Diagnostics notes;
};

FittedCard fit_joint_model(const Target& target, std::span<Candidate* const> candidates,
                           const ClassOptions& options, ExecutionContext context);

}  // namespace covary
