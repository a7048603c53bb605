#include "table_functions/arguments.hpp"

#include "base/utf8.hpp"
#include "columns/names.hpp"

namespace covary {

// Sources give their names as valid UTF-8 too.
String BoundArgument::text() const {
  if (cell.type == Cell::Type::text) return valid_utf8(cell.bytes);
  throw InputError(name, " is ", describe(cell), ", not a name in quotes");
}

double BoundArgument::number(double low, double high, std::string_view what) const {
  Number value;
  // An infinite limit is a way to say "no limit".
  const bool is_number =
      read_number(cell, value) == Reading::value || cell.type == Cell::Type::number;
  if (is_number && value.as_double() >= low && value.as_double() <= high) return value.as_double();
  throw InputError(name, " is ", describe(cell), ", not ", what);
}

std::size_t BoundArgument::whole(int low, int high) const {
  const String what = concat("a whole number from ", low, " to ", high);
  const double value = number(low, high, what);
  if (!Number::real(value).whole()) throw InputError(name, " is ", value, ", not ", what);
  return static_cast<std::size_t>(value);
}

std::size_t BoundArgument::choice(std::initializer_list<std::string_view> words) const {
  String list;
  for (std::size_t place = 0; const std::string_view word : words) {
    if (cell.type == Cell::Type::text && equal_ignoring_case(cell.bytes, word)) return place;
    ++place;
    list += concat(place == 1 ? "" : place < words.size() ? ", " : " or ", quote(word));
  }
  throw InputError(name, " is ", describe(cell), ", not ", list);
}

std::size_t BoundArgument::column() const {
  if (cell.type != Cell::Type::text)
    throw InputError(name, " has ", describe(cell), ", not the name of a column");
  return find_name(text(), source->column_names(), "column", import_hint(source->column_names()));
}

ColumnList BoundArgument::columns() const {
  ColumnList places;
  for (const OwnedCell& each : list()) {
    call.context().cancellation.advance(source->column_names().size());
    const std::size_t place = with(each.view()).column();
    if (!contains(places, place)) places.push_back(place);
  }
  return places;
}

GroupBy BoundArgument::group_by(std::string_view hint) const {
  const bool is_array = cell.type == Cell::Type::text && trim(cell.bytes).starts_with('[') &&
                        !place_of_name(text(), source->column_names());
  if (!is_array)
    return {{hint.empty() ? column() : find_name(text(), source->column_names(), "column", hint)}};
  GroupBy result{columns(), true};
  if (result.columns.empty())
    throw InputError(name, " is an empty array; name at least one column, or omit it");
  return result;
}

Vector<OwnedCell> BoundArgument::list() const {
  if (auto values = call.parse_array(cell)) return std::move(*values);
  throw InputError(name, " is ", describe(cell),
                   R"(, not a JSON array such as '["a", "b"]' or '[1, 2]')");
}

ValuesByColumn BoundArgument::values_by_column() const {
  const auto members = call.parse_object(cell, name);
  if (!members) return {ValueSet(list()), {}};
  Vector<ValueSet> sets(source->column_names().size());
  for (const auto& [key, values] : *members)
    sets[with({Cell::Type::text, {}, key}).column()].add(values);
  return {{}, std::move(sets)};
}

}  // namespace covary
