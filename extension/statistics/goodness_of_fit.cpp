#include "statistics/goodness_of_fit.hpp"

#include "numeric/exact_sum.hpp"

namespace covary {
namespace {

Exact to_exact(Number value) {
  ExactSum sum;
  sum.add(value.dyadic(), 1);
  return sum.total();
}

}  // namespace

// With N = Σ O and S = Σ E, X² = Σ (O S - N E)² / (E N S). The numerators are exact.
void test_goodness_of_fit(Pairs&& categories, Report& report) {
  report.declare("statistic df p_value log10_p total min_expected");
  const auto for_each_category = [&](auto visit) {
    categories.rows.for_each(report.cancellation(),
                             [&](OrderKey observed, std::uint64_t expected, Count count) {
                               visit(observed.number(), OrderKey{expected, 0}.number(), count);
                             });
  };
  ExactSum observed_sum;
  ExactSum expected_sum;
  double min_expected = std::numeric_limits<double>::infinity();
  for_each_category([&](Number observed, Number expected, Count count) {
    observed_sum.add(observed.dyadic(), count);
    expected_sum.add(expected.dyadic(), count);
    min_expected = std::min(min_expected, expected.as_double());
  });
  const Exact total = observed_sum.total();
  const Exact scale = expected_sum.total();
  report.set("total", total.rounded());
  if (categories.n < 2) return report.undefined("fewer than 2 categories");
  if (total.is_zero()) return report.undefined("every observed frequency is 0");
  ExactSum terms;
  for_each_category([&](Number observed, Number expected, Count count) {
    report.cancellation().advance(16);
    const WideFloat term =
        square((to_exact(observed) * scale - total * to_exact(expected)).rounded()) /
        expected.as_double();
    terms.add_term(term.signed_mantissa() * count, term.exponent());
  });
  const WideFloat statistic = terms.total().rounded() / total.rounded() / scale.rounded();
  report.set("statistic", statistic);
  report.set("df", categories.n - 1);
  report.set("min_expected", total.rounded() / scale.rounded() * min_expected);
  report.set_p_value(chi_square_tail(statistic.to_double(), static_cast<double>(categories.n - 1)));
}

}  // namespace covary
