// A value as the database hands it over, and the rules that read it as a number or a label.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/failure.hpp"
#include "numeric/number.hpp"
#include "values/label.hpp"

namespace covary {

struct Cell {
  enum class Type : std::uint8_t { null, number, text, blob };

  // Valid while the label stays in place.
  static Cell of(const Label& label) {
    if (label.is_missing()) return {};
    if (label.is_number()) return {Type::number, label.as_number(), {}};
    return {label.type() == Label::Type::text ? Type::text : Type::blob, {}, label.as_bytes()};
  }

  friend bool operator==(const Cell&, const Cell&) = default;

  Type type = Type::null;
  Number number;           // may be infinite
  std::string_view bytes;  // of text or a BLOB; not owned
};

// A cell with its own copy of the bytes.
class OwnedCell {
 public:
  OwnedCell() = default;
  [[gnu::always_inline]] explicit OwnedCell(const Cell& cell)
      : type_(cell.type),
        number_(cell.number.reloaded()),
        bytes_(Label::bytes(Label::Type::blob, cell.bytes)) {}
  Cell view() const { return {type_, number_, bytes_.as_bytes()}; }

 private:
  Cell::Type type_ = Cell::Type::null;
  Number number_;
  OwnedLabel bytes_;
};

enum class Reading : std::uint8_t { value, missing, invalid };

inline constexpr auto missing_words = std::to_array<std::string_view>(
    {"NA", "N/A", "NAN", "NULL", "NONE", "<NA>", "\\N", "?", ".", "#N/A", "#NA", "#NV", "#N/D"});

// Blank, or a word such as NA: missing, where numbers are expected.
bool means_missing(std::string_view text);

// A word of a two-valued column, in any case and with spaces around it.
struct FlagWord {
  enum class Family : std::uint8_t { true_false, yes_no, bad_good };

  // The first two families may be written as first letters.
  static std::optional<FlagWord> of(const Cell& cell);
  friend bool operator==(FlagWord, FlagWord) = default;

  Family family;
  bool is_event;  // true, yes or bad
};

// Infinity as SQLite, pandas and R write it: Inf, -inf, 9e999.
std::optional<double> read_infinity(std::string_view text);

// '.' or ','. Anything else is an error that names the argument.
char read_decimal_mark(const Cell& cell, std::string_view argument);

// Text with spaces around it, a spelling of "missing", or no number at all.
Reading read_untidy_number(std::string_view text, Number& number);

[[gnu::always_inline]] inline Reading read_number(const Cell& cell, Number& number) {
  if (cell.type == Cell::Type::number) {
    number = cell.number.reloaded();
    return number.is_integer() || std::isfinite(number.as_double()) ? Reading::value
                                                                    : Reading::invalid;
  }
  if (cell.type == Cell::Type::text) {
    Number parsed;  // apart from `number`, so that that can stay in registers
    const Reading reading = parse_decimal(cell.bytes, parsed) == Parsed::number
                                ? Reading::value
                                : read_untidy_number(cell.bytes, parsed);
    number = parsed.reloaded();
    return reading;
  }
  return cell.type == Cell::Type::null ? Reading::missing : Reading::invalid;
}

[[gnu::always_inline]] inline Reading read_label(const Cell& cell, Label& label) {
  if (cell.type == Cell::Type::number) {
    label = Label::number(cell.number.reloaded());
    return Reading::value;
  }
  const bool is_text = cell.type == Cell::Type::text;
  if (cell.type == Cell::Type::null || (is_text && is_blank(cell.bytes))) return Reading::missing;
  label = Label::bytes(is_text ? Label::Type::text : Label::Type::blob, cell.bytes);
  return Reading::value;
}

// Text as a message shows it: in SQL's quotes, and cut if long.
String quote(std::string_view text);

// A label as plain text. A BLOB is its SQL literal.
String spelling_of(const Label& label);

// Any value as a message shows it.
String describe(const Cell& cell);
inline String describe(const Label& label) { return describe(Cell::of(label)); }

// "'8.90%', not a number; read it with ...", for a cell that read_number() found invalid.
String describe_bad_number(const Cell& cell);

}  // namespace covary
