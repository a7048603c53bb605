// Reads JSON of plain values with SQLite's own parser.
#pragma once

#include "sqlite/statement.hpp"
#include "values/json_reader.hpp"

namespace covary {

class JsonParser {
 public:
  // Paths are our own, and go into the SQL, since a host may allow only one variable.
  explicit JsonParser(sqlite3* db, std::string_view path = "$") : db_(db), path_(path) {}

  struct Value {
    String type;  // as json_type() names it; empty if there is none, or the cell is not JSON
    // Of an object. Anything else has one, with no key.
    Vector<JsonReader::Member> members;
    std::optional<String> too_deep;  // the key of a member that is no value or array of values
  };
  Value parse(const Cell& json);

 private:
  Statement& start(std::optional<Statement>& statement, std::string_view before,
                   std::string_view after, const Cell& json);

  sqlite3* db_;
  std::string_view path_;
  // A card holds dozens of texts, and preparing costs more than parsing.
  std::optional<Statement> nodes_;
  std::optional<Statement> minified_;
};

}  // namespace covary
