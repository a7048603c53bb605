// The textbook's scorecard: a logistic fit on the weights of evidence of each column's own classes.
#pragma once

#include "models/scorecard/joint_model.hpp"

namespace covary {

// Chooses among the candidates by AIC, so that every coefficient is above 0.
FittedCard fit_woe_model(const Target& target, std::span<Candidate* const> candidates,
                         const ClassOptions& rules, Cancellation& cancellation);

}  // namespace covary
