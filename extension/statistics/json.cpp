#include "statistics/json.hpp"

#include <cmath>

#include "values/cell.hpp"

namespace covary {
namespace {

constexpr std::size_t longest_number = 32;

template <class Value>
String json_of(const Value& value, std::size_t usual_size, Cancellation& cancellation) {
  JsonWriter writer(cancellation, usual_size);
  writer.write(value);
  return std::move(writer).finish().text;
}

}  // namespace

void JsonWriter::grow(std::size_t size) {
  out_.resize_and_overwrite(used_ + used_ / 2 + size, [](char*, std::size_t room) { return room; });
}

void JsonWriter::write(Count value) {
  char* const start = extend(longest_number);
  used_ = static_cast<std::size_t>(std::to_chars(start, start + longest_number, value).ptr -
                                   out_.data());
  put(",");
}

void JsonWriter::write(double value) {
  if (std::isnan(value)) return write(std::monostate());
  if (std::isinf(value)) return put(value < 0 ? "-9e999," : "9e999,");
  char* const start = extend(longest_number);
  char* const end = std::to_chars(start, start + longest_number, value).ptr;
  used_ = static_cast<std::size_t>(end - out_.data());
  // Without a point, ->> would give an INTEGER, and dividing by it would truncate.
  if (value == std::trunc(value) && std::find(start, end, 'e') == end) put(".0");
  put(",");
}

void JsonWriter::write(std::string_view text) {
  put("\"");
  for (const char c : text) {
    if (static_cast<unsigned char>(c) < ' ') {
      String escape = "\\u00";
      append_hex(escape, c);
      put(escape);
      continue;
    }
    if (c == '"' || c == '\\') put("\\");
    *extend(1) = c;
  }
  put("\",");
}

// JSON has no BLOBs, so one is written as the text of its SQL literal.
void JsonWriter::write(const OwnedLabel& label) {
  if (label.is_missing()) return write(std::monostate());
  if (label.type() == Label::Type::integer) return write(label.as_number().as_integer());
  if (label.type() == Label::Type::real) return write(label.as_number().as_double());
  if (label.type() == Label::Type::text) return write(label.as_bytes());
  write(std::string_view(spelling_of(label)));
}

void JsonWriter::write(const JsonText& json) {
  put(json.text);
  put(",");
}

void JsonWriter::write(const FigureList& list) {
  within("[]", [&] {
    for (const Figure& figure : list) {
      cancellation_.advance(32);
      write(figure);
    }
  });
}

void JsonWriter::write(const Fields& fields) {
  within("{}", [&] {
    for (const Field& field : fields) member(field.key, field.figure);
  });
}

void JsonWriter::write(const Figure& figure) {
  std::visit([this](const auto& value) { write(value); }, figure.value);
}

String to_json(const Fields& fields, Cancellation cancellation) {
  constexpr std::size_t usual_size = 960;
  return json_of(fields, usual_size, cancellation);
}

String to_json(const FigureList& list, Cancellation cancellation) {
  return json_of(list, 0, cancellation);
}

}  // namespace covary
