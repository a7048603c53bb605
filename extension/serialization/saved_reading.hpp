// A card's `reading` column: JSON that says how a column was read, and in the base row how the card
// was made. docs/formats/scorecards.md has the format.
#pragma once

#include "models/scorecard/fitting.hpp"
#include "serialization/saved_row.hpp"

namespace covary {

inline constexpr Count card_format_version = 3;

Fields write_reading(const Column& column);
// `arguments` are those of the fit, by name.
Fields write_base_reading(const Target& target, std::optional<String> weight,
                          const CardOptions& options, Fields arguments, const NewCard& card);
// The members of the base row's reading that a recalibration changes.
Fields write_recalibrated_members(const Card& card);

// The members of a row's reading. One that is absent, or of the wrong sort, is an error.
class SavedReading {
 public:
  SavedReading(JsonReader& json, const SavedRow& row)
      : SavedReading(json, row, row["reading"], "reading") {}
  // `name` is the column that has `object`, for errors.
  SavedReading(JsonReader& json, const SavedRow& row, const Cell& object, std::string_view name);

  bool has(std::string_view key) const {
    return std::ranges::contains(members_, key, &JsonReader::Member::key);
  }
  std::span<const OwnedCell> list(std::string_view key) const;
  Cell operator[](std::string_view key) const {
    return list(key).empty() ? Cell() : list(key)[0].view();
  }
  Vector<double> numbers(std::string_view key) const;
  double positive(std::string_view key) const;
  ColumnParseOptions column_reading() const;
  bool holds_dates() const;

 private:
  const SavedRow& row_;
  std::string_view name_;
  Vector<JsonReader::Member> members_;
};

}  // namespace covary
