#include "kernels/sorted_sums.hpp"

namespace covary {

// Neighbours share their sign and exponent, so their mantissas add up in registers. With a flag,
// three of the five sums follow from the others.
Moments moments_with_flag(const SortedColumn& values) {
  constexpr std::size_t longest_stretch = 1024;  // whose mantissas add up within 63 bits
  constexpr std::uint64_t hidden_bit = std::uint64_t{1} << 52;
  const std::span<const SingleRow> rows = values.rows();
  Moments moments;
  if (const Column& column = values.column(); column.has_remainders() || column.has_counts()) {
    for_each_index(rows.size(), values.cancellation(), [&](std::size_t i) {
      moments.add(column.number(SortedColumn::get_row(rows[i])),
                  Number::integer(SortedColumn::tag_of(rows[i])), values.get_count(rows[i]));
    });
    return moments;
  }
  Count events = 0;
  for (std::size_t i = 0; i < rows.size();) {
    const double first = OrderKey::to_double(rows[i].key);
    const std::uint64_t flip = first < 0 ? ~std::uint64_t{0} : 0;
    const std::uint64_t hidden = std::isnormal(first) ? hidden_bit : 0;
    const std::uint64_t head = rows[i].key / hidden_bit;
    const std::size_t start = i;
    std::uint64_t sum = 0;
    std::uint64_t sum_of_events = 0;
    UInt128 squares = 0;
    for (const std::size_t end = std::min(rows.size(), i + longest_stretch);
         i < end && rows[i].key / hidden_bit == head; ++i) {
      const std::uint64_t mantissa = (rows[i].key ^ flip) % hidden_bit | hidden;
      const std::uint64_t flag = SortedColumn::tag_of(rows[i]);
      sum += mantissa;
      sum_of_events += mantissa * flag;
      events += static_cast<Count>(flag);
      squares += UInt128{mantissa} * mantissa;
    }
    values.cancellation().advance(16 + i - start);
    const int exponent = (hidden == 0 ? -1022 : std::ilogb(first)) - 52;
    const Int128 sign = first < 0 ? -1 : 1;
    moments.n += static_cast<Count>(i - start);
    if (sum == 0) continue;
    moments.first.sum.add_term(sign * sum, exponent);
    moments.first.squares.add_term(static_cast<Int128>(squares), 2 * exponent);
    moments.products.add_term(sign * sum_of_events, exponent);
  }
  moments.second.add({1, 0}, events);
  return moments;
}

}  // namespace covary
