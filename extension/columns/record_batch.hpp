// Rows of a source as they are stored, before any parsing.
#pragma once

#include <algorithm>
#include <array>

#include <span>

#include "base/buffer.hpp"
#include "columns/column_values.hpp"
#include "values/cell.hpp"

namespace covary {

using ColumnList = Vector<std::size_t>;  // positions in a Source

using std::ranges::contains;

// Some rows, column by column, with the types that they are stored as.
class RecordBatch {
 public:
  static constexpr std::size_t max_rows = 128;
  static constexpr std::size_t spare_bytes = 32;

  enum class Type : std::uint8_t { null, integer, real, text, blob };
  struct Cells {
    std::array<Type, max_rows> types;
    std::array<std::uint64_t, max_rows> words;  // a number's bits, or where the bytes lie
    // A data frame's column is read in place, from this row on. The arrays are then unused.
    const ColumnValues* stored = nullptr;
    std::size_t first_stored_row = 0;

    bool is_coded() const { return stored != nullptr && stored->is_coded(); }
    const Id* get_codes() const { return stored->codes.begin() + first_stored_row; }
  };

  explicit RecordBatch(std::size_t columns) : columns_(columns) {}
  RecordBatch(const RecordBatch& other) { *this = other; }
  RecordBatch(RecordBatch&&) noexcept = default;
  RecordBatch& operator=(RecordBatch&&) noexcept = default;
  RecordBatch& operator=(const RecordBatch& other) {
    if (this == &other) return *this;
    columns_ = other.columns_;
    bytes_.assign(other.bytes_.span().first(other.used_));
    used_ = other.used_;
    rows_ = other.rows_;

    return *this;
  }

  std::size_t rows() const { return rows_; }
  std::size_t bytes() const { return used_; }
  const Cells& column(std::size_t index) const { return columns_[index]; }

  [[gnu::always_inline]] Cell cell(std::size_t column, std::size_t row) const {
    if (const ColumnValues* const stored = columns_[column].stored) [[unlikely]] {
      return stored->get_cell(columns_[column].first_stored_row + row);
    }
    const Type type = columns_[column].types[row];
    const std::uint64_t word = columns_[column].words[row];
    if (type == Type::real)
      return {Cell::Type::number, Number::real(std::bit_cast<double>(word)), {}};
    if (type == Type::integer) {
      return {Cell::Type::number, Number::integer(static_cast<std::int64_t>(word)), {}};
    }
    if (type == Type::null) return {};
    return {type == Type::text ? Cell::Type::text : Cell::Type::blob,
            {},
            {bytes_.begin() + (word >> 32), static_cast<std::uint32_t>(word)}};
  }

  // Of the row that is being added.
  [[gnu::always_inline]] void set(std::size_t column, const Cell& cell) {
    Cells& cells = columns_[column];
    if (cell.type == Cell::Type::number) {
      const bool is_integer = cell.number.is_integer();
      cells.words[rows_] = is_integer ? static_cast<std::uint64_t>(cell.number.as_integer())
                                      : std::bit_cast<std::uint64_t>(cell.number.as_double());
      cells.types[rows_] = is_integer ? Type::integer : Type::real;
    } else if (cell.type == Cell::Type::null) {
      cells.types[rows_] = Type::null;
    } else {
      const Type type = cell.type == Cell::Type::text ? Type::text : Type::blob;
      std::copy_n(cell.bytes.data(), cell.bytes.size(), set_bytes(column, type, cell.bytes.size()));
    }
  }

  // Returns the place for the caller to put the bytes, with spare_bytes more after them.
  [[gnu::always_inline]] char* set_bytes(std::size_t column, Type type, std::size_t size) {
    const std::size_t needed = used_ + size + spare_bytes;
    if (needed > bytes_.size()) bytes_.resize(needed + used_ / 2);
    const std::size_t start = std::exchange(used_, used_ + size);
    columns_[column].words[rows_] = std::uint64_t{start} << 32 | size;  // both under 2 GiB
    columns_[column].types[rows_] = type;
    return bytes_.begin() + start;
  }

  // As set(), with the cell that another column has in this row.
  void repeat(std::size_t column, std::size_t original) {
    const Type type = columns_[column].types[rows_] = columns_[original].types[rows_];
    const std::uint64_t word = columns_[column].words[rows_] = columns_[original].words[rows_];
    if (type != Type::text && type != Type::blob) return;
    char* const copy = set_bytes(column, type, static_cast<std::uint32_t>(word));
    std::copy_n(bytes_.begin() + (word >> 32), static_cast<std::uint32_t>(word), copy);
  }

  // Of every column, for a reader that sets numbers and NULLs in place.
  Cells* cells() { return columns_.data(); }

  // For a reader that has set every column through cells().
  void set_row_count(std::size_t row_count) { rows_ = row_count; }

  // Whether the cells have the same types and bits.
  bool operator==(const RecordBatch& other) const {
    if (rows_ != other.rows_ || columns_.size() != other.columns_.size()) return false;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      for (std::size_t row = 0; row < rows_; ++row) {
        const Type type = columns_[i].types[row];
        if (type != other.columns_[i].types[row]) return false;
        const bool is_same = type == Type::integer || type == Type::real
                                 ? columns_[i].words[row] == other.columns_[i].words[row]
                                 : cell(i, row).bytes == other.cell(i, row).bytes;
        if (!is_same) return false;
      }
    }
    return true;
  }

  // Returns whether the batch is full.
  bool end_row() { return ++rows_ == max_rows || used_ > 1024 * columns_.size() + 65'536; }
  void clear() { rows_ = used_ = 0; }

 private:
  Vector<Cells> columns_;
  Buffer<char> bytes_;
  std::size_t used_ = 0;
  std::size_t rows_ = 0;
};

// The rows of a batch that a scan uses.
struct RowSelection {
  Count get_count(std::size_t row) const { return counts.empty() ? 1 : counts[row]; }

  std::span<const std::uint8_t> rows;  // ascending indexes in the batch
  std::span<const Count> counts;       // by index in the batch; empty if every count is 1
  std::size_t first_row = 0;           // the source's index of the batch's first row
};

}  // namespace covary
