#include "columns/dictionary.hpp"

#include <ranges>

namespace covary {

bool is_numeric_text(std::string_view text) {
  Number unused;
  return parse_decimal(trim(text.substr(0, text.find('\0'))), unused) != Parsed::not_a_number;
}

void Dictionary::append(const Cell& value) {
  if (value.type == Cell::Type::number) {
    const Number number = value.number;
    has_numeric_values_ = true;
    has_ties_ |= !is_cell_less(get_cell(size() - 1), value);
    entries_.emplace_back(number.is_integer() ? static_cast<std::uint64_t>(number.as_integer())
                                              : std::bit_cast<std::uint64_t>(number.as_double()),
                          0U, value.type, number.is_integer());
    return;
  }
  if (value.type == Cell::Type::text) {
    has_numeric_values_ = has_numeric_values_ || is_numeric_text(value.bytes);
    has_zero_bytes_ |= value.bytes.contains('\0');
  }
  const std::size_t offset = bytes_.size();
  bytes_.extend(value.bytes.size() + 1);
  *std::ranges::copy(value.bytes, bytes_.begin() + offset).out = '\0';
  entries_.emplace_back(offset, static_cast<std::uint32_t>(value.bytes.size()), value.type, false);
}

std::pair<Id, Id> Dictionary::find_equal_range(const Cell& value) const {
  const auto codes = std::views::iota(Id{0}, static_cast<Id>(size()));
  const auto [first, last] = std::ranges::equal_range(codes, value, is_cell_less,
                                                      [this](Id code) { return get_cell(code); });
  return {static_cast<Id>(first - codes.begin()), static_cast<Id>(last - codes.begin())};
}

}  // namespace covary
