#include "sqlite/values.hpp"

#include "sqlite/host.hpp"

namespace covary {
namespace {

void set_bytes_as_text(sqlite3_context* context, std::string_view text) {
  sqlite3_result_text64(context, text.empty() ? "" : text.data(), text.size(), SQLITE_TRANSIENT,
                        SQLITE_UTF8);
}

}  // namespace

void set_text_result(sqlite3_context* context, std::string_view text) {
  if (is_ascii(text)) return set_bytes_as_text(context, text);
  set_bytes_as_text(context, valid_utf8(text));
}

void set_result(sqlite3_context* context, const Cell& cell) {
  if (cell.type == Cell::Type::null) return sqlite3_result_null(context);
  if (cell.type == Cell::Type::number) return set_result(context, cell.number);
  if (cell.type == Cell::Type::text) return set_bytes_as_text(context, cell.bytes);
  // A null pointer would give NULL, not an empty BLOB.
  sqlite3_result_blob64(context, cell.bytes.empty() ? "" : cell.bytes.data(), cell.bytes.size(),
                        SQLITE_TRANSIENT);
}

void set_result(sqlite3_context* context, const Figure& figure) {
  // The commonest results need no context for their conversion.
  if (const auto* count = std::get_if<Count>(&figure.value))
    return sqlite3_result_int64(context, *count);
  if (const auto* real = std::get_if<double>(&figure.value); real != nullptr && !std::isnan(*real))
    return set_result(context, Cell{Cell::Type::number, Number::real(*real), {}});
  with_cell(figure, cancellation_of(context), [&](const Cell& cell) { set_result(context, cell); });
  if (std::holds_alternative<FigureList>(figure.value) ||
      std::holds_alternative<Fields>(figure.value) ||
      std::holds_alternative<JsonText>(figure.value))
    sqlite3_result_subtype(context, 'J');
}

}  // namespace covary
