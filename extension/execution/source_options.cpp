#include "execution/source_options.hpp"

#include "base/indexes.hpp"

namespace covary {

namespace {

bool is_named(const SourceOptions& options, std::size_t index) {
  return options.formula ? !contains(options.formula->unnamed, index)
                         : options.columns.has_value() || index == options.target;
}

// It may also have another role, in which it is parsed differently.
void add_cluster(const SourceOptions& options, ScanRequest& request) {
  if (!options.cluster) return;
  request.columns.insert(request.columns.end() - (options.weight ? 1 : 0),
                         {.format = Format::labels,
                          .missing_values = {},
                          .index = *options.cluster,
                          .is_named = true});
}

}  // namespace

TermRules SourceOptions::complete_rules(TermRules rules) const {
  rules.ends_with_cluster = cluster.has_value();
  if (formula) rules.effects = formula->effects;
  return rules;
}

ColumnList SourceOptions::get_predictors() const {
  if (formula && columns) throw InputError("give either a formula or columns, not both");
  ColumnList indexes = formula   ? formula->columns
                       : columns ? *columns
                                 : indexes_below(source->column_names().size());
  std::erase_if(indexes, [&](std::size_t index) {
    return index == target || index == weight || index == count_column ||
           contains(group_by.columns, index) || contains(ignored, index) ||
           (index == cluster && !is_named(*this, index));
  });
  return indexes;
}

ColumnParseOptions SourceOptions::get_parse_options(std::size_t index) const {
  const bool is_label = contains(labels, index) || (formula && contains(formula->labels, index));
  ColumnParseOptions options{.format = is_label ? std::optional(Format::labels) : std::nullopt,
                             .missing_values = missing_values.of(index),
                             .index = index,
                             .is_named = is_named(*this, index),
                             .needs_numbers = true};
  if (!references.empty()) options.reference = references[index];
  // In a target, the values meant for all columns could drop a whole class.
  if (missing_values.by_column.empty() && (index == target || index == weight))
    std::swap(options.missing_values, options.spared);
  return options;
}

ScanRequest SourceOptions::create_request(const ColumnList& indexes) const {
  ScanRequest request{.source = source,
                      .hints = hints,
                      .group_by = group_by,
                      .count_column = count_column,
                      .ignored = ignored,
                      .missing_values = &missing_values};
  request.ignored.insert(request.ignored.end(), labels.begin(), labels.end());
  for (const std::size_t index : indexes) request.columns.push_back(get_parse_options(index));
  return request;
}

ScanRequest SourceOptions::create_training_request(ColumnList predictors) const {
  if (target) predictors.insert(predictors.begin(), *target);
  if (weight) predictors.push_back(*weight);
  ScanRequest request = create_request(predictors);
  for (ColumnParseOptions& options : request.columns) {
    if (options.index == weight) continue;
    options.needs_numbers = false;
    options.key = source->key_of(options.index);
    if (options.is_named && options.key == Key::primary) options.key = Key::none;
  }

  request.requires_first = target.has_value();
  request.ends_with_weight = weight.has_value();
  return request;
}

ScanRequest SourceOptions::create_terms_request(const TermRules& rules) const {
  ScanRequest request = create_training_request(get_predictors());
  for (ColumnParseOptions& options : request.columns) {
    // Where labels would be an error, the user must mean the numbers.
    if (options.index == target || (options.is_named && rules.labels == TermRules::Labels::refused))
      options = get_parse_options(options.index);
  }
  request.requires_first = target && weight;  // a row without a target needs no weight
  request.takes_flags_as_numbers = request.excludes_unnamed_dates = true;
  request.detects_ids = rules.starts_with_target;
  request.binds_exclusions = rules.rows == TermRules::Rows::complete;
  add_cluster(*this, request);
  return request;
}

ScanRequest SourceOptions::create_model_request() const {
  ScanRequest request = create_training_request(get_predictors());
  request.takes_flags_as_numbers = request.excludes_unnamed_dates = request.detects_ids = true;
  add_cluster(*this, request);
  return request;
}

}  // namespace covary
