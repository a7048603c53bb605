// A scorecard, or a binning, that a user has saved.
#pragma once

#include <numbers>

#include "models/screening/value_class.hpp"

namespace covary {

// "row 3 of 'card' ('age', bin 2)"
inline String name_of_row(std::size_t row, std::string_view table, std::string_view name,
                          std::string_view bin) {
  return concat("row ", row, " of ", quote(table), " (", quote(name), bin.empty() ? "" : ", bin ",
                bin, ")");
}

// What a card says about one class, besides its values.
struct SavedBin {
  std::size_t row = 0;  // in the card's table, from 1
  std::optional<double> number;
  String label;
  double n = 0;
  std::optional<double> event_rate;
  double woe = 0;
  double iv = 0;
  double log_odds = 0;  // of the event
  std::int32_t points = 0;
  std::int32_t development_points = 0;  // before any edit or recalibration
  double share = 0;                     // of the development population
};

// Further digits are below the accuracy to which a fallback is found.
inline double round_fallback(double log_odds) { return std::round(log_odds * 1e5) / 1e5; }

struct SavedColumn {
  bool has_ranges() const {
    return std::ranges::any_of(classes,
                               [](const ValueClass& each) { return each.range.has_value(); });
  }

  String row_of(std::size_t place) const {
    const auto& number = bins[place].number;
    return name_of_row(bins[place].row, table, name, number ? concat(*number) : "");
  }

  // The fallback follows the classes.
  const SavedBin& get_bin(std::size_t index) const {
    return index < bins.size() ? bins[index] : fallback;
  }
  double compute_mean_points() const;

  String table;
  String name;
  Vector<ValueClass> classes;
  Vector<SavedBin> bins;  // for each class
  SavedBin fallback;      // for a value that no class contains
  ColumnParseOptions reading;
  bool holds_dates = false;
  std::optional<double> coefficient;  // of its weights of evidence, if the card is the textbook's
  std::optional<double> p_value;
  String note;
};

// The scores of the rows that a card was fitted on.
struct Development {
  // Of bands of about equal weight: the highest score in each, and its effective number of rows.
  Vector<double> highs;
  Vector<double> rows;
  double auc = 0;
  std::optional<double> auc_error;
};

// Log odds of the event take points off the score (Siddiqi 2006).
struct Scale {
  double points_for(double log_odds) const { return -pdo / std::numbers::ln2 * log_odds; }
  double base_for(double log_odds) const { return points + points_for(log_odds + std::log(odds)); }

  double points = 600;
  double odds = 50;
  double pdo = 20;
};

struct Card {
  ColumnParseOptions outcome_reading(std::size_t index) const {
    const bool has_labels = target_reading.format == Format::labels;
    return {has_labels ? target_reading.format : std::nullopt,
            target_reading.missing_values,
            {},
            index};
  }
  // Null if there is none. It ignores case.
  auto* find_predictor(this auto& card, std::string_view name) {
    const auto column = std::ranges::find_if(card.predictors, [&](const SavedColumn& each) {
      return equal_ignoring_case(each.name, name);
    });
    return column == card.predictors.end() ? nullptr : &*column;
  }

  String table;
  Vector<SavedColumn> predictors;
  // The rest is not in a binning.
  Vector<std::pair<String, String>> left_out;  // names and reasons
  double log_odds = 0;                         // of the base
  std::size_t base_row = 0;                    // in the card's table, from 1
  std::int32_t base_points = 0;
  std::int32_t development_base_points = 0;
  String note;
  String target;
  ColumnParseOptions target_reading;
  OwnedCell event;
  std::optional<String> weight;
  Scale scale{};
  std::optional<Development> development;  // from version 2
};

// The start of a card's note.
inline Diagnostic describe_points(std::string_view target, const Cell& event) {
  return Diagnostic(DiagnosticCode::meaning_of_points, target, describe(event));
}

inline constexpr double max_points = 1e6;  // so that 2,000 columns add up within 32 bits

// Points past that limit are an error.
std::int32_t round_points(double points);

// By column of the source. It is empty if there is none.
using Binning = Vector<std::optional<SavedColumn>>;
// A column of numbers that is classed by its members alone is to be read as labels. A card's
// missing values hold unless the call gives others.
void apply_binning(std::span<ColumnParseOptions> columns, const Binning& binning);

}  // namespace covary
