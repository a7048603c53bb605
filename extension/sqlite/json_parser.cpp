#include "sqlite/json_parser.hpp"

#include "base/utf8.hpp"

namespace covary {

namespace {

// Takes the next number, and all before it, off the text of some JSON.
std::string_view take_number(std::string_view& rest) {
  std::size_t start = 0;
  for (bool is_quoted = false;
       start < rest.size() && (is_quoted || !(is_digit(rest[start]) || rest[start] == '-'));
       ++start) {
    if (rest[start] == '"') is_quoted = !is_quoted;
    if (rest[start] == '\\') ++start;
  }
  rest.remove_prefix(std::min(start, rest.size()));
  const std::string_view number = rest.substr(0, rest.find_first_of(",]}"));
  rest.remove_prefix(number.size());
  return number;
}

}  // namespace

Statement& JsonParser::start(std::optional<Statement>& statement, std::string_view before,
                             std::string_view after, const Cell& json) {
  if (!statement) statement.emplace(db_, concat(before, "? -> '", path_, "'", after));
  sqlite3_reset(statement->handle());
  statement->bind(1, json.bytes);
  return *statement;
}

JsonParser::Value JsonParser::parse(const Cell& json) {
  if (json.type != Cell::Type::text) return {};
  Statement& nodes = start(nodes_, "SELECT type, atom, key, id, parent FROM json_tree(", ")", json);
  try {
    if (!nodes.step()) return {};
  } catch (const SqliteError& error) {
    // Malformed. Asking json_valid() first would not do: it also says no when memory runs out.
    if (error.code() == SQLITE_ERROR) return {};
    throw;
  }
  Value result{String(nodes.column(0).bytes), {}, {}};
  const bool is_object = result.type == "object";
  const Cell root = nodes.column(3);
  if (!is_object) result.members.emplace_back();
  std::optional<std::string_view> rest;
  std::size_t numbers_passed = 0;
  while (nodes.step()) {
    const bool is_member = is_object && nodes.column(4) == root;
    if (is_member) result.members.push_back({valid_utf8(nodes.column(2).bytes), {}});
    const std::string_view type = nodes.column(0).bytes;
    if (type == "object" || (type == "array" && !is_member))
      result.too_deep = result.members.back().key;
    if (type == "object" || type == "array") continue;
    Cell value = nodes.column(1);
    numbers_passed += type == "integer" || type == "real" ? 1U : 0U;
    // SQLite's own reading of a decimal can be off in the last bit, so it is read again.
    if (type == "real") {
      if (!rest) {
        Statement& text = start(minified_, "SELECT ", "", json);
        if (text.step()) rest = text.column(0).bytes;
      }
      std::string_view written;
      for (; rest && numbers_passed > 0; --numbers_passed) written = take_number(*rest);
      parse_decimal(written, value.number);
    }
    result.members.back().values.emplace_back(value);
  }
  if (minified_) sqlite3_reset(minified_->handle());
  return result;
}

}  // namespace covary
