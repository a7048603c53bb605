#include "models/screening/redundancy.hpp"

#include "base/indexes.hpp"
#include "kernels/model_rows.hpp"
#include "kernels/standardised.hpp"
#include "statistics/chi_square.hpp"
#include "statistics/permutation.hpp"

namespace covary {
namespace {

std::size_t levels_but_missing(const ScoredColumn& score) {
  return score.bins.levels() - (score.bins.has_missing ? 1 : 0);
}

// A few rows may stray, as when an aircraft is sold.
bool is_nested(const BinTable& fine, const BinTable& coarse, const Column& column) {
  constexpr Id unseen = ~Id{0};
  Vector<Id> first_met(fine.levels(), unseen);
  std::uint64_t strays = 0;
  const std::uint64_t rows = column.count_observations();
  for (std::size_t row = 0; row < column.size(); ++row) {
    const Id level = fine.coding.codes[row];
    if (first_met[level] == unseen) first_met[level] = coarse.coding.codes[row];
    if (first_met[level] == coarse.coding.codes[row] || fine.is_missing(level)) continue;
    strays += static_cast<std::uint64_t>(column.get_count(row));
    if (20 * strays > rows - fine.levels()) return false;
  }
  return true;
}

Leverages compute_leverages(const Coding& coding, const Column& column) {
  Vector<Count> counts(coding.levels);
  for (std::size_t row = 0; row < column.size(); ++row)
    counts[coding.codes[row]] += column.get_count(row);
  const auto n = static_cast<Count>(column.count_observations());
  Leverages leverages;
  for (const Count count : counts) leverages.add_level(count, n);
  return leverages;
}

// As n times the share of the target's variation that the levels explain.
double explained_by(const Score::Test& test, const Target& target) {
  if (target.type != Target::Type::numbers) return test.statistic;
  const auto n = static_cast<double>(target.column.count_observations());
  const auto df = static_cast<double>(test.df);
  return n / (1 + (n - df - 1) / (test.statistic * df));
}

}  // namespace

bool is_only_a_refinement(const ScoredColumn& fine, const ScoredColumn& coarse,
                          const RankedTarget& ranked, Cancellation& cancellation) {
  if (fine.column->holds_numbers() || coarse.column->holds_numbers() || !fine.test ||
      !coarse.test || fine.bins.levels() < 4 * coarse.bins.levels())
    return false;
  cancellation.advance(fine.column->size());
  if (!is_nested(fine.bins, coarse.bins, *fine.column)) return false;
  const Target& target = ranked.target;
  const Shuffled chance(compute_leverages(fine.bins.coding, target.column),
                        target.type == Target::Type::numbers
                            ? Leverages::of_number(ranked.kurtosis)
                            : compute_leverages(target.coding, target.column),
                        static_cast<Count>(fine.n));
  // Chance can explain only what the coarse levels have left.
  const double known = explained_by(*coarse.test, target);
  const double left =
      1 -
      known / static_cast<double>(fine.n) /
          (target.type == Target::Type::labels ? static_cast<double>(target.coding.levels - 1) : 1);
  const double mean =
      chance.mean * (1 - static_cast<double>(coarse.test->df) / static_cast<double>(fine.test->df));
  return explained_by(*fine.test, target) - known < left * (mean + 3 * std::sqrt(chance.variance));
}

SweptMatrix<double> model_correlations(const Target& target,
                                       std::span<const ScoredColumn* const> scores,
                                       Cancellation& cancellation) {
  const std::size_t size = scores.size();
  Vector<Vector<double>> weights(size);
  Vector<std::optional<Standardised>> numbers(size);
  for (std::size_t i = 0; i < size; ++i) {
    cancellation.advance(target.column.size());
    if (target.type == Target::Type::event) {
      weights[i] = scores[i]->bins.weights_of_evidence();
    } else if (scores[i]->column->holds_numbers() && !scores[i]->column->has_infinity()) {
      numbers[i].emplace(*scores[i]->column);
    }
  }
  const auto fill = [&](std::size_t i, std::size_t first, std::span<double> values) {
    if (const auto& column = numbers[i]) return column->fill(first, values);
    const Id* const codes = &scores[i]->bins.coding.codes[first];
    for (std::size_t row = 0; row < values.size(); ++row)
      values[row] = weights[i].empty() ? 0 : weights[i][codes[row]];
  };
  const TermList all = indexes_below(size);
  return correlations_of(centred_products(
      {target.column.size(), std::cref(fill), target.effective_weights}, all, cancellation));
}

// Shared blanks say nothing about the values, so those are compared on the rows that both have.
Association association(const ScoredColumn& candidate, const ScoredColumn& kept, double limit,
                        Cancellation& cancellation) {
  // Agreeing on a few rows does not make the rest of a column redundant.
  const auto covers_most = [&](Count shared_rows) {
    return 2 * static_cast<std::uint64_t>(shared_rows) >= candidate.n - candidate.missing;
  };
  Association found{"absolute Spearman correlation", 0};
  const bool has_two_levels = std::min(candidate.bins.levels(), kept.bins.levels()) == 2;
  if (candidate.column->holds_numbers() && kept.column->holds_numbers()) {
    if (!ColumnRanks::may_exceed(candidate.ranks, kept.ranks, limit, cancellation)) return found;
    const auto [n, variation] = ColumnRanks::join(candidate.ranks, kept.ranks, cancellation);
    const auto r = variation.r();
    if (r && covers_most(n)) found.size = std::abs(*r);
    if (r || !has_two_levels) return found;
  }
  found.measure = "corrected Cramér's V";
  Contingency table = cross(candidate.bins.coding, kept.bins.coding, kept.column->counts(),
                            cancellation, levels_but_missing(candidate), levels_but_missing(kept));
  if (table.rows.size() < 2 || table.columns.size() < 2) {
    // A flag that is constant on those rows can only repeat the other column's blanks.
    if (!has_two_levels) return found;
    table = cross(candidate.bins.coding, kept.bins.coding, kept.column->counts(), cancellation);
  }
  if (covers_most(table.n)) found.size = ChiSquare(table, cancellation).corrected_v().value_or(0);
  return found;
}

}  // namespace covary
