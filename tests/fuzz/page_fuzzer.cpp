// libFuzzer's entry point for the morsel reader. tests/fuzz/run.sh builds and runs it.
// An input is a database file, whose header's unused bytes choose the table and the columns.
#include <cstdlib>

#include "sqlite/scan/table_pages.hpp"

namespace {

struct ScannedRows {
  bool operator==(const ScannedRows&) const = default;

  bool is_complete = false;
  std::size_t row_count = 0;
  std::uint64_t hash = 0;  // of every value's type and bytes
};

ScannedRows scan_rows(const covary::DatabaseFile& file, const covary::TableLayout& layout,
                      std::size_t morsel_row_count) {
  ScannedRows rows;
  const covary::MorselCallback consume = [&](const covary::Morsel& morsel,
                                             covary::MorselTask& /*task*/) {
    // The consumed rows are a contiguous prefix.
    if (morsel.first_row != rows.row_count || morsel.row_count > morsel.max_row_count) std::abort();
    for (const covary::RecordBatch& batch : morsel.get_batches()) {
      if (batch.rows() == 0) std::abort();
      for (std::size_t row = 0; row < batch.rows(); ++row) {
        for (std::size_t column = 0; column < morsel.column_count; ++column) {
          const covary::Cell value = batch.cell(column, row);
          rows.hash = covary::mix(rows.hash + static_cast<std::uint64_t>(value.type),
                                  std::hash<std::string_view>()(value.bytes) +
                                      covary::Label::number(value.number).hash());
        }
      }
      rows.row_count += batch.rows();
    }
    if (rows.row_count != morsel.first_row + morsel.row_count || rows.row_count > file.size)
      std::abort();
    return true;
  };
  covary::Cancellation never;
  covary::MorselScheduler scheduler(layout.columns.size(), morsel_row_count, consume, {never});
  rows.is_complete = covary::scan_table_pages(file, layout, never, nullptr, scheduler);
  if (scheduler.drain() != rows.row_count) std::abort();
  return rows;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using Kind = covary::CellOrigin::Kind;
  constexpr std::size_t header_size = 100;
  if (size < header_size) return 0;

  const std::span<const std::uint8_t> choices(data + 72, 20);
  covary::TableLayout layout{2U + choices[0], 1'000'000'000, {}};
  for (std::size_t i = 0; i < 3U + choices[1] % 16U; ++i) {
    const std::size_t choice = choices[2 + i];
    const Kind kind = choice == 255 ? Kind::rowid : choice == 254 ? Kind::null : Kind::field;
    layout.columns.push_back({kind, (choice / 2) ^ i, choice % 2 == 1});
  }

  const auto read = [&](std::uint64_t offset, std::span<std::uint8_t> bytes) {
    if (offset > size || bytes.size() > size - offset) std::abort();
    std::copy_n(data + offset, bytes.size(), bytes.begin());
    return true;
  };
  // Small morsels end inside leaves, and must give the same rows as large ones.
  const ScannedRows large = scan_rows({size, read}, layout, 4096);
  const ScannedRows small = scan_rows({size, read}, layout, std::size_t{2} << choices[1] / 64);
  if (large.is_complete && small.is_complete && large != small) std::abort();
  return 0;
}
