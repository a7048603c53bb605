#include "columns/excluded_columns.hpp"

#include "columns/names.hpp"
#include "values/cell.hpp"

namespace covary {

void ExcludedColumns::add(std::string_view name, DiagnosticCode code) {
  const auto group =
      std::ranges::find_if(names_by_code_, [&](const auto& each) { return each.first == code; });
  (group == names_by_code_.end() ? names_by_code_.emplace_back(code, Vector<String>()) : *group)
      .second.push_back(quote(name));
}

void ExcludedColumns::add_to(Diagnostics& diagnostics) const {
  for (const auto& [code, names] : names_by_code_) diagnostics.add(code, list_some(names));
}

Diagnostics IncompleteRows::describe(std::uint64_t row_count, std::uint64_t complete_count) const {
  if (complete_count == row_count) return {};
  if (complete_count == 0)
    return Diagnostic(DiagnosticCode::no_complete_row, row_count, row_count, quote(name_),
                      max_missing_count_);
  return Diagnostic(DiagnosticCode::incomplete_rows, row_count - complete_count, row_count,
                    quote(name_), max_missing_count_);
}

Diagnostics describe_missing_rows(std::uint64_t missing_count, std::uint64_t row_count,
                                  std::string_view name) {
  if (missing_count == 0) return {};
  return Diagnostic(DiagnosticCode::missing_values_in_column, missing_count, row_count,
                    quote(name));
}

Diagnostics describe_incomplete_pairs(Count incomplete_count, Count row_count) {
  if (incomplete_count == 0) return {};
  return Diagnostic(DiagnosticCode::incomplete_pairs, incomplete_count, row_count);
}

Diagnostics describe_in_column(std::string_view name, const Diagnostics& diagnostics) {
  if (diagnostics.empty()) return {};
  return Diagnostic(DiagnosticCode::in_column, quote(name), diagnostics.render());
}

}  // namespace covary
