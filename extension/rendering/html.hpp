// Pieces of HTML that are also well-formed XML. Arguments are markup, unless they say otherwise.
#pragma once

#include "base/text.hpp"
#include "rendering/xml_text.hpp"

namespace covary::html {

// `opening` is the element's name, and then any attributes.
template <class... Parts>
String element(std::string_view opening, const Parts&... content) {
  return concat("<", opening, ">", content..., "</", opening.substr(0, opening.find(' ')), ">");
}

// An element that ends its line.
template <class... Parts>
String block(std::string_view opening, const Parts&... content) {
  return element(opening, content...) + "\n";
}

// The user's text, isolated so that its direction cannot reorder what stands around it. Quotes
// are not escaped, so it has no place in an attribute.
inline String text(std::string_view any_bytes) {
  constexpr int most_columns = 600;
  return element("bdi", XmlText(any_bytes, most_columns).escaped);
}

constexpr int max_name_width = 120;
inline String name(std::string_view any_bytes) {
  return element("bdi class='name'", XmlText(any_bytes, max_name_width).escaped);
}

template <class... Cells>
String row(std::string_view heading, const Cells&... cells) {
  return block("tr", element("th scope='row'", heading), element("td", cells)...);
}

template <class... Cells>
String head(const Cells&... cells) {
  return block("thead", element("tr", element("th scope='col'", cells)...));
}

}  // namespace covary::html
