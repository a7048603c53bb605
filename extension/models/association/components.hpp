// Principal components of a correlation matrix.
#pragma once

#include "models/association/correlations.hpp"
#include "numeric/linear/eigenvectors.hpp"

namespace covary {

// A row for each component and term.
class Components {
 public:
  struct Component {
    std::size_t number;
    double eigenvalue;
    double explained;
    double cumulative;
  };

  struct Row {
    std::optional<double> loading() const {
      return component && weight ? std::optional(*weight * std::sqrt(component->eigenvalue))
                                 : std::nullopt;
    }

    const Correlations& correlations;
    std::size_t term;
    std::optional<Component> component;
    std::optional<double> weight;
  };

  Components(Correlations correlations, Cancellation& cancellation);

  // With no component, each column still has a row for its note.
  std::size_t size() const { return std::max<std::size_t>(cumulative_.size(), 1) * places_.size(); }
  Row operator[](std::size_t index) const;

 private:
  Correlations correlations_;
  Vector<std::optional<std::size_t>> places_;  // in an eigenvector; none for a constant column
  Eigensystem system_;
  Vector<double> cumulative_;
};

}  // namespace covary
