// Chooses the columns of a matrix or a fit, and turns them into terms that are all numbers.
#pragma once

#include <memory>

#include "columns/effects.hpp"
#include "columns/excluded_columns.hpp"

namespace covary {

// Dates, ids, empty columns and labels of many levels are excluded, unless the user has named them.
struct TermRules {
  enum class Rows { all, complete };
  enum class Labels { refused, expanded, single_term };

  Rows rows = Rows::complete;
  Labels labels = Labels::expanded;
  std::size_t max_term_count = 2000;  // besides the target
  bool starts_with_target = false;
  std::size_t max_unnamed_level_count = 50;
  bool ends_with_cluster = false;  // a column that has no term, but that a complete row needs
  // Of a formula, as indexes in the source. Without them, each column is a main effect.
  std::span<const ColumnList> effects = {};
};

inline Diagnostic describe_excluded_term(bool is_constant) {
  return is_constant ? Diagnostic(DiagnosticCode::constant_term)
                     : Diagnostic(DiagnosticCode::collinear_term);
}

// Some rows of one term. A value is the sum of its two parts, as in OrderKey, and NaN if missing.
struct TermBlock {
  Number number(std::size_t row) const {
    return OrderKey{OrderKey::of_double(values[row]),
                    has_remainders ? remainders[row] : std::uint16_t{0}}
        .number();
  }

  std::array<double, RecordBatch::max_rows> values;
  std::array<std::uint16_t, RecordBatch::max_rows> remainders;
  bool has_remainders;
  bool has_missing;
};

// Up to RecordBatch::max_rows rows of all terms.
struct TermRows {
  Count get_count(std::size_t row) const { return counts.empty() ? 1 : counts[row]; }

  std::span<const TermBlock> terms;
  std::size_t size;
  std::span<const Count> counts;  // empty if all are 1
};

// Evaluates terms on the rows of columns, a block at a time.
class TermEvaluator {
 public:
  // Of the rows from `first` on. The result is valid until the next call.
  TermRows evaluate(std::span<const Column> columns, std::span<const Term> terms,
                    TermRules::Rows kept, std::size_t first);

 private:
  Buffer<TermBlock> blocks_;
  Buffer<std::uint8_t, RecordBatch::max_rows> rows_;
  Buffer<Count> counts_;
};

// Calls visit(TermRows) on each block of columns that contain all their rows.
template <class Visitor>
void for_each_term_block(std::span<const Column> columns, std::span<const Term> terms,
                         TermRules::Rows kept, Cancellation& cancellation, Visitor visit) {
  TermEvaluator evaluator;
  for (std::size_t first = 0; first < columns[0].size(); first += RecordBatch::max_rows) {
    cancellation.advance(RecordBatch::max_rows * terms.size());
    if (const TermRows rows = evaluator.evaluate(columns, terms, kept, first); rows.size > 0)
      visit(rows);
  }
}

struct Design {
  const Vector<Term>& terms() const { return *shared_terms; }

  std::shared_ptr<const Vector<Term>> shared_terms;  // among groups; the target is first
  Diagnostics diagnostics;                           // about the rows and columns that are excluded
  Count row_count = 0;                               // of observations, with the incomplete
  // The rest is empty unless the columns contain their rows, and only complete rows are used.
  Vector<Id> complete_rows = {};
  Vector<DesignEffect> effects = {};
  Vector<Levels> levels = {};  // by column
};

// The indexes of the columns that the rules do not exclude. Their types may be provisional.
ColumnList select_columns(std::span<const Column> columns, const TermRules& rules);
// Whether the column may become indicator terms, which depends on the levels of all its rows.
bool may_be_expanded(std::span<const Column> columns, std::size_t index, const TermRules& rules);
// A term for each of these columns, which hold numbers.
Vector<Term> create_number_terms(std::span<const Column> columns, const ColumnList& used);

// For columns whose rows have been streamed. Its diagnostics do not count the incomplete rows.
Design choose_streamed_terms(std::span<const Column> columns, const TermRules& rules);

// For columns that contain all their rows. `target` is one that was read with them and has been
// taken out.
Design choose_terms(std::span<const Column> columns, const TermRules& rules,
                    const Target* target = nullptr);

// Throws what a fit to all the rows would, and fixes the reference level of each label, so that
// all groups share it. Returns the number of terms.
std::size_t bind_reference_levels(std::span<Column> columns, const TermRules& rules,
                                  const Target* target = nullptr);

}  // namespace covary
