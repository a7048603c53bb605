#include "models/regression/sparse_terms.hpp"

#include <cmath>

namespace covary {

SparseTerms::SparseTerms(std::span<const Column> columns, Design& design, const Weights& weights,
                         std::span<const Id> events, Cancellation& cancellation)
    : effects_(design.terms().size()),
      entries_(design.effects.size()),
      multipliers_(effects_.size(), 1),
      factors_(effects_.size()),
      outcomes_(effects_.size() + 1) {
  multipliers_.push_back(0);
  for (std::size_t i = 0; i < design.effects.size(); ++i) {
    DesignEffect& effect = design.effects[i];
    if (effect.is_number()) continue;
    cancellation.advance(4 * columns[0].size());
    std::ranges::fill(std::span(effects_).subspan(effect.first_term, effect.term_count), i);
    find_terms(columns, design.levels, effect, entries_[i]);
    scale_terms(effect, i, weights, events);
  }
}

void SparseTerms::find_terms(std::span<const Column> columns, std::span<const Levels> levels,
                             DesignEffect& effect, Entries& entries) const {
  // Rows that are set aside later were still in training.
  effect.has_rows.resize(effect.terms_by_cell.size());
  entries.terms.extend(columns[0].size());
  for (std::size_t row = 0; row < columns[0].size(); ++row) {
    const std::size_t cell = effect.get_cell(
        levels, [&](std::size_t i) { return levels[i].indexes[columns[i].label_id(row)]; });
    effect.has_rows[cell] = 1;
    entries.terms[row] = std::min(effect.terms_by_cell[cell], static_cast<Id>(effects_.size()));
  }
  for (const std::size_t i : effect.columns) {
    if (contains(effect.labels, i)) continue;
    double max_magnitude = 0x1p-1000;
    for (const std::uint64_t key : columns[i].keys())
      max_magnitude = std::max(max_magnitude, std::abs(OrderKey::to_double(key)));
    entries.numbers.emplace_back(&columns[i], std::ldexp(1.0, -std::ilogb(max_magnitude)));
  }
}

void SparseTerms::scale_terms(const DesignEffect& effect, std::size_t index, const Weights& weights,
                              std::span<const Id> events) {
  const std::size_t row_count = entries_[index].terms.size();
  Vector<double> squares(effects_.size() + 1);
  std::array<Id, Panels::max_rows> terms;
  ModelRows::Block values;
  std::pair<Id, double> first_entry;
  bool is_constant = true;
  for (std::size_t first = 0; first < row_count; first += values.size()) {
    const std::size_t count = std::min(values.size(), row_count - first);
    fill_effect(index, first, {terms.data(), count}, {values.data(), count});
    if (first == 0) first_entry = {terms[0], values[0]};
    for (std::size_t i = 0; i < count; ++i) {
      const Count frequency = weights.get_count(first + i);
      const Count event_count = events.empty() ? 0 : frequency * events[first + i];
      squares[terms[i]] += static_cast<double>(frequency) * values[i] * values[i];
      outcomes_[terms[i]] += {event_count, frequency - event_count};
      is_constant = is_constant && first_entry == std::pair(terms[i], values[i]);
    }
  }
  const auto n = static_cast<double>(weights.count_observations(row_count));
  for (std::size_t term = effect.first_term; term < effect.first_term + effect.term_count; ++term) {
    factors_[term] = multipliers_[term] =
        is_constant || squares[term] == 0 ? 0 : std::sqrt(n / squares[term]);
    for (const auto& [column, scale] : entries_[index].numbers) factors_[term] *= scale;
  }
}

void SparseTerms::fill_effect(std::size_t effect, std::size_t first, std::span<Id> terms,
                              std::span<double> values) const {
  const Entries& entries = entries_[effect];
  for (std::size_t i = 0; i < values.size(); ++i) {
    terms[i] = entries.terms[first + i];
    values[i] = multipliers_[terms[i]];
  }
  for (const auto& [column, scale] : entries.numbers) {
    const std::span keys = column->keys().subspan(first, values.size());
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] *= OrderKey::to_double(keys[i]) * scale;
  }
}

void SparseTerms::fill(std::size_t term, std::size_t first, std::span<double> values) const {
  std::array<Id, Panels::max_rows> terms;
  for (std::size_t start = 0; start < values.size(); start += terms.size()) {
    const std::span part = values.subspan(start, std::min(terms.size(), values.size() - start));
    fill_effect(effects_[term].value_or(0), first + start, terms, part);
    for (std::size_t i = 0; i < part.size(); ++i) part[i] *= static_cast<double>(terms[i] == term);
  }
}

}  // namespace covary
