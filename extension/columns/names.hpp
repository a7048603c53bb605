// Finds what the user named, ignoring ASCII case.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "base/memory.hpp"

namespace covary {

// "; the nearest are 'a', 'b', 'c'", or nothing if there are no names.
String list_nearest(std::string_view wanted, std::span<const String> names);

// "a, b, c", or the first twenty "and 7 more".
String list_some(std::span<const String> items);

std::optional<std::size_t> place_of_name(std::string_view wanted, std::span<const String> names);

// The same. Otherwise an error that says there is no such `what`.
std::size_t find_name(std::string_view wanted, std::span<const String> names, std::string_view what,
                      std::string_view hint = {});

// The shell names a blank header cell "?", or "?_2" and so on.
inline bool is_unnamed(std::string_view name) {
  return name.empty() || name.front() == '?' || name.front() == '_';
}

inline constexpr std::string_view import_advice =
    "check the separator, and for a title above the header";

// A sentence to end an error with, if these columns look like a badly imported file's.
String import_hint(std::span<const String> columns);

}  // namespace covary
