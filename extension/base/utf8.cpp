#include "base/utf8.hpp"

#include <boost/locale/utf.hpp>
#include <iterator>

namespace covary {

namespace utf = boost::locale::utf;

std::optional<char32_t> take_character(std::string_view& text) {
  const char* next = text.data();
  const utf::code_point code = utf::utf_traits<char>::decode(next, next + text.size());
  const bool is_valid = code != utf::illegal && code != utf::incomplete;
  text.remove_prefix(is_valid ? static_cast<std::size_t>(next - text.data()) : 1);
  return is_valid ? std::optional<char32_t>(code) : std::nullopt;
}

bool is_ascii(std::string_view text) {
  unsigned char bits = 0;  // with no early exit, the loop is vectorised
  for (const char c : text) bits |= static_cast<unsigned char>(c);
  return bits < 0x80;
}

String valid_utf8(std::string_view text) {
  String out;
  out.reserve(text.size());
  while (!text.empty()) {
    const auto latin_1 = static_cast<unsigned char>(text.front());
    utf::utf_traits<char>::encode(take_character(text).value_or(latin_1), std::back_inserter(out));
  }
  return out;
}

String portable_text(std::string_view text) {
  String out;
  for (const char c : valid_utf8(text)) {
    if (c == '\0') utf::utf_traits<char>::encode(portable_nul, std::back_inserter(out));
    if (c != '\0') out += c;
  }
  return out;
}

}  // namespace covary
