// Which columns of a source the user requests, in which roles, and how they are to be parsed.
#pragma once

#include "columns/formula.hpp"
#include "columns/terms.hpp"
#include "execution/bound_plan.hpp"

namespace covary {

struct SourceOptions {
  // `columns`, or else all of them, less the ignored and those that have another role.
  ColumnList get_predictors() const;
  ColumnParseOptions get_parse_options(std::size_t index) const;

  // Adds the formula's effects and the cluster to `rules`, which then refer to these options.
  TermRules complete_rules(TermRules rules) const;

  // A request refers to these options, which must outlive it.
  ScanRequest create_request(const ColumnList& indexes = {}) const;
  // For the target, then these predictors on the rows that have it, and last the weight. Declared
  // keys and zero-padded codes are not numbers here.
  ScanRequest create_training_request(ColumnList predictors) const;
  // For the target if there is one, and then the predictors, as the terms of a matrix or of `ols`.
  ScanRequest create_terms_request(const TermRules& rules) const;
  // This request and the last have the cluster after the predictors.
  // For a fit to an event or to numbers that needs its rows.
  ScanRequest create_model_request() const;

  Source* source = nullptr;
  std::optional<std::size_t> target;
  std::optional<std::size_t> weight;
  std::optional<std::size_t> count_column;
  std::optional<std::size_t> cluster;
  std::optional<Formula> formula;
  GroupBy group_by;
  OwnedCell event;
  std::optional<ColumnList> columns;
  ColumnList ignored;
  ColumnList labels;
  Vector<OwnedCell> references;  // by column, or empty
  ValuesByColumn missing_values;
  Hints hints;
};

}  // namespace covary
