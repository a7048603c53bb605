#include "models/association/factors.hpp"

#include "models/association/factor_model.hpp"
#include "numeric/linear/collinearity.hpp"

namespace covary {
namespace {

FactorProblem problem_of(const Correlations& correlations, Cancellation& cancellation) {
  const ColumnList used = correlations.varying();
  const auto size = static_cast<Index>(used.size());
  const Count n = correlations(0, 0).n;
  const auto throw_error = [&](const auto&... parts) {
    const String diagnostics = correlations.design.diagnostics.render();
    throw UndefinedResultError(parts..., diagnostics.empty() ? "" : "; ", diagnostics);
  };
  if (n < 2 || std::cmp_less_equal(n, size))
    throw_error("it needs more complete rows than columns, and has ", n);
  if (size < 3) throw_error("it needs 3 columns that vary, and has ", size);

  FactorProblem problem{Matrix(size, size), {}, 0, static_cast<double>(n)};
  SweptMatrix<double> triangle = correlations.among(used);
  for (std::size_t i = 0; i < used.size(); ++i) {
    for (std::size_t j = 0; j < used.size(); ++j) {
      problem.correlations.view()(static_cast<Index>(i), static_cast<Index>(j)) = triangle(i, j);
    }
  }
  Collinearity collinearity(std::move(triangle));
  for (std::size_t i = 0; i < used.size(); ++i) {
    const double inflation = collinearity.vif_on_joining(i);
    if (std::isinf(inflation)) {
      throw UndefinedResultError(
          "the correlation matrix is singular: ", quote(correlations.name(used[i])),
          " is a combination of earlier columns, chiefly ",
          quote(correlations.name(used[collinearity.partner(i)])), "; leave one out with ignored");
    }
    problem.log_determinant -= std::log(inflation);
    collinearity.add(i, cancellation);
  }
  for (std::size_t i = 0; i < used.size(); ++i)
    problem.inflations.push_back(collinearity.vif(i).value_or(1));
  return problem;
}

Index choose_count(const FactorProblem& problem, std::optional<Index> given, Diagnostics& notes,
                   Cancellation& cancellation) {
  const Index size = problem.correlations.view().rows();
  const Index most = most_factors(size);
  if (given && *given > most)
    throw UndefinedResultError("count is ", *given, ", but ", size, " columns allow at most ",
                               most);
  if (given) return *given;
  const Index suggested = suggested_factors(problem.correlations, problem.n, cancellation);
  if (suggested == 0) notes.add(DiagnosticCode::no_factor_suggested);
  if (suggested > most)
    notes.add(DiagnosticCode::too_many_factors_suggested, suggested, size, most);
  return std::clamp<Index>(suggested, 1, most);
}

}  // namespace

Factors::Factors(const Correlations& correlations, const FactorOptions& options,
                 Cancellation& cancellation)
    : n(correlations(0, 0).n) {
  const FactorProblem problem = problem_of(correlations, cancellation);
  Diagnostics remarks;
  const Index count = choose_count(problem, options.count, remarks, cancellation);
  const FactorModel model = fit_factors(problem, count, cancellation);
  const Index found = model.loadings.view().cols();
  if (found < count) remarks.add(DiagnosticCode::factors_exhausted, found + 1);
  p_value = model.p_value;
  if (!p_value) remarks.add(DiagnosticCode::no_fit_test);
  const Matrix rotated = rotate_factors(model.loadings, options.rotation, cancellation);
  explained.resize(static_cast<std::size_t>(count));
  for (Index factor = 0; factor < found; ++factor)
    explained[static_cast<std::size_t>(factor)] = rotated.view().col(factor).cwiseAbs2().mean();
  for (std::size_t i = 0, place = 0; i < correlations.size(); ++i) {
    TermFit& term = terms.emplace_back(TermFit{correlations.name(i), {}, {}, {}});
    if (correlations(i, i).r) {
      for (Index factor = 0; factor < count; ++factor)
        term.loadings.push_back(factor < found ? rotated.view()(static_cast<Index>(place), factor)
                                               : 0);
      term.uniqueness = model.uniquenesses[place++];
    }
    if (term.uniqueness == min_uniqueness) term.notes.add(DiagnosticCode::uniqueness_at_bound);
    term.notes.add(remarks);
    term.notes.add(correlations.notes(i));
  }
}

}  // namespace covary
