#include "models/regression/model_data.hpp"

#include <numeric>

#include "models/regression/separation.hpp"
#include "numeric/linear/collinearity.hpp"
#include "statistics/least_squares.hpp"

namespace covary {

ModelData::ModelData(TrainingData sample, const TermRules& rules, Cancellation& cancellation)
    : cancellation_(cancellation),
      target_(std::move(sample.target)),
      predictors_(std::move(sample.predictors)),
      has_cluster_(rules.ends_with_cluster) {
  if (target_.type == Target::Type::labels) target_.require_event();
  design_ = choose_terms(predictors_, rules, &target_);
  notes_ = std::move(design_.diagnostics);
  if (design_.complete_rows.empty()) throw UndefinedResultError(notes_.render());
  for (const Id row : design_.complete_rows)
    complete_rows_ += static_cast<std::uint64_t>(target_.weights.get_count(row));
  keep_rows(std::move(design_.complete_rows));
  notes_.add(target_.notes);
  standardise();
}

Vector<Id> ModelData::find_clusters() const {
  if (!has_cluster_) return {};
  const Column& column = predictors_.back();
  Vector<Id> numbers(column.labels().size());  // from 1, in order of first occurrence
  Vector<Id> clusters(rows_.size);
  for (Id row = 0, count = 0; row < rows_.size; ++row) {
    Id& number = numbers[column.label_id(row)];
    if (number == 0) number = ++count;
    clusters[row] = number - 1;
  }
  return clusters;
}

bool ModelData::is_on_high_side(std::size_t term, const Sides& sides, std::size_t row) const {
  if (!is_sparse(term)) return column_of(term).key(row) == sides.keys[1];
  double value = 0;
  rows_.fill(term, row, {&value, 1});
  return value != 0;
}

std::optional<ModelData::Sides> ModelData::sides_of(std::size_t term) const {
  if (const std::optional<std::size_t> effect = rows_.effects[term]; effect && sparse_) {
    if (!design_.effects[*effect].is_indicator()) return std::nullopt;
    const Outcomes high = sparse_->get_outcomes(term);
    return Sides{
        {Outcomes{outcomes_.events - high.events, outcomes_.non_events - high.non_events}, high},
        {OrderKey{OrderKey::of_double(0), 0}, OrderKey{OrderKey::of_double(1), 0}}};
  }
  const Column& column = column_of(term);
  std::array keys{column.key(0), column.key(0)};
  std::array<Outcomes, 2> outcomes;
  for (std::size_t row = 0; row < rows_.size; ++row) {
    const OrderKey key = column.key(row);
    if (keys[0] == keys[1]) keys[1] = key;
    if (key != keys[0] && key != keys[1]) return std::nullopt;
    const Count count = rows_.weights.get_count(row);
    outcomes[key == keys[0] ? 0 : 1] +=
        {count * rows_.events[row], count * (1 - rows_.events[row])};
  }
  cancellation_.advance(rows_.size);
  return keys[0] < keys[1] ? Sides{outcomes, keys}
                           : Sides{{outcomes[1], outcomes[0]}, {keys[1], keys[0]}};
}

Vector<ModelData::Certain> ModelData::set_certain_rows_aside() {
  Vector<Certain> found;
  const auto is_mixed = [](Outcomes side) { return side.events > 0 && side.non_events > 0; };
  // Once rows are gone, an earlier term may have become certain.
  for (std::size_t term = 0, untried = terms().size(); untried-- > 0;
       term = (term + 1) % terms().size()) {
    const auto sides = sides_of(term);
    if (!sides || is_mixed(sides->outcomes[0]) == is_mixed(sides->outcomes[1])) continue;
    const bool is_on_high = is_mixed(sides->outcomes[0]);
    const Outcomes certain = sides->outcomes[is_on_high ? 1 : 0];
    // A level that is not certain itself says nothing of the other levels.
    if (certain.total() == 0 || (is_sparse(term) && !is_on_high)) continue;
    found.push_back({term, static_cast<std::uint64_t>(certain.total()), certain.events > 0,
                     is_on_high, sides->keys[is_on_high ? 0 : 1].number().as_double()});
    Vector<Id> others;
    for (Id row = 0; row < rows_.size; ++row) {
      if (is_on_high_side(term, *sides, row) != is_on_high) others.push_back(row);
    }
    complete_rows_ -= found.back().rows;
    keep_rows(std::move(others));
    standardise();
    untried = terms().size();
  }
  return found;
}

const Column& ModelData::column_of(std::size_t term) const {
  return term < terms().size() ? predictors_[terms()[term].column] : target_.column;
}

void ModelData::keep_rows(Vector<Id> rows) {
  Weights& weights = target_.weights;
  std::erase_if(rows, [&](Id row) { return weights[row] == 0; });
  weights.keep_rows(rows);
  keep_elements(target_.coding.codes, rows);
  target_.column.keep_rows(rows);
  for (Column& column : predictors_) column.keep_rows(rows);
  rows_.size = rows.size();
  rows_.events = target_.coding.codes;
  const auto events =
      static_cast<std::size_t>(std::count(rows_.events.begin(), rows_.events.end(), 1));
  if (rows.empty() ||
      (target_.type == Target::Type::event && (events == 0 || events == rows.size()))) {
    throw UndefinedResultError(
        "the rows that are complete",
        !weights.are_sampling() && !rows.empty() ? "" : " and have a weight above 0",
        " do not have two values of y", notes_.empty() ? "" : "; ", notes_.render());
  }
  weights.scale(static_cast<double>(complete_rows_) / weights.totals(rows.size())[0]);
}

void ModelData::standardise() {
  scales_.clear();
  const SparseTerms& sparse =
      sparse_.emplace(predictors_, design_, rows_.weights, rows_.events, cancellation_);
  rows_.effects = sparse.get_effects();
  outcomes_ = {rows_.weights.count_observations(rows_.events, 1),
               rows_.weights.count_observations(rows_.events, 0)};
  for (std::size_t term = 0;
       term < terms().size() + (target_.type == Target::Type::numbers ? 1 : 0); ++term) {
    if (is_sparse(term)) {
      scales_.push_back({0, sparse.get_factor(term), {}});
      continue;
    }
    cancellation_.advance(rows_.size);
    const Standardised numbers(column_of(term));
    scales_.push_back({numbers.mean(), numbers.inverse_deviation(), numbers});
  }
  rows_.fill = [this, &sparse](std::size_t term, std::size_t first, std::span<double> values) {
    if (const auto& numbers = scales_[term].numbers) return numbers->fill(first, values);
    sparse.fill(term, first, values);
  };
  rows_.fill_effect = [&sparse](auto... arguments) { sparse.fill_effect(arguments...); };
}

// A short cut: whether doubles show every residual to be far above what either rule calls rounding.
// What holds on a sample holds on all rows.
bool ModelData::is_plainly_independent(const TermList& terms, std::size_t stride) const {
  double largest_offset = 1;  // of a column, in its standard deviations
  for (const std::size_t term : terms)
    largest_offset = std::max(largest_offset, std::abs(centre(term) * factor(term)));
  const double least =
      1e6 *
      std::max(rounding_of_products, rounding_of_fractions * largest_offset * largest_offset) *
      static_cast<double>(rows_.count_observations());
  SweptMatrix<double> products = centred_products(rows_, terms, cancellation_, stride);
  for (std::size_t i = 0; i < terms.size(); ++i) {
    if (!(products(i, i) > least)) return false;
    products.sweep(i, cancellation_);
  }
  return true;
}

// Exact sums cost a column a term, so they decide only where number columns are nearly collinear.
TermList ModelData::select_independent(TermList candidates) const {
  std::erase_if(candidates, [&](std::size_t term) { return factor(term) == 0; });
  const std::size_t stride = rows_.sample_stride();
  if (is_plainly_independent(candidates, stride)) return candidates;
  TermList numbers = candidates;
  std::erase_if(numbers, [&](std::size_t term) { return is_sparse(term); });
  if (!is_plainly_independent(numbers, stride) &&
      (stride == 1 || !is_plainly_independent(numbers, 1)) &&
      numbers.size() < CrossProducts::most_columns) {
    const TermList independent = select_exactly(numbers);
    if (numbers.size() == candidates.size()) return independent;
    std::erase_if(candidates, [&](std::size_t term) {
      return !is_sparse(term) && !contains(independent, term);
    });
  }
  SweptMatrix<double> products = centred_products(rows_, candidates, cancellation_);
  TermList kept = sweep_independent(products, indexes_below(candidates.size()), cancellation_);
  for (std::size_t& index : kept) index = candidates[index];
  return kept;
}

// By the rule of ols. The terms are number columns.
TermList ModelData::select_exactly(const TermList& candidates) const {
  CrossProducts sums;
  sums.set_columns(candidates.size() + 1);
  Vector<Dyadic> values(sums.columns());  // the first, the response, stays 0
  for (std::size_t row = 0; row < rows_.size; ++row) {
    cancellation_.advance(values.size() * values.size());
    for (std::size_t i = 0; i < candidates.size(); ++i)
      values[i + 1] = column_of(candidates[i]).number(row).dyadic();
    sums.add(values, rows_.weights.get_count(row));
  }
  const Fit fit = fit_least_squares(sums, cancellation_);
  TermList kept;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    if (fit.terms[i + 1]) kept.push_back(candidates[i]);
  }
  return kept;
}

RegressionFit ModelData::fit_events(const TermList& terms, const FitOptions& options) const {
  // Newton's method would take some thirty passes to prove what a single column shows at once.
  for (const DesignEffect& effect : design_.effects) {
    const auto is_its_term = [&](std::size_t term) {
      return term - effect.first_term < effect.term_count;
    };
    if (effect.columns.size() == 1 && std::ranges::any_of(terms, is_its_term))
      refuse_separation(predictors_[effect.columns[0]], rows_.events, cancellation_);
  }
  RegressionFit fit = fit_logistic(rows_, terms, options, cancellation_);
  Vector<String> names;
  for (const std::size_t term : terms) names.push_back(design_.terms()[term].name);
  require_convergence(fit, names);
  return fit;
}

}  // namespace covary
