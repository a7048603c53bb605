// Maximum-likelihood factor analysis of a correlation matrix.
#pragma once

#include "models/association/correlations.hpp"

namespace covary {

enum class Rotation { varimax, promax, none };

struct FactorOptions {
  static constexpr int max_term_count = 500;

  std::optional<std::ptrdiff_t> count;  // by default, what parallel analysis suggests
  Rotation rotation = Rotation::varimax;
};

struct Factors {
  struct TermFit {
    String name;
    Vector<double> loadings;  // none for a constant column
    std::optional<double> uniqueness;
    Diagnostics notes;
  };

  struct Row {
    const Factors& all;
    std::size_t factor;
    const TermFit& term;
  };

  Factors(const Correlations& correlations, const FactorOptions& options,
          Cancellation& cancellation);

  std::size_t size() const { return explained.size() * terms.size(); }
  Row operator[](std::size_t index) const {
    return {*this, index / terms.size(), terms[index % terms.size()]};
  }

  Vector<TermFit> terms;
  Vector<double> explained;  // by factor
  Count n;
  std::optional<double> p_value;
};

}  // namespace covary
