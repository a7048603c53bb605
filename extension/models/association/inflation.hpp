// The variance inflation factor of each column.
#pragma once

#include "models/association/correlations.hpp"

namespace covary {

struct Inflation {
  String name;
  std::optional<double> vif;
  std::size_t terms;
  Count n;
  Diagnostics notes;
};

Vector<Inflation> inflations(const Correlations& correlations, Cancellation& cancellation);

}  // namespace covary
