// Reads JSON whose values are plain. The host layer implements it, with the host's own parser.
#pragma once

#include <optional>

#include "values/cell.hpp"

namespace covary {

class JsonReader {
 public:
  struct Member {
    String key;
    Vector<OwnedCell> values;
  };

  virtual ~JsonReader() = default;
  // None if it is anything else.
  virtual std::optional<Vector<OwnedCell>> parse_array(const Cell& json) = 0;
  // Each member is a value or an array of values. `what` is for the error about any other;
  // without it, the values of a nested object are listed as an array's.
  virtual std::optional<Vector<Member>> parse_object(const Cell& json, std::string_view what) = 0;
  // The first object, with the members of the second added or replaced. Both are valid.
  virtual String merge_objects(std::string_view object, std::string_view changes) = 0;
  // An element of the array `key` in a valid object, as text. Empty if there is none. `key` is an
  // identifier, never a user's text.
  virtual String extract_element(std::string_view object, std::string_view key,
                                 std::size_t index) = 0;
};

}  // namespace covary
