// A small table that a user saved from a result, read by the names of its columns. It may have been
// through a CSV file, so numbers may be text and NULL may be blank.
#pragma once

#include "execution/source.hpp"
#include "models/scorecard/card.hpp"
#include "values/json_reader.hpp"

namespace covary {

// The name of a column that a card or a regression may have. It is looked up when this is compiled,
// since scoring one applicant is mostly reading the card.
struct CardField {
  static constexpr auto all = std::to_array<std::string_view>(
      {"name",       "members",   "bin",        "label",    "low",      "high",
       "is_missing", "n",         "event_rate", "woe",      "iv",       "coefficient",
       "p_value",    "points",    "note",       "reading",  "log_odds", "events",
       "non_events", "std_error", "term",       "estimate", "model"});

  consteval CardField(const char* text) : name(text) {
    while (all.at(index) != name) ++index;
  }

  std::string_view name;
  std::size_t index = 0;
};

class SavedTable;

class SavedRow {
 public:
  SavedRow(const SavedTable& table, std::size_t number, std::size_t batch, std::size_t place)
      : table_(table), number_(number), batch_(batch), place_(place) {}

  std::size_t number() const { return number_; }

  // NULL if it is blank, or the table has no such column.
  Cell operator[](CardField column) const;
  bool has(CardField column) const { return (*this)[column].type != Cell::Type::null; }
  String text(CardField column) const;
  std::optional<double> number(CardField column) const;
  double required(CardField column) const;
  // A number, an infinity, or a date.
  std::optional<double> bound(CardField column) const;

  String name() const;
  template <class... Parts>
  [[noreturn]] void refuse(const Parts&... cause) const {
    throw InputError(name(), ": ", cause...);
  }

 private:
  const SavedTable& table_;
  std::size_t number_;
  std::size_t batch_;
  std::size_t place_;
};

class SavedTable : public HostAllocated {
 public:
  // It must have the `required` columns, which `maker` returns. `argument` names it in errors.
  SavedTable(Source& source, std::string_view argument, std::string_view required,
             std::string_view maker, Cancellation& cancellation);
  SavedTable(const SavedTable&) = delete;
  SavedTable& operator=(const SavedTable&) = delete;

  bool has_column(CardField field) const { return places_[field.index].has_value(); }
  const String& source_name() const { return name_; }
  const Vector<SavedRow>& rows() const { return rows_; }

 private:
  friend class SavedRow;

  String name_;
  std::array<std::optional<std::size_t>, CardField::all.size()> places_;  // in the batches
  Vector<RecordBatch> batches_;
  Vector<SavedRow> rows_;
};

}  // namespace covary
