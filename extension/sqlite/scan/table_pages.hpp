// Decodes a rowid table from the bytes of a database file, as SQLite's "Database File Format"
// describes them. It takes 0.10 to 0.14 of the time of count() over the same columns.
//
// It refuses whatever SQLite would call damaged, and more. It never says why, since SQLite does.
#pragma once

#include "base/failure.hpp"
#include "execution/morsel_scheduler.hpp"

namespace covary {

struct DatabaseFile {
  std::uint64_t size;
  // Returns whether it filled the bytes with what lies at the offset.
  std::function<bool(std::uint64_t offset, std::span<std::uint8_t> bytes)> read;
};

// Where a column of a batch comes from.
struct CellOrigin {
  enum class Kind : std::uint8_t { null, rowid, field };

  Kind kind = Kind::null;
  std::size_t field = 0;  // its place in the record
  bool is_real = false;   // a REAL column stores its whole numbers as integers
};

struct TableLayout {
  std::uint32_t root_page = 0;
  std::uint32_t longest_record = 0;
  Vector<CellOrigin> columns;
};

// Submits the rows that follow `last`, a morsel that another reader has just submitted, provided
// that the pages give the same values for it. Without `last`, it starts at the first row.
//
// Returns false if it met anything unexpected, such as a row that is older than one of the columns.
// The scheduler's drain() then tells where the other reader must resume.
bool scan_table_pages(const DatabaseFile& file, const TableLayout& layout,
                      Cancellation cancellation, const Morsel* last, MorselScheduler& scheduler);

}  // namespace covary
