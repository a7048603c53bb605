// p-values that stay honest where a few rows weigh far more than the rest, as rows of rare labels
// and outliers do. They refer a statistic to what shuffling one column against the other gives.
#pragma once

#include "numeric/distributions/tails.hpp"
#include "summaries/contingency.hpp"

namespace covary {

// All that shuffling needs to know of a column, seen as centred predictors in a regression. Labels
// are an indicator for each level but one; start from the default, and add each level.
struct Leverages {
  static Leverages of_number(double kurtosis) { return {1, kurtosis}; }
  static Leverages of_flag(Count ones, Count n) {
    Leverages leverages;
    leverages.add_level(ones, n);
    leverages.add_level(n - ones, n);
    return leverages;
  }
  template <class Labels>
  static Leverages of_labels(const Labels& labels, Count n) {
    Leverages leverages;
    labels.for_each([&](const auto& label) { leverages.add_level(label.count, n); });
    return leverages;
  }

  void add_level(Count size, Count n) {
    if (size == 0) return;
    const auto others = static_cast<double>(n - size);
    dimensions += 1;
    kurtosis += others * others / static_cast<double>(n) / static_cast<double>(size);
  }

  double dimensions = -1;
  double kurtosis = 0;  // n Σ leverage²
};

// The exact mean and variance, over all shuffles of n rows, of n times the sum of the squared
// canonical correlations. That is Pearson's X² for two labels, n η² for a label and a number, and
// n r² for two numbers.
struct Shuffled {
  Shuffled(Leverages a, Leverages b, Count n);

  // From the scaled chi-square with that mean and variance.
  Tail tail(double statistic) const;

  double mean = 0;
  double variance = 0;
};

inline Tail larger(Tail a, Tail b) { return a.log10_p > b.log10_p ? a : b; }

// A few tiny levels can add so much variance that they hide a plain effect among the others. So the
// large levels are also tested alone, with this share of the allowance for error (Bonferroni).
Tail either(Tail of_all_levels, Tail of_large_levels, double share);

// For Pearson's X² of a table too sparse for the textbook's tail. No label has been taken out.
Tail sparse_table_tail(const Contingency& table, double statistic, Cancellation& cancellation);

}  // namespace covary
