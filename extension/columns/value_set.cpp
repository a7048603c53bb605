#include "columns/value_set.hpp"

#include "base/utf8.hpp"

namespace covary {
namespace {

// The label may lie in `room`.
bool read_trimmed_label(Cell cell, String& room, Label& label) {
  if (cell.type == Cell::Type::text) cell.bytes = trim(cell.bytes);
  if (cell.type == Cell::Type::text && !is_portable(cell.bytes))
    cell.bytes = room = portable_text(cell.bytes);
  return read_label(cell, label) == Reading::value;
}

}  // namespace

void ValueSet::add(std::span<const OwnedCell> values) {
  for (const OwnedCell& value : values) {
    Number number;
    String room;
    Label label;
    if (read_number(value.view(), number) == Reading::value) {
      numbers_.push_back(number);
    } else if (read_trimmed_label(value.view(), room, label)) {
      others_.emplace_back(label);
    }
  }
  std::ranges::sort(numbers_, std::less());
  std::ranges::sort(others_, std::less());
}

Vector<double> ValueSet::get_days(Format format, int first_year) const {
  Vector<double> days;
  for (std::size_t i = 0; is_date(format) && i < others_.size(); ++i) {
    const auto day = ParseCandidates(Cell::of(others_[i]), date_formats, first_year)[format];
    if (day) days.push_back(day->as_double());
  }
  return days;
}

bool ValueSet::contains(const Cell& cell) const {
  Number number;
  if (has_numbers() && read_number(cell, number) == Reading::value) return contains(number);
  String room;
  Label label;
  return !others_.empty() && read_trimmed_label(cell, room, label) &&
         std::ranges::binary_search(others_, label, std::less());
}

}  // namespace covary
