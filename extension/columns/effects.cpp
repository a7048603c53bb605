#include "columns/effects.hpp"

#include "base/indexes.hpp"
#include "columns/label_matcher.hpp"

namespace covary {
namespace {

// R's rule (Chambers and Hastie 1992, section 2.4.1): a label needs no term for its reference level
// if an earlier effect includes the rest of the product.
bool has_contrasts(const DesignEffect& effect, std::size_t label,
                   std::span<const DesignEffect> earlier) {
  DesignEffect rest{{}, effect.columns};
  std::erase(rest.columns, label);
  return rest.columns.empty() || std::ranges::any_of(earlier, [&](const DesignEffect& other) {
           return other.includes(rest);
         });
}

// None if the cell has the reference level of one of the `contrasts`.
std::optional<Term> create_cell_term(std::span<const Column> columns,
                                     std::span<const Levels> levels, const DesignEffect& effect,
                                     const ColumnList& contrasts, std::size_t cell) {
  Term term{{}, effect.name, effect.columns[0]};
  for (const std::size_t i : effect.columns) {
    term.name += concat(i == effect.columns[0] ? "" : ":", columns[i].name());
    const auto& [labels, ids, indexes, reference] = levels[i];
    if (labels.empty()) continue;
    const std::size_t level = cell % labels.size();
    cell /= labels.size();
    if (level == reference && contains(contrasts, i)) return std::nullopt;
    term.name += concat("=", spelling_of(labels[level]));
    if (effect.columns.size() > 1) continue;
    term.level = ids[level];
    term.diagnostics = Diagnostic(DiagnosticCode::reference_level, describe(labels[reference]));
  }
  return term;
}

}  // namespace

Term create_number_term(std::span<const Column> columns, std::size_t index) {
  const Column& column = columns[index];
  return {column.name(), column.name(), index, {}, {}, column.has_infinity()};
}

Levels find_levels(const Column& column, std::span<const Id> rows, const Target* target) {
  Vector<Count> counts(column.labels().size());
  Vector<Count> events(counts.size());
  for (const Id row : rows) {
    counts[column.label_id(row)] += column.get_count(row);
    if (target != nullptr && target->event)
      events[column.label_id(row)] += target->coding.codes[row] * column.get_count(row);
  }

  Cancellation none;
  const auto ids = ids_in_label_order(column.labels(), none);
  const Cell specified = column.reading().reference.view();
  std::optional<Id> requested;
  if (column.reference()) {
    requested = column.labels().find(Label(*column.reference()));
  } else if (specified.type != Cell::Type::null) {
    requested = find_level(specified, column, "reference");
    if (!requested || counts[*requested] == 0)
      throw InputError("reference has ", describe(specified), " for ", quote(column.name()),
                       ", which no complete row has");
  }
  const auto get_priority = [&](Id id) {
    return std::tuple(counts[id] > 0 && requested == id, events[id] > 0 && events[id] < counts[id],
                      counts[id]);
  };
  const Id reference = *std::ranges::max_element(ids, {}, get_priority);
  Levels levels{{}, {}, Vector<Id>(counts.size())};
  for (const Id id : ids) {
    if (id == reference) levels.reference = levels.ids.size();
    if (id != reference && counts[id] == 0) continue;
    levels.indexes[id] = static_cast<Id>(levels.ids.size());
    levels.ids.push_back(id);
    levels.labels.emplace_back(column.labels()[id].key);
  }
  return levels;
}

void add_effect(std::span<const Column> columns, std::span<const Levels> levels,
                const ColumnList& factors, Vector<DesignEffect>& effects, Vector<Term>& terms) {
  constexpr std::size_t max_product_cell_count = 10'000;  // far over any limit on terms
  DesignEffect effect{.name = {}, .columns = factors, .first_term = terms.size()};
  ColumnList contrasts;
  std::size_t cell_count = 1;
  for (const std::size_t i : factors) {
    effect.name += concat(i == factors[0] ? "" : ":", columns[i].name());
    if (levels[i].labels.empty()) continue;
    effect.labels.push_back(i);
    if (has_contrasts(effect, i, effects)) contrasts.push_back(i);
    if (factors.size() > 1 && levels[i].labels.size() > max_product_cell_count / cell_count)
      throw InputError("the interaction ", quote(effect.name), " has over ", max_product_cell_count,
                       " combinations of levels");
    cell_count *= levels[i].labels.size();
  }
  for (std::size_t cell = 0; cell < cell_count; ++cell) {
    auto term = effect.is_number() ? create_number_term(columns, factors[0])
                                   : create_cell_term(columns, levels, effect, contrasts, cell);
    effect.terms_by_cell.push_back(term ? static_cast<Id>(terms.size()) : DesignEffect::no_term);
    if (term) terms.push_back(std::move(*term));
  }
  if (terms.size() == effect.first_term) {  // a label has one level, so this term is constant
    terms.push_back({effect.name, effect.name, factors[0]});
    if (factors.size() == 1) terms.back().level = levels[factors[0]].ids[0];
  }
  effect.term_count = terms.size() - effect.first_term;
  effects.push_back(std::move(effect));
}

}  // namespace covary
