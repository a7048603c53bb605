// The arguments that shape classes, and the result columns of a bin or a class.
#pragma once

#include "models/scorecard/candidates.hpp"
#include "table_functions/arguments.hpp"

namespace covary {

namespace arg {

inline constexpr SharedParameter min_share{"min_share", [](ClassOptions& to, In given) {
                                             to.min_share =
                                                 given.number(0, 0.5, "a number from 0 to 0.5");
                                           }};
inline constexpr SharedParameter special{
    "special", [](ClassOptions& to, In given) { to.special = given.values_by_column(); }};
// One for all columns, or an object by column.
inline constexpr SharedParameter trend{
    "trend", [](ClassOptions& to, In given) {
      const auto read = [&](const Cell& word) {
        return static_cast<Trend>(
            given.with(word).choice({"auto", "ascending", "descending", "none", "monotone"}));
      };
      const auto members = given.call.parse_object(given.cell, given.name);
      if (members) to.trends.resize(given.source->column_names().size());
      if (!members) to.trend = read(given.cell);
      for (const auto& [name, values] : members.value_or(Vector<TableFunctionContext::Member>())) {
        to.trends[given.with({Cell::Type::text, {}, name}).column()] =
            read(values.size() == 1 ? values[0].view() : Cell());
      }
    }};

}  // namespace arg

// woe_table's result columns, for any Row with an optional BinRow `bin`.
template <class Row>
constexpr auto bin_columns = std::to_array<ResultColumn<Row>>({
    {"bin", "INTEGER", [](const Row& row) { return part_of(row.bin, &BinRow::number); }},
    {"label", "", [](const Row& row) { return part_of(row.bin, &BinRow::label); }},
    {"low", "REAL", [](const Row& row) { return part_of(row.bin, &BinRow::low); }},
    {"high", "REAL", [](const Row& row) { return part_of(row.bin, &BinRow::high); }},
    {"is_missing", "INTEGER", [](const Row& row) { return part_of(row.bin, &BinRow::is_missing); }},
    {"n", "INTEGER", [](const Row& row) { return part_of(row.bin, &BinRow::n); }},
    {"events", "INTEGER", [](const Row& row) { return part_of(row.bin, &BinRow::events); }},
    {"non_events", "INTEGER", [](const Row& row) { return part_of(row.bin, &BinRow::non_events); }},
    {"event_rate", "REAL", [](const Row& row) { return part_of(row.bin, &BinRow::event_rate); }},
    {"woe", "REAL", [](const Row& row) { return part_of(row.bin, &BinRow::woe); }},
    {"iv", "REAL", [](const Row& row) { return part_of(row.bin, &BinRow::iv); }},
});

// The same after `name` and `members`, for any Row that also has a `name`.
template <class Row>
constexpr auto class_columns = joined(
    std::to_array<ResultColumn<Row>>({
        {"name", "TEXT", [](const Row& row) { return row.name; }},
        {"members", "TEXT", [](const Row& row) { return part_of(row.bin, &BinRow::members); }},
    }),
    bin_columns<Row>);

}  // namespace covary
