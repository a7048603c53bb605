#include "models/association/inflation.hpp"

#include "base/indexes.hpp"
#include "numeric/linear/collinearity.hpp"

namespace covary {

Vector<Inflation> inflations(const Correlations& correlations, Cancellation& cancellation) {
  const Vector<Term>& terms = correlations.design.terms();
  const ColumnList all = indexes_below(terms.size());
  const SweptMatrix<double> matrix = correlations.among(all);
  Collinearity collinearity(matrix);
  for (const std::size_t i : correlations.varying()) collinearity.add(i, cancellation);
  Vector<Inflation> result;
  for (std::size_t first = 0, end = 0; first < terms.size(); first = end) {
    while (end < terms.size() && terms[end].column == terms[first].column) ++end;
    const std::size_t count = end - first;
    Diagnostics notes;
    if (count > 1) notes.add(DiagnosticCode::generalised_vif, count, count);
    notes.add(correlations.notes(first));
    result.push_back({terms[first].column_name,
                      collinearity.joint_vif(matrix, first, count, cancellation), count,
                      correlations(first, first).n, notes});
  }
  return result;
}

}  // namespace covary
