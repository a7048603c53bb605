#include "serialization/saved_reading.hpp"

#include "columns/column_checks.hpp"

namespace covary {
namespace {

// By Format. Numbers and dates that proved no mark or order are "number" and "date".
constexpr auto format_names =
    std::to_array<std::string_view>({"decimal point", "decimal comma", "day first", "month first",
                                     "year first", "true/false", "yes/no", "labels"});

}  // namespace

Fields write_reading(const Column& column) {
  const ColumnParseOptions reading = get_matching_options(column);
  const ValueSet& missing_values = reading.missing_values;
  const auto format = reading.format;
  FigureList values;
  for (const Number number : missing_values.numbers()) values.push_back(to_figure(number));
  for (const OwnedLabel& label : missing_values.others()) values.push_back({label});
  Fields fields{{"format", to_figure(format ? format_names.at(static_cast<std::size_t>(*format))
                                     : is_date(column.format()) ? "date"
                                                                : "number")},
                {"unit", reading.unit.empty() ? Figure() : Figure{reading.unit}},
                {"missing_values", {std::move(values)}}};
  if (column.holds_numbers()) fields.push_back({"bare_dash", {String("missing")}});
  if (reading.first_year != default_first_year)
    fields.push_back({"first_year", to_figure(reading.first_year)});
  return fields;
}

Fields write_base_reading(const Target& target, std::optional<String> weight,
                          const CardOptions& options, Fields arguments, const NewCard& card) {
  const Scale scale = options.scale;
  FigureList fallback_points;
  for (const double log_odds : card.fallbacks)
    fallback_points.push_back(to_figure(round_points(scale.points_for(log_odds))));
  FigureList names;
  FigureList counts;
  for (const CardRow& row : card.rows) {
    if (!row.bin) continue;
    if (row.bin->number == 1) names.push_back({row.name});
    counts.resize(names.size());
    counts.back() = to_figure(row.bin->number);
  }
  const auto listed = [](const Vector<double>& values) {
    FigureList list;
    for (const double value : values) list.emplace_back().value = value;
    return Figure{std::move(list)};
  };
  Fields fields{{"version", {card_format_version}},
                {"covary_version", {String(COVARY_VERSION)}},
                {"method", {String(options.method == CardOptions::Method::woe ? "woe" : "joint")}},
                {"arguments", {std::move(arguments)}},
                {"target", {target.column.name()}},
                {"event", to_figure(target.event)},
                {"weight", to_figure(std::move(weight))},
                {"points", {scale.points}},
                {"odds", {scale.odds}},
                {"pdo", {scale.pdo}},
                {"predictors", {std::move(names)}},
                {"classes", {std::move(counts)}},
                {"fallback_log_odds", listed(card.fallbacks)},
                {"fallback_points", {std::move(fallback_points)}},
                {"band_highs", listed(card.development.highs)},
                {"band_rows", listed(card.development.rows)},
                {"auc", {card.development.auc}},
                {"auc_error", to_figure(card.development.auc_error)}};
  for (Field& field : write_reading(target.column)) fields.push_back(std::move(field));
  return fields;
}

Fields write_recalibrated_members(const Card& card) {
  FigureList names;
  FigureList counts;
  FigureList fallback_log_odds;
  FigureList fallback_points;
  FigureList development_points{to_figure(card.development_base_points)};
  for (const SavedColumn& column : card.predictors) {
    names.push_back({column.name});
    counts.push_back(to_figure(column.bins.size()));
    fallback_log_odds.push_back({column.fallback.log_odds});
    fallback_points.push_back(to_figure(column.fallback.points));
    for (std::size_t i = 0; i <= column.bins.size(); ++i)
      development_points.push_back(to_figure(column.get_bin(i).development_points));
  }
  return {{"version", {card_format_version}},
          {"predictors", {std::move(names)}},
          {"classes", {std::move(counts)}},
          {"fallback_log_odds", {std::move(fallback_log_odds)}},
          {"fallback_points", {std::move(fallback_points)}},
          {"development_points", {std::move(development_points)}}};
}

SavedReading::SavedReading(JsonReader& json, const SavedRow& row, const Cell& object,
                           std::string_view name)
    : row_(row), name_(name) {
  auto members = json.parse_object(object, {});
  if (!members) row.refuse("its ", name, " is ", describe(object), ", not a JSON object");
  members_ = std::move(members).value_or(Vector<JsonReader::Member>());
}

std::span<const OwnedCell> SavedReading::list(std::string_view key) const {
  const auto member = std::ranges::find(members_, key, &JsonReader::Member::key);
  if (member == members_.end()) row_.refuse("its ", name_, " has no ", key);
  return member->values;
}

Vector<double> SavedReading::numbers(std::string_view key) const {
  Vector<double> values;
  for (const OwnedCell& value : list(key)) {
    values.push_back(value.view().number.as_double());
    if (value.view().type != Cell::Type::number || !std::isfinite(values.back()))
      row_.refuse("its ", name_, " has ", describe(value.view()), " in ", key, ", not a number");
  }
  return values;
}

double SavedReading::positive(std::string_view key) const {
  const Vector<double> values = numbers(key);
  if (values.empty() || !(values[0] > 0)) row_.refuse("its ", key, " is not above 0");
  return values[0];
}

bool SavedReading::holds_dates() const {
  const std::optional<Format> format = column_reading().format;
  return format ? is_date(*format) : (*this)["format"].bytes == "date";
}

ColumnParseOptions SavedReading::column_reading() const {
  const std::string_view name = (*this)["format"].bytes;
  const auto index = std::ranges::find(format_names, name) - format_names.begin();
  const bool is_specified = index < std::ssize(format_names);
  if (!is_specified && name != "number" && name != "date")
    row_.refuse("its format, ", quote(name), ", is unknown");
  ColumnParseOptions reading{
      is_specified ? std::optional(static_cast<Format>(index)) : std::nullopt,
      ValueSet(list("missing_values")), String((*this)["unit"].bytes)};
  // A reading without `bare_dash` takes a dash among amounts as 0.
  const bool is_accounting = has("accounting") && (*this)["accounting"].number.as_double() != 0;
  reading.is_dash_zero =
      !has("bare_dash") && (is_accounting || (!reading.unit.empty() && reading.unit != "%"));
  if (has("first_year")) {
    const double year = positive("first_year");
    if (year < 1000 || year > 9000 || year != std::floor(year))
      row_.refuse("its first_year is ", year, ", not a year from 1000 to 9000");
    reading.first_year = static_cast<int>(year);
  }
  return reading;
}

}  // namespace covary
