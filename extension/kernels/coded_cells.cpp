#include "kernels/coded_cells.hpp"

namespace covary {

bool CodedCounts::add(const DecodedBatch& batch, std::span<const Id> groups,
                      std::size_t group_count, RejectedRows& rejected) {
  const RecordBatch::Cells& a = batch.values->column(first_column_);
  const RecordBatch::Cells& b = batch.values->column(first_column_ + 1);
  if (!a.is_coded() || !b.is_coded()) return false;
  dictionaries_ = {&a.stored->dictionary, &b.stored->dictionary};
  const std::size_t row_count = a.stored->codes.size();
  const std::size_t b_count = dictionaries_[1]->size();
  if (dictionaries_[0]->size() > row_count / b_count) return false;
  const std::size_t cell_count = dictionaries_[0]->size() * b_count;
  const std::size_t dense_count = reserve_groups(group_count, cell_count, row_count);
  std::uint32_t* const counts = get_cells();
  const Id* const a_codes = a.get_codes();
  const Id* const b_codes = b.get_codes();
  for (std::size_t row = 0; row < groups.size(); ++row) {
    if (groups[row] < dense_count) [[likely]] {
      ++counts[groups[row] * cell_count + a_codes[row] * b_count + b_codes[row]];
    } else {
      rejected.emplace_back(static_cast<std::uint8_t>(row));
    }
  }
  return true;
}

bool CodedPowerSums::add(const DecodedBatch& batch, std::span<const Id> groups,
                         std::size_t group_count, RejectedRows& rejected) {
  const RecordBatch::Cells& labels = batch.values->column(label_column_);
  if (!labels.is_coded()) return false;
  dictionary_ = &labels.stored->dictionary;
  const std::size_t cell_count = dictionary_->size();
  const std::size_t dense_count =
      reserve_groups(group_count, cell_count, labels.stored->codes.size());
  CountedPowerSums* const cells = get_cells();
  const Id* const codes = labels.get_codes();
  const Multiples x(batch.columns[0], unit_);
  for (std::size_t row = 0; row < groups.size(); ++row) {
    if (groups[row] < dense_count && x.lost[row] == 0) [[likely]] {
      CountedPowerSums& cell = cells[groups[row] * cell_count + codes[row]];
      ++cell.n;
      cell.powers.add(x.values[row]);
    } else {
      rejected.emplace_back(static_cast<std::uint8_t>(row));
    }
  }
  return true;
}

}  // namespace covary
