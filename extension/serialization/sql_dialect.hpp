// How each database spells text and numbers. A user's text stays text in all of them.
#pragma once

#include "values/label.hpp"

namespace covary {

enum class SqlDialect { sqlite, postgresql, duckdb };

String write_text_literal(std::string_view text, SqlDialect dialect);
String write_number_literal(Number value, SqlDialect dialect);

// Joins the text of each element with commas.
template <class Range, class Write>
String write_list(const Range& elements, Write write) {
  String list;
  for (const auto& element : elements) list.append(list.empty() ? "" : ", ").append(write(element));
  return list;
}

}  // namespace covary
