#include "statistics/multiple_tests.hpp"

#include "base/key_sort.hpp"
#include "summaries/row_store.hpp"

namespace covary {

namespace {

// Each p-value as a key, with its place.
Vector<SingleRow> smallest_first(const PValues& p_values, Cancellation& cancellation) {
  Vector<SingleRow> tests;
  for (std::size_t i = 0; i < p_values.size(); ++i) {
    if (const auto p = p_values[i]) tests.push_back({OrderKey::of_double(*p), i});
  }
  sort_by_key<SingleRow>(tests, cancellation);
  return tests;
}

}  // namespace

PValues q_values(PValues p_values, Cancellation cancellation) {
  const Vector<SingleRow> tests = smallest_first(p_values, cancellation);
  double q = 1;
  for (std::size_t rank = tests.size(); rank > 0; --rank) {
    const SingleRow& test = tests[rank - 1];
    q = std::min(q, OrderKey::to_double(test.key) *
                        (static_cast<double>(tests.size()) / static_cast<double>(rank)));
    p_values[to_index(test.other)] = q;
  }
  return p_values;
}

PValues holm_adjusted(PValues p_values, Cancellation cancellation) {
  const Vector<SingleRow> tests = smallest_first(p_values, cancellation);
  double adjusted = 0;
  for (std::size_t left = tests.size(); const SingleRow& test : tests) {
    adjusted = std::max(adjusted, OrderKey::to_double(test.key) * static_cast<double>(left--));
    p_values[to_index(test.other)] = std::min(adjusted, 1.0);
  }
  return p_values;
}

}  // namespace covary
