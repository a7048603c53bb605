#include "models/regression/linear_model.hpp"

#include "numeric/distributions/distributions.hpp"

namespace covary {

void LeastSquaresSums::add(const TermRows& rows, Workspace& workspace, Cancellation& cancellation) {
  workspace.add(rows, products, cancellation);
  for (std::size_t row = 0; row < rows.size && options.spared_values->has_numbers(); ++row) {
    const Number y = rows.terms[0].number(row);
    if (options.spared_values->contains(y) && !(spared_value && y < *spared_value))
      spared_value = y;
  }
}

void LeastSquaresSums::merge(const LeastSquaresSums& other, Cancellation& cancellation) {
  products.merge(other.products, cancellation);
  if (other.spared_value && (!spared_value || *spared_value < *other.spared_value))
    spared_value = other.spared_value;
}

LinearModel::LinearModel(Design design, const LeastSquaresSums& sums, Cancellation& cancellation)
    : design_(std::move(design)), n_(sums.products.n) {
  if (sums.spared_value)
    design_.diagnostics.add(DiagnosticCode::spared_value_in_y,
                            describe(Label::number(*sums.spared_value)));
  if (n_ > 0) fit_ = fit_least_squares(sums.products, cancellation);
  fit_.terms.resize(design_.terms().size());
  for (std::size_t i = 0; n_ > 0 && i < size(); ++i)
    is_constant_[i] = !fit_.terms[i] && sums.products.scaled_covariation(i, i).is_zero();
}

std::optional<double> LinearModel::Row::get_interval_end(double sign) const {
  const TermTest test = get_test();
  if (!test.std_error) return std::nullopt;
  std::optional<double>& critical_value = model.critical_value_;
  if (!critical_value)
    critical_value = t_critical_value(static_cast<double>(model.fit_.df_residual));
  return (test.wide_estimate + test.wide_std_error * (sign * *critical_value)).to_double();
}

Diagnostics LinearModel::Row::get_diagnostics() const {
  const Fit& fit = model.fit_;
  Diagnostics diagnostics;
  if (model.n_ > 0 && !fit.terms[index]) {
    diagnostics.add(describe_excluded_term(model.is_constant_[index]));
  } else if (model.n_ > 0 && fit.df_residual == 0) {
    diagnostics.add(DiagnosticCode::no_residual_df);
  } else if (model.n_ > 0 && fit.rss.is_zero()) {
    diagnostics.add(fit.tss.is_zero() ? Diagnostic(DiagnosticCode::constant_y)
                                      : Diagnostic(DiagnosticCode::exact_fit));
  }
  diagnostics.add(model.design_.terms()[index].diagnostics);
  diagnostics.add(model.design_.diagnostics);
  return diagnostics;
}

LinearModel fit_linear_model(std::span<const Column> columns, Design design,
                             Cancellation& cancellation) {
  design.complete_rows = Vector<Id>();
  LeastSquaresSums sums(design.terms().size(), {&columns[0].reading().spared});
  LeastSquaresSums::Workspace workspace;
  for_each_term_block(columns, design.terms(), linear_rules.rows, cancellation,
                      [&](const TermRows& rows) { sums.add(rows, workspace, cancellation); });
  return {std::move(design), sums, cancellation};
}

template class DesignMatrixSink<LeastSquaresSums>;

}  // namespace covary
