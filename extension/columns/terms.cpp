#include "columns/terms.hpp"

#include "base/indexes.hpp"
#include "columns/column_checks.hpp"

namespace covary {
namespace {

using Columns = std::span<const Column>;

bool is_target(const TermRules& rules, std::size_t index) {
  return index == 0 && rules.starts_with_target;
}

// A label that most rows do not share, such as a name, is no predictor in a small table either. One
// of a single level would only exclude the rows that lack it.
bool is_expanded(Columns columns, std::size_t index, const TermRules& rules) {
  if (!may_be_expanded(columns, index, rules)) return false;
  const Column& column = columns[index].whole();
  const std::size_t level_count = column.labels().size();
  return column.reading().is_named || column.is_declared_label() ||
         (level_count > 1 && level_count <= rules.max_unnamed_level_count &&
          (2 * level_count <= column.size() || 2 * level_count <= column.count_observations()));
}

DiagnosticCode get_label_exclusion(const Column& column, const TermRules& rules) {
  if (rules.labels == TermRules::Labels::refused || rules.max_unnamed_level_count == 0)
    return DiagnosticCode::excluded_as_labels;
  if (column.whole().labels().size() < 2) return DiagnosticCode::excluded_as_constant_labels;
  return rules.labels == TermRules::Labels::single_term
             ? DiagnosticCode::excluded_for_distinct_levels
             : DiagnosticCode::excluded_for_many_levels;
}

// Invalid numbers are not excluded: they are an error.
std::optional<DiagnosticCode> get_exclusion(Columns columns, std::size_t index,
                                            const TermRules& rules, bool excludes_unnamed_ids) {
  const Column& column = columns[index];
  if (column.reading().is_named || is_target(rules, index) || is_expanded(columns, index, rules))
    return std::nullopt;
  if (column.reading().key == Key::primary) return DiagnosticCode::excluded_as_primary_key;
  if (column.format() == Format::labels) return get_label_exclusion(column, rules);
  if (const auto& ambiguity = column.ambiguity();
      is_date(column.format()) || (ambiguity && ambiguity->is_of_dates))
    return DiagnosticCode::excluded_as_dates;
  if (column.type().is_probable_id && (excludes_unnamed_ids || is_named_as_id(column.name())))
    return DiagnosticCode::excluded_as_ids;
  // It would leave no row complete.
  if (column.type().is_empty && rules.rows == TermRules::Rows::complete)
    return DiagnosticCode::excluded_as_empty;
  return std::nullopt;
}

// A sequence such as 1, 2, 3 is the intended predictor if there is no other.
bool has_other_predictor(Columns columns, const TermRules& rules) {
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (!is_target(rules, i) && !get_exclusion(columns, i, rules, true)) return true;
  }
  return false;
}

bool is_complete(Columns columns, const ColumnList& used, std::size_t row) {
  return std::ranges::none_of(used, [&](std::size_t i) { return columns[i].is_missing(row); });
}

// Throws if a column that is used cannot be.
Diagnostics check_columns(Columns columns, const ColumnList& used, const TermRules& rules) {
  Diagnostics diagnostics;
  ExcludedColumns excluded;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (std::ranges::binary_search(used, i)) continue;
    if (const auto code = get_exclusion(columns, i, rules, true))
      excluded.add(columns[i].name(), *code);
  }
  excluded.add_to(diagnostics);
  for (const std::size_t i : used) {
    const auto require = rules.rows == TermRules::Rows::all ? require_numbers : require_finite;
    if (!is_expanded(columns, i, rules)) require(columns[i], "missing_values or ignored");
    diagnostics.add(describe_in_column(columns[i].name(), columns[i].diagnostics()));
  }
  return diagnostics;
}

// Sets the design's complete rows, and its diagnostics about the others.
void find_complete_rows(Columns columns, ColumnList used, const Target* target, Design& design) {
  const Column& first = target != nullptr ? target->column : columns[0];
  IncompleteRows incomplete;
  incomplete.add_column(first.name(),
                        first.dropped_rows() + (target != nullptr ? first.missing() : 0));
  for (const std::size_t i : used) incomplete.add_column(columns[i].name(), columns[i].missing());
  std::erase_if(used, [&](std::size_t i) { return columns[i].missing() == 0; });
  design.complete_rows.reserve(first.size());
  std::uint64_t complete_count = 0;
  for (Id row = 0; row < first.size(); ++row) {
    if (!is_complete(columns, used, row) || (target != nullptr && first.is_missing(row))) continue;
    design.complete_rows.push_back(row);
    complete_count += static_cast<std::uint64_t>(first.get_count(row));
  }
  design.diagnostics =
      incomplete.describe(first.count_observations() + first.dropped_rows(), complete_count);
}

// The columns of each effect. An effect of an excluded column is excluded too.
Vector<ColumnList> list_effects(Columns columns, const ColumnList& used, const TermRules& rules) {
  Vector<ColumnList> effects;
  for (const std::size_t i : used) {
    if (rules.effects.empty() || is_target(rules, i)) effects.push_back({i});
  }
  for (const ColumnList& effect : rules.effects) {
    ColumnList factors;
    for (const std::size_t index : effect) {
      const auto found =
          std::ranges::find(used, index, [&](std::size_t i) { return columns[i].reading().index; });
      if (found != used.end()) factors.push_back(*found);
    }
    if (factors.size() == effect.size()) effects.push_back(std::move(factors));
  }
  return effects;
}

std::shared_ptr<const Vector<Term>> share_terms(Vector<Term> terms, const TermRules& rules) {
  if (const std::size_t count = terms.size() - (rules.starts_with_target ? 1 : 0);
      count > rules.max_term_count) {
    throw InputError("there are ", count, " terms, over the limit of ", rules.max_term_count,
                     "; choose fewer with columns. A label has a term for each level but one");
  }
  return std::allocate_shared<Vector<Term>>(Allocator<Term>(), std::move(terms));
}

void fill_block(const Column& column, const Term& term, std::size_t first,
                std::span<const std::uint8_t> rows, TermBlock& block) {
  const std::uint64_t* const keys = column.keys().data() + first;
  bool has_missing = false;
  if (term.level) {
    for (std::size_t i = 0; i < rows.size(); ++i)
      block.values[i] = column.label_id(first + rows[i]) == *term.level ? 1 : 0;
  } else if (!rows.empty() && rows.back() + 1U == rows.size()) {  // all rows, which is vectorised
    for (std::size_t i = 0; i < rows.size(); ++i) block.values[i] = OrderKey::to_double(keys[i]);
  } else {
    for (std::size_t i = 0; i < rows.size(); ++i)
      block.values[i] = OrderKey::to_double(keys[rows[i]]);
  }
  for (std::size_t i = 0; column.missing() > 0 && i < rows.size(); ++i)
    has_missing |= std::isnan(block.values[i]);
  block.has_missing = has_missing;
  if (column.has_infinity())
    std::ranges::replace_if(
        std::span(block.values).first(rows.size()), [](double value) { return std::isinf(value); },
        0.0);
  block.has_remainders = column.has_remainders();
  for (std::size_t i = 0; block.has_remainders && i < rows.size(); ++i)
    block.remainders[i] = column.key(first + rows[i]).remainder;
}

}  // namespace

TermRows TermEvaluator::evaluate(Columns columns, std::span<const Term> terms, TermRules::Rows kept,
                                 std::size_t first) {
  rows_.clear();
  rows_.extend(std::min(RecordBatch::max_rows, columns[0].size() - first));
  fill_with_indexes(rows_);
  for (std::size_t i = 0; kept == TermRules::Rows::complete && i < terms.size(); ++i) {
    const Column& column = columns[terms[i].column];
    if (column.missing() == 0 || (i > 0 && terms[i].column == terms[i - 1].column)) continue;
    const auto is_missing = [&](std::size_t row) { return column.is_missing(first + row); };
    rows_.resize(static_cast<std::size_t>(std::ranges::remove_if(rows_, is_missing).begin() -
                                          rows_.begin()));
  }
  if (blocks_.size() < terms.size()) blocks_.extend(terms.size() - blocks_.size());
  for (std::size_t i = 0; i < terms.size(); ++i)
    fill_block(columns[terms[i].column], terms[i], first, rows_.span(), blocks_[i]);
  counts_.clear();
  for (std::size_t i = 0; columns[0].has_counts() && i < rows_.size(); ++i)
    counts_.emplace_back(columns[0].get_count(first + rows_[i]));
  return {blocks_.span().first(terms.size()), rows_.size(), counts_.span()};
}

bool may_be_expanded(Columns columns, std::size_t index, const TermRules& rules) {
  const Column& column = columns[index];
  return rules.labels != TermRules::Labels::refused && !is_target(rules, index) &&
         column.format() == Format::labels &&
         (column.reading().is_named || column.is_declared_label() ||
          (column.reading().key != Key::primary && rules.max_unnamed_level_count > 0));
}

ColumnList select_columns(Columns columns, const TermRules& rules) {
  const bool excludes_unnamed_ids = has_other_predictor(columns, rules);
  ColumnList used;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (!get_exclusion(columns, i, rules, excludes_unnamed_ids)) used.push_back(i);
  }
  return used;
}

Vector<Term> create_number_terms(Columns columns, const ColumnList& used) {
  Vector<Term> terms;
  terms.reserve(used.size());
  for (const std::size_t i : used) terms.push_back(create_number_term(columns, i));
  return terms;
}

Design choose_streamed_terms(Columns columns, const TermRules& rules) {
  const ColumnList used = select_columns(columns, rules);
  Diagnostics diagnostics = check_columns(columns, used, rules);
  return {share_terms(create_number_terms(columns, used), rules), std::move(diagnostics)};
}

Design choose_terms(Columns all_columns, const TermRules& rules, const Target* target) {
  const Columns columns = all_columns.first(all_columns.size() - (rules.ends_with_cluster ? 1 : 0));
  const ColumnList used = select_columns(columns, rules);
  const Diagnostics diagnostics = check_columns(columns, used, rules);
  Design design;
  if (!columns.empty()) design.row_count = static_cast<Count>(columns[0].count_observations());
  if (rules.rows == TermRules::Rows::complete && (target != nullptr || !columns.empty())) {
    ColumnList required = used;
    if (rules.ends_with_cluster) required.push_back(columns.size());
    find_complete_rows(all_columns, std::move(required), target, design);
  }
  design.diagnostics.add(diagnostics);
  design.levels.resize(columns.size());
  for (const std::size_t i : used) {
    if (rules.labels == TermRules::Labels::expanded && !columns[i].holds_numbers() &&
        columns[i].labels().size() > 0)
      design.levels[i] = find_levels(columns[i], design.complete_rows, target);
  }
  Vector<Term> terms;
  for (const ColumnList& factors : list_effects(columns, used, rules)) {
    add_effect(columns, design.levels, factors, design.effects, terms);
    if (factors.size() > 1 && terms.size() > rules.max_term_count + 1) break;  // an error
  }
  design.shared_terms = share_terms(std::move(terms), rules);
  return design;
}

std::size_t bind_reference_levels(std::span<Column> columns, const TermRules& rules,
                                  const Target* target) {
  const Design design = choose_terms(columns, rules, target);
  for (std::size_t i = 0; i < design.levels.size(); ++i) {
    const Levels& levels = design.levels[i];
    if (!levels.labels.empty()) columns[i].set_reference(levels.labels[levels.reference]);
  }
  return design.terms().size();
}

}  // namespace covary
