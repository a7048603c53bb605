#include "sqlite/value_index.hpp"

#include "base/key_sort.hpp"
#include "base/utf8.hpp"

namespace covary {
namespace {

// A number, or text that parses as one, has its OrderKey. Other keys lie above those.
struct IndexKey {
  static constexpr std::uint64_t null_key = 0xfff8'0000'0000'0000U;

  explicit IndexKey(const Cell& cell) {
    if (cell.type == Cell::Type::null) return;
    if (cell.type == Cell::Type::blob) {
      key = std::hash<std::string_view>()(cell.bytes) | null_key | 1;
      return;
    }
    Number number = cell.number;
    const std::string_view prefix = trim(cell.bytes.substr(0, cell.bytes.find('\0')));
    const Parsed parsed =
        cell.type == Cell::Type::number ? Parsed::number : parse_decimal(prefix, number);
    if (parsed == Parsed::number && std::isfinite(number.as_double())) {
      key = OrderKey::of_double(number.as_double());
      // A REAL becomes text of 15 digits, and SQLite's parsing of text can be off in the last bit.
      tolerance = number.is_integer() && cell.type == Cell::Type::number ? 1 : 64;
      if (std::abs(number.as_double()) < 1e15) return;
      if (prefix.find_first_of(".eE") != std::string_view::npos) return;
      if (number.is_integer()) {
        exact_key = static_cast<std::uint64_t>(number.as_integer());
      } else if (cell.type == Cell::Type::text) {
        exact_key = hash_text(prefix);
      }
      return;
    }
    const bool is_infinite = parsed != Parsed::not_a_number || prefix == "-Inf";
    key = hash_text(is_infinite ? "Inf" : trim(cell.bytes)) | null_key | 1;
  }

  static std::uint64_t hash_text(std::string_view text) {
    std::uint64_t hash = 0;
    for (const char c : text) hash = mix(hash, static_cast<unsigned char>(to_lower(c)));
    return hash;
  }

  std::uint64_t key = null_key;
  std::uint64_t tolerance = 0;
  std::optional<std::uint64_t> exact_key;  // of a long integer
};

std::span<const SingleRow> find_key_range(std::span<const SingleRow> rows, std::uint64_t key,
                                          std::uint64_t tolerance) {
  const auto first = std::ranges::lower_bound(rows, key - tolerance, {}, &SingleRow::key);
  return {first, std::ranges::upper_bound(first, rows.end(), key + tolerance, {}, &SingleRow::key)};
}

}  // namespace

ValueIndex::ValueIndex(std::size_t row_count, const ValueReader& visit_value,
                       Cancellation& cancellation) {
  rows_.reserve(row_count);
  for (std::size_t row = 0; row < row_count; ++row) {
    cancellation.advance(16);
    const auto add_value = [&](const Cell& cell) {
      const IndexKey key(cell);
      (key.exact_key ? rounded_long_integers_ : rows_).emplace_back(key.key, row);
      if (key.exact_key) long_integers_.emplace_back(*key.exact_key, row);
      if (cell.type != Cell::Type::text) return;
      text_rows_.emplace_back(key.key, row);
      if (!is_portable(cell.bytes)) non_ascii_rows_.emplace_back(key.key, row);
    };
    visit_value(row, std::cref(add_value));
  }
  for (Buffer<SingleRow>* rows : {&rows_, &long_integers_, &rounded_long_integers_})
    sort_by_key(rows->span(), cancellation);
}

ValueIndex::Candidates ValueIndex::find_candidates(const Cell& value, bool is_binary) const {
  const IndexKey key(value);
  Candidates candidates{
      {find_key_range(rows_.span(), key.key, key.tolerance),
       key.exact_key ? find_key_range(long_integers_.span(), *key.exact_key, 0)
                     : find_key_range(rounded_long_integers_.span(), key.key, key.tolerance)}};
  if (!is_binary && value.type == Cell::Type::text)
    candidates.ranges[2] = is_portable(value.bytes) ? non_ascii_rows_.span() : text_rows_.span();
  return candidates;
}

}  // namespace covary
