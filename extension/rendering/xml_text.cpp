#include "rendering/xml_text.hpp"

#include "base/utf8.hpp"

namespace covary {

XmlText::XmlText(std::string_view text, int most_columns) {
  constexpr char32_t first_wide = 0x2e80;  // East Asian scripts, and emoji
  while (!text.empty()) {
    if (columns >= most_columns) {
      escaped += "…";
      ++columns;
      return;
    }
    const std::string_view before = text;
    const char32_t code = take_character(text).value_or(0);
    if (code < ' ' || code == 0xfffe || code == 0xffff) {
      escaped += code == '\t' || code == '\n' || code == '\r' ? " " : "\ufffd";
    } else if (code == '<' || code == '>' || code == '&') {
      escaped += code == '<' ? "&lt;" : (code == '>' ? "&gt;" : "&amp;");
    } else {
      escaped += before.substr(0, before.size() - text.size());
    }
    columns += code >= first_wide ? 2 : 1;
  }
}

}  // namespace covary
