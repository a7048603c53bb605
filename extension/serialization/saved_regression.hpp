// The `model` column of ols and logit. docs/formats/regression-models.md has the format.
#pragma once

#include "columns/terms.hpp"
#include "models/regression/stored_regression.hpp"
#include "serialization/saved_reading.hpp"

namespace covary {

// What all groups' models share.
struct ModelInputs {
  // `predictors` may end with a cluster.
  ModelInputs(const Column& target, std::span<const Column> predictors, Figure target_event = {});

  Vector<Fields> columns;  // the target first
  Figure event;            // null for a linear model
};

// `has_target` says whether the design's first column and term are the target's. `baselines` is by
// term, without the target's, or empty.
String write_model(const ModelInputs& inputs, const Design& design, bool has_target,
                   std::span<const double> baselines = {});

StoredRegression read_regression(Source& source, JsonReader& json, Cancellation& cancellation);

}  // namespace covary
