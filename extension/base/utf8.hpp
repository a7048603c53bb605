// SQLite stores any bytes as text, but most of its hosts refuse text that is not UTF-8.
#pragma once

#include <optional>
#include <string_view>

#include "base/memory.hpp"

namespace covary {

// Removes the first character, of text that is not empty. If that is not UTF-8, it removes one byte
// and returns nothing.
std::optional<char32_t> take_character(std::string_view& text);

bool is_ascii(std::string_view text);

// Reads each byte that is not part of a UTF-8 character as Latin-1, which keeps names apart.
String valid_utf8(std::string_view text);

// The same with U+2400 for NUL, at which SQLite's JSON ends a text. A card spells its labels so.
String portable_text(std::string_view text);
inline bool is_portable(std::string_view text) {
  return is_ascii(text) && text.find('\0') == std::string_view::npos;
}
inline constexpr char32_t portable_nul = 0x2400;

}  // namespace covary
