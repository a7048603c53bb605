// The distinct values of a data frame's column, packed. A value's index is its code.
#pragma once

#include "base/tally.hpp"
#include "values/cell.hpp"

namespace covary {

// SQL's order with the BINARY collation in UTF-8: NULL, numbers, text, BLOBs.
inline bool is_cell_less(const Cell& a, const Cell& b) {
  if (a.type != b.type) return a.type < b.type;
  return a.type == Cell::Type::number ? a.number < b.number : a.bytes < b.bytes;
}

// Text that numeric affinity may convert to a number.
bool is_numeric_text(std::string_view text);

class Dictionary {
 public:
  static constexpr Id null_code = 0;

  // The first value is NULL, and no value is less than the one before it.
  void append(const Cell& value);

  std::size_t size() const { return entries_.size(); }
  // A zero byte follows the bytes of text.
  [[gnu::always_inline]] Cell get_cell(std::size_t code) const {
    const Entry& entry = entries_[code];
    if (entry.type != Cell::Type::number)
      return {entry.type, {}, {bytes_.begin() + entry.word, entry.size}};
    return {entry.type,
            entry.is_integer ? Number::integer(static_cast<std::int64_t>(entry.word))
                             : Number::real(std::bit_cast<double>(entry.word)),
            {}};
  }

  // The first code whose value is not less than `value`, and the first whose value is greater.
  std::pair<Id, Id> find_equal_range(const Cell& value) const;

  // Whether some value is a number, or is_numeric_text().
  bool has_numeric_values() const { return has_numeric_values_; }
  // Whether two codes compare equal, as 1 and 1.0 do.
  bool has_ties() const { return has_ties_; }
  bool has_zero_bytes() const { return has_zero_bytes_; }

 private:
  struct Entry {
    std::uint64_t word;  // a number's bits, or an offset in bytes_
    std::uint32_t size;
    Cell::Type type;
    bool is_integer;
  };

  Buffer<Entry> entries_;
  Buffer<char> bytes_;
  bool has_numeric_values_ = false;
  bool has_ties_ = false;
  bool has_zero_bytes_ = false;
};

}  // namespace covary
