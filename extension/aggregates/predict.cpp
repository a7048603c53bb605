#include "aggregates/predict.hpp"

#include "aggregates/arguments.hpp"
#include "numeric/exact_sum.hpp"

namespace covary {

Scalar predict(const Coefficients& coefficients, std::span<const Cell> predictors) {
  if (predictors.size() + 1 != coefficients.size()) {
    throw InputError("the model has ", coefficients.size() - 1, " predictors, but ",
                     predictors.size(), " were given");
  }
  ExactSum sum;
  sum.add(Number::real(coefficients[0].value_or(0)).dyadic(), 1);
  bool is_complete = true;
  for (std::size_t i = 0; i < predictors.size(); ++i) {
    Number value;
    const Reading reading = read_number(predictors[i], value);
    if (reading == Reading::invalid) {
      refuse_argument(static_cast<int>(i) + 2, describe_bad_number(predictors[i]));
    }
    is_complete = is_complete && reading == Reading::value;
    sum.add_product(Number::real(coefficients[i + 1].value_or(0)).dyadic(), value.dyadic(), 1);
  }
  return is_complete ? Scalar(sum.total().rounded().to_double()) : Scalar();
}

}  // namespace covary
