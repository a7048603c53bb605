// Values into and out of SQLite.
#pragma once

#include <new>

#include "base/utf8.hpp"
#include "sqlite/api.hpp"
#include "statistics/json.hpp"
#include "statistics/report.hpp"
#include "values/cell.hpp"

namespace covary {

// Asks only for the type that the value has. Any other request would convert it in place, and
// the same value may be another function's argument too.
[[gnu::always_inline]] inline Cell to_cell(sqlite3_value* value) {
  const int type = sqlite3_value_type(value);
  if (type == SQLITE_FLOAT) {
    return {Cell::Type::number, Number::real(sqlite3_value_double(value)), {}};
  }
  if (type == SQLITE_INTEGER) {
    return {Cell::Type::number, Number::integer(sqlite3_value_int64(value)), {}};
  }
  if (type == SQLITE_NULL) return {};
  const bool is_text = type == SQLITE_TEXT;
  const void* data = is_text ? sqlite3_value_text(value) : sqlite3_value_blob(value);
  const auto size = static_cast<std::size_t>(sqlite3_value_bytes(value));
  if (data == nullptr && (is_text || size > 0)) [[unlikely]] {
    throw std::bad_alloc();
  }
  return {
      is_text ? Cell::Type::text : Cell::Type::blob, {}, {static_cast<const char*>(data), size}};
}

inline void set_result(sqlite3_context* context, Number number) {
  if (number.is_integer()) return sqlite3_result_int64(context, number.as_integer());
  sqlite3_result_double(context, number.as_double());
}

inline void set_result(sqlite3_context* context, const Scalar& scalar) {
  if (const double* real = std::get_if<double>(&scalar)) {
    return sqlite3_result_double(context, *real);
  }
  if (const Count* count = std::get_if<Count>(&scalar)) {
    return sqlite3_result_int64(context, *count);
  }
  sqlite3_result_null(context);
}

// Our own text, which is made valid UTF-8. A Cell or a label keeps its bytes, so that joins work.
void set_text_result(sqlite3_context* context, std::string_view text);

// The subtype makes json_object() and its kin nest the text instead of quoting it.
inline void set_json_result(sqlite3_context* context, std::string_view json) {
  set_text_result(context, json);
  sqlite3_result_subtype(context, 'J');
}

void set_result(sqlite3_context* context, const Cell& cell);
void set_result(sqlite3_context* context, const Figure& figure);

// Calls use(Cell) with the figure as SQL sees it.
template <class User>
void with_cell(const Figure& figure, Cancellation cancellation, User use) {
  const auto& value = figure.value;
  if (const auto* count = std::get_if<Count>(&value))
    return use({Cell::Type::number, Number::integer(*count), {}});
  if (const auto* real = std::get_if<double>(&value))
    return use(std::isnan(*real) ? Cell() : Cell{Cell::Type::number, Number::real(*real), {}});
  if (const auto* label = std::get_if<OwnedLabel>(&value)) return use(Cell::of(*label));
  const auto use_text = [&](std::string_view text) {
    is_ascii(text) ? use({Cell::Type::text, {}, text})
                   : use({Cell::Type::text, {}, valid_utf8(text)});
  };
  if (const auto* text = std::get_if<String>(&value)) return use_text(*text);
  if (const auto* json = std::get_if<JsonText>(&value)) return use_text(json->text);
  if (const auto* list = std::get_if<FigureList>(&value))
    return use_text(to_json(*list, cancellation));
  if (const auto* fields = std::get_if<Fields>(&value))
    return use_text(to_json(*fields, cancellation));
  use({});
}

}  // namespace covary
