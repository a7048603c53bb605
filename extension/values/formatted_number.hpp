// Numbers as spreadsheets and reports write them: 8.90%, $1,200.50, 1.200,50 €, (1,200).
#pragma once

#include <optional>
#include <string_view>

#include "numeric/number.hpp"

namespace covary {

// Text with its sign, brackets and unit taken off. What is left depends on the decimal mark.
struct FormattedNumber {
  static std::optional<FormattedNumber> of(std::string_view text);

  // `mark` is '.' or ','. A percentage keeps its size: 8.90% is 8.9.
  std::optional<Number> value(char mark) const;
  bool has_separators(char mark) const;

  std::string_view digits;
  std::string_view unit;  // a percent or currency sign, or nothing
  bool is_negative = false;
  bool has_brackets = false;
};

}  // namespace covary
