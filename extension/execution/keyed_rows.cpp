#include "execution/keyed_rows.hpp"

#include "columns/column_checks.hpp"
#include "columns/column_decoder.hpp"

namespace covary {
namespace {

String describe_parse_error(const Column& column, bool holds_dates) {
  const String mismatch = describe_mismatch(column, holds_dates, "the training data");
  return mismatch.empty() ? mismatch : concat("the column ", quote(column.name()), " ", mismatch);
}

}  // namespace

void require_parsed(const Column& column, bool holds_dates) {
  if (const String problem = describe_parse_error(column, holds_dates); !problem.empty())
    throw InputError(problem);
}

Cell RowKeys::get(const DecodedBatch& batch, std::size_t row) const {
  const Cell key = batch.values->cell(column_, row);
  if (has_key_ || key.type != Cell::Type::null) return key;
  return {Cell::Type::number,
          Number::integer(static_cast<Count>(batch.selection.first_row + row) + 1),
          {}};
}

// Finds the row by decoding each one alone.
void RowKeys::require_parsed(const DecodedBatch& batch, std::size_t index, bool holds_dates) const {
  const Column& column = batch.columns[index];
  if (describe_parse_error(column, holds_dates).empty()) return;
  for (const std::uint8_t& row : batch.selection.rows) {
    Column alone(column.name(), column.reading(), column.type(), false);
    ColumnDecoder(alone).add(*batch.values, index, {{&row, 1}, {}});
    if (const String problem = describe_parse_error(alone, holds_dates); !problem.empty())
      throw InputError("at the key ", describe(get(batch, row)), ", ", problem);
  }
  covary::require_parsed(column, holds_dates);
}

}  // namespace covary
