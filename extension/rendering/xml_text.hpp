// Users' text as XML character data.
#pragma once

#include <string_view>

#include "base/memory.hpp"

namespace covary {

struct XmlText {
  // Cuts the text after `most_columns`. What XML cannot hold becomes U+FFFD.
  XmlText(std::string_view text, int most_columns);

  String escaped;
  int columns = 0;  // its width in a monospace font
};

}  // namespace covary
