// The rows of one column of a data frame: a Column's keys, or 4-byte codes into a dictionary.
// Labels, dates, mixed values and integers of a small range are coded.
#pragma once

#include "columns/dictionary.hpp"
#include "values/order_key.hpp"

namespace covary {

class Column;

// The key of a missing value. It is a NaN's, so it lies above the key of every number.
inline constexpr std::uint64_t missing_key = 0xfff8'0000'0000'0000U;

struct ColumnValues {
  // The declared type. `numeric` is for fractions beside integers that no double holds.
  enum class SqlType : std::uint8_t { integer, real, numeric, text, any };

  bool is_coded() const { return dictionary.size() > 0; }
  bool has_numeric_affinity() const { return sql_type <= SqlType::numeric; }
  // `index` is a row's code if the column is coded, and otherwise the row.
  OrderKey get_key(std::size_t index) const {
    return {keys[index], remainders.empty() ? std::uint16_t{0} : remainders[index]};
  }

  [[gnu::always_inline]] Cell get_cell(std::size_t row) const {
    if (is_coded()) return dictionary.get_cell(codes[row]);
    return decode_key(get_key(row));
  }
  [[gnu::always_inline]] Cell decode_key(OrderKey key) const {
    if (key.key == missing_key) return {};
    const Number number = key.number();
    const auto integer = sql_type == SqlType::real ? std::nullopt : number.whole();
    return {Cell::Type::number, integer ? Number::integer(*integer) : number, {}};
  }

  SqlType sql_type = SqlType::any;
  Buffer<Id> codes;
  Dictionary dictionary;

  // The rest is for numbers and dates.
  Buffer<std::uint64_t> keys;
  Buffer<std::uint16_t> remainders;  // empty if all are 0
  double min = 0;
  double max = 0;
  const Column* column = nullptr;  // it has the type and the inference state, but no rows
};

}  // namespace covary
