#include "statistics/permutation.hpp"

#include <boost/math/special_functions/gamma.hpp>

#include "base/key_sort.hpp"
#include "numeric/boost_policy.hpp"
#include "numeric/distributions/far_tails.hpp"
#include "statistics/chi_square.hpp"

namespace covary {
namespace {

double log_factorial(Count n) {
  return n < 2 ? 0 : boost::math::lgamma(static_cast<double>(n) + 1, BoostPolicy());
}

// Of the number of ways to swap equal keys among themselves.
double log_swaps(std::span<BareKey> keys, Cancellation& cancellation) {
  sort_by_key(keys, cancellation);
  double sum = 0;
  for_each_tie(keys,
               [&](auto /*run*/, Count /*before*/, Count size) { sum += log_factorial(size); });
  return sum;
}

// Of the chance that a shuffle gives this table, or one with columns of equal totals swapped.
double log_chance_of(const Contingency& table, Cancellation& cancellation) {
  double sum = -log_factorial(table.n);
  Vector<BareKey> totals;
  table.rows.for_each([&](const auto& row) { sum += log_factorial(row.count); });
  table.columns.for_each([&](const auto& column) {
    sum += log_factorial(column.count);
    totals.push_back({static_cast<std::uint64_t>(column.count)});
  });
  Vector<BareKey> contents(table.columns.size());  // hashed
  table.for_each_cell([&](const Contingency::CellCounts& cell) {
    cancellation.advance(8);
    sum -= log_factorial(cell.observed);
    contents[cell.place.column].key +=
        mix(mix(cell.place.row, static_cast<std::uint64_t>(cell.observed)), 0);
  });
  return sum + log_swaps(totals, cancellation) - log_swaps(contents, cancellation);
}

// With a handful of rare rows X² takes only a few values, and no smooth curve fits. But the exact
// p is never below the chance of the table itself, and there it is close to that.
Tail shuffled_tail(const Contingency& table, double statistic, Cancellation& cancellation) {
  const Count n = table.n;
  const Shuffled shuffled(Leverages::of_labels(table.rows, n),
                          Leverages::of_labels(table.columns, n), n);
  return larger(shuffled.tail(statistic),
                tail_from_log(std::min(0.0, log_chance_of(table, cancellation))));
}

// The rows of 10 or more, and the columns that expect at least 1 in each of those.
Contingency large_levels(const Contingency& table) {
  constexpr Count least_row = 10;
  Count smallest_row = table.n;
  table.rows.for_each([&](const auto& row) {
    if (row.count >= least_row) smallest_row = std::min(smallest_row, row.count);
  });
  Contingency large;
  table.for_each_cell([&](const Contingency::CellCounts& cell) {
    if (cell.row_total < least_row || Int128{smallest_row} * cell.column_total < table.n) return;
    large.add(Label::integer(cell.place.row), Label::integer(cell.place.column), cell.observed);
  });
  return large;
}

}  // namespace

// Haldane (1940) and Dawson (1954), with their sums over reciprocal margins written as leverages.
Shuffled::Shuffled(Leverages a, Leverages b, Count n) {
  if (n < 4) return;
  const auto rows = static_cast<double>(n);
  const auto uneven = [=](Leverages side) {
    return (side.kurtosis - side.dimensions * side.dimensions) / (rows - 2);
  };
  const auto even = [=](Leverages side) {
    return side.dimensions * (rows - 1 - side.dimensions) / (rows - 1) - uneven(side);
  };
  mean = a.dimensions * b.dimensions * rows / (rows - 1);
  variance =
      2 * rows / (rows - 3) * even(a) * even(b) + rows * rows / (rows - 1) * uneven(a) * uneven(b);
}

Tail Shuffled::tail(double statistic) const {
  if (!(variance > 1e-9 * mean)) return {1, 0};  // every shuffle gives the same statistic
  return chi_square_tail(statistic * 2 * mean / variance, 2 * mean * mean / variance);
}

Tail either(Tail of_all_levels, Tail of_large_levels, double share) {
  const double log10_p = std::min({0.0, of_all_levels.log10_p - std::log10(1 - share),
                                   of_large_levels.log10_p - std::log10(share)});
  return {std::pow(10.0, log10_p), log10_p};
}

Tail sparse_table_tail(const Contingency& table, double statistic, Cancellation& cancellation) {
  const Tail tail = shuffled_tail(table, statistic, cancellation);
  const Contingency large = large_levels(table);
  if (large.n == table.n || large.rows.size() < 2 || large.columns.size() < 2) return tail;
  const double of_large = ChiSquare(large, cancellation).statistic.to_double();
  return either(tail, shuffled_tail(large, of_large, cancellation), 0.1);
}

}  // namespace covary
