#include "columns/names.hpp"

#include <algorithm>

#include "base/indexes.hpp"
#include "values/cell.hpp"

namespace covary {
namespace {

// Levenshtein's distance, on as much of the names as anyone would type.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  constexpr std::size_t longest = 100;
  a = a.substr(0, longest);
  b = b.substr(0, longest);
  std::array<std::size_t, longest + 1> distances;
  fill_with_indexes(distances);
  for (const char letter : a) {
    std::size_t diagonal = distances[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (to_lower(letter) == to_lower(b[j - 1]) ? 0 : 1);
      diagonal = distances[j];
      distances[j] = std::min({replaced, distances[j] + 1, distances[j - 1] + 1});
    }
  }
  return distances[b.size()];
}

}  // namespace

String list_nearest(std::string_view wanted, std::span<const String> names) {
  constexpr std::size_t shown = 3;
  Vector<std::pair<std::size_t, std::size_t>> by_distance;
  for (std::size_t i = 0; i < names.size(); ++i) {
    by_distance.emplace_back(edit_distance(wanted, names[i]), i);
  }
  std::ranges::sort(by_distance);
  String list;
  for (std::size_t i = 0; i < std::min(shown, names.size()); ++i) {
    list += concat(i > 0 ? ", " : (names.size() > 1 ? "; the nearest are " : "; the only one is "),
                   quote(names[by_distance[i].second]));
  }
  return list;
}

String list_some(std::span<const String> items) {
  constexpr std::size_t most_listed = 20;
  String list;
  for (std::size_t i = 0; i < std::min(items.size(), most_listed); ++i)
    list += concat(i == 0 ? "" : ", ", items[i]);
  return items.size() > most_listed ? concat(list, " and ", items.size() - most_listed, " more")
                                    : list;
}

std::optional<std::size_t> place_of_name(std::string_view wanted, std::span<const String> names) {
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (equal_ignoring_case(wanted, names[i])) return i;
  }
  // A header typed as "a, b" is imported with its spaces.
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (equal_ignoring_case(trim(wanted), trim(names[i]))) return i;
  }
  return std::nullopt;
}

std::size_t find_name(std::string_view wanted, std::span<const String> names, std::string_view what,
                      std::string_view hint) {
  if (const auto place = place_of_name(wanted, names)) return *place;
  throw InputError("there is no ", what, " ", quote(wanted), list_nearest(wanted, names), hint);
}

String import_hint(std::span<const String> columns) {
  if (columns.size() > 2 && !is_unnamed(columns.back())) return {};
  return concat(". If the table was imported, ", import_advice);
}

}  // namespace covary
