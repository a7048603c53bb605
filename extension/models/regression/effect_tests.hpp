// Type II tests: each effect given all that do not include it (Fox 2016, section 8.2.5).
#pragma once

#include "models/regression/regression.hpp"

namespace covary {

struct EffectTest {
  String name;
  std::uint64_t n;
  std::optional<Count> df = {};
  std::optional<double> sum_of_squares = {};
  std::optional<double> statistic = {};
  std::optional<double> p_value = {};
  std::optional<double> partial_eta_squared = {};
  Diagnostics diagnostics = {};
};

// The last row is the residual's.
Vector<EffectTest> test_effects(TrainingData sample, const RegressionOptions& options,
                                Cancellation& cancellation);

}  // namespace covary
