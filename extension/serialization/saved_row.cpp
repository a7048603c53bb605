#include "serialization/saved_row.hpp"

#include "columns/names.hpp"
#include "values/date.hpp"

namespace covary {

Cell SavedRow::operator[](CardField column) const {
  const std::optional<std::size_t> place = table_.places_[column.index];
  const Cell cell = place ? table_.batches_[batch_].cell(*place, place_) : Cell();
  return cell.type == Cell::Type::text && cell.bytes.empty() ? Cell() : cell;
}

String SavedRow::text(CardField column) const {
  const Cell cell = (*this)[column];
  return cell.type == Cell::Type::number ? describe(cell) : String(cell.bytes);
}

std::optional<double> SavedRow::number(CardField column) const {
  Number value;
  const Reading reading = read_number((*this)[column], value);
  if (reading == Reading::invalid)
    refuse("its ", column.name, " is ", describe((*this)[column]), ", not a number");
  return reading == Reading::value ? std::optional(value.as_double()) : std::nullopt;
}

double SavedRow::required(CardField column) const {
  const auto value = number(column);
  if (!value) refuse("its ", column.name, " is missing");
  return *value;
}

std::optional<double> SavedRow::bound(CardField column) const {
  const Cell cell = (*this)[column];
  if (cell.type == Cell::Type::number) return cell.number.as_double();
  if (const auto day = Date::of(cell.bytes).settled()) return day;
  if (const auto endless = read_infinity(cell.bytes)) return endless;
  return number(column);
}

String SavedRow::name() const {
  return name_of_row(number_, table_.name_,
                     text(has("term") ? CardField("term") : CardField("name")), text("bin"));
}

SavedTable::SavedTable(Source& source, std::string_view argument, std::string_view required,
                       std::string_view maker, Cancellation& cancellation) {
  name_ = source.name();

  for_each_word(required, [&](std::string_view column) {
    if (place_of_name(column, source.column_names())) return;
    throw InputError(argument, " is ", quote(name_), ", which has no column ", column,
                     "; it must be a table saved from ", maker);
  });
  constexpr std::size_t most_rows = 100'000;
  ColumnList all;
  for (std::size_t i = 0; i < places_.size(); ++i) {
    const auto place = place_of_name(CardField::all[i], source.column_names());
    if (place) places_[i] = all.size();
    if (place) all.push_back(*place);
  }
  const auto keep = [&](const RecordBatch& batch) {
    for (std::size_t row = 0; row < batch.rows(); ++row)
      rows_.emplace_back(*this, rows_.size() + 1, batches_.size(), row);
    batches_.push_back(batch);
    if (rows_.size() > most_rows)
      throw InputError(argument, " has more rows than the limit of ", most_rows);
    return true;
  };
  scan_batches(source, all, std::cref(keep), cancellation);
}

}  // namespace covary
