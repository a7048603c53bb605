// Small helpers for building and comparing text, free of the host's locale.
#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <variant>

#include "base/memory.hpp"

namespace covary {

// Doubles get the shortest digits that read back as the same double.
template <class T>
  requires std::is_arithmetic_v<T>
void append(String& out, T number) {
  std::array<char, 32> digits;
  const char* end = std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr;
  out.append(digits.data(), static_cast<std::size_t>(end - digits.data()));
}

// Text, or a number that is still to be written.
struct Piece {
  explicit Piece(std::string_view part) : text(part) {}
  explicit Piece(double number) : value(number) {}
  template <std::integral Integer>
  explicit Piece(Integer number) : value(static_cast<std::int64_t>(number)) {}

  std::string_view text;
  std::variant<std::monostate, std::int64_t, double> value;
};

String join_pieces(std::initializer_list<Piece> pieces);

inline String quote_identifier(std::string_view name) {
  String quoted = "\"";
  for (const char c : name) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

inline void append_hex(String& out, char byte) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  out += {digits[static_cast<unsigned char>(byte) / 16U],
          digits[static_cast<unsigned char>(byte) % 16U]};
}

// The work is not done inline: there are many messages, and that would slow the build.
template <class... Parts>
String concat(const Parts&... parts) {
  return join_pieces({Piece(parts)...});
}

constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c | 0x20) : c; }

constexpr std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

[[gnu::always_inline]] constexpr bool is_blank(std::string_view text) {
  return text.empty() || (is_space(text.front()) && trim(text).empty());
}

inline bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, [](char x, char y) { return to_lower(x) == to_lower(y); });
}

template <class Visitor>
void for_each_word(std::string_view words, Visitor visit) {
  while (!words.empty()) {
    const std::size_t size = std::min(words.find(' '), words.size());
    visit(words.substr(0, size));
    words.remove_prefix(std::min(size + 1, words.size()));
  }
}

}  // namespace covary
