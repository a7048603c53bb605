// The result columns of a function that returns a scorecard.
#pragma once

#include "models/scorecard/fitting.hpp"
#include "table_functions/class_columns.hpp"

namespace covary {

struct StoredCardRow : CardRow {
  Figure reading;
};

inline constexpr auto card_columns =
    joined(class_columns<StoredCardRow>,
           std::to_array<ResultColumn<StoredCardRow>>({
               {"coefficient", "REAL",
                [](const StoredCardRow& row) {
                  return part_of(row.coefficient, &FittedCard::Coefficient::value);
                }},
               {"std_error", "REAL",
                [](const StoredCardRow& row) {
                  return part_of(row.coefficient, &FittedCard::Coefficient::std_error);
                }},
               {"p_value", "REAL",
                [](const StoredCardRow& row) {
                  return part_of(row.coefficient, &FittedCard::Coefficient::p_value);
                }},
               {"points", "INTEGER", [](const StoredCardRow& row) { return row.points; }},
               {"note", "TEXT", [](const StoredCardRow& row) { return row.notes; }},
               {"reading", "TEXT", [](const StoredCardRow& row) { return row.reading; }},
               {"log_odds", "REAL", [](const StoredCardRow& row) { return row.log_odds; }},
           }));

}  // namespace covary
