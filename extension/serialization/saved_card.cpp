#include "serialization/saved_card.hpp"

#include "base/utf8.hpp"
#include "columns/names.hpp"
#include "serialization/saved_figures.hpp"

namespace covary {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

// A trip through text keeps 15 digits, and may change the last bit.
Number cut_at(double bound) { return Number::real(to_digits(bound, 15)); }

ValueClass read_class(JsonReader& json, const SavedRow& row) {
  ValueClass values;
  if (row.has("low") || row.has("high")) {
    values.range = {cut_at(row.bound("low").value_or(-infinity)),
                    cut_at(row.bound("high").value_or(infinity))};
    if (!(values.range->low < values.range->high)) row.refuse("its low is not under its high");
  }
  if (row.has("members")) {
    const auto members = json.parse_array(row["members"]);
    if (!members) row.refuse("its members are ", describe(row["members"]), ", not a JSON array");
    for (const OwnedCell& member : members.value_or(Vector<OwnedCell>())) {
      Label label;
      values.has_missing |= read_label(member.view(), label) == Reading::missing;
      if (read_label(member.view(), label) == Reading::value) values.members.emplace_back(label);
    }
  }
  values.has_missing |= row.number("is_missing").value_or(0) != 0;
  if (!values.range && values.members.empty() && !values.has_missing)
    row.refuse("it has no low, high, members or is_missing");
  return values;
}

[[noreturn]] void refuse_class(const SavedColumn& column, std::size_t place,
                               std::string_view cause) {
  throw InputError(column.row_of(place), ": ", cause);
}

void check_ranges(const SavedColumn& column) {
  Vector<std::tuple<double, double, std::size_t>> ranges;
  ranges.reserve(column.classes.size());
  for (std::size_t i = 0; i < column.classes.size(); ++i) {
    if (const auto& range = column.classes[i].range)
      ranges.emplace_back(range->low.as_double(), range->high.as_double(), i);
  }
  std::ranges::sort(ranges);
  double reached = -infinity;
  for (const auto& [low, high, place] : ranges) {
    if (low > reached)
      refuse_class(column, place, concat("there is a gap from ", reached, " to its low, ", low));
    if (low < reached)
      refuse_class(column, place,
                   concat("its low, ", low, ", overlaps a class that ends at ", reached));
    reached = high;
  }
  if (!ranges.empty() && reached < infinity) {
    refuse_class(column, std::get<2>(ranges.back()),
                 concat("there is a gap above its high, ", reached, "; the last high is 9e999"));
  }
}

void check_members(const SavedColumn& column) {
  Tally<OwnedLabel, std::size_t> first_class;
  for (std::size_t i = 0; i < column.classes.size(); ++i) {
    const auto claim = [&](const Label& member) {
      auto& entry = first_class[first_class.add(member, 1)];
      if (entry.count > 1 && entry.payload != i) {
        refuse_class(column, i,
                     concat(member.is_missing() ? "missing" : describe(member),
                            " is in two classes; the other is ", column.row_of(entry.payload)));
      }
      entry.payload = i;
    };
    for (const Label& member : column.classes[i].members) claim(member);
    if (column.classes[i].has_missing) claim(Label::missing());
  }
}

// Returns the version.
Count read_base(const SavedReading& reading, const SavedRow& row, Card& card) {
  const Count version = reading["version"].type == Cell::Type::number
                            ? reading["version"].number.whole().value_or(0)
                            : 0;
  if (version < 1 || version > card_format_version)
    row.refuse("the card is of version ", describe(reading["version"]),
               ", which needs a later covary");
  read_base_figures(reading, row, version, card);
  card.base_row = row.number();
  card.note = row.text("note");
  card.target = reading.has("target") ? String(reading["target"].bytes) : String();
  card.target_reading = reading.column_reading();
  card.event = OwnedCell(reading["event"]);
  if (reading["weight"].type == Cell::Type::text) card.weight = String(reading["weight"].bytes);
  // A recalibrated card of version 1 has no development sample either.
  if (version == 1 || (version > 2 && !reading.has("band_highs"))) return version;
  const Vector<double> error = reading["auc_error"].type == Cell::Type::null
                                   ? Vector<double>()
                                   : reading.numbers("auc_error");
  const Development& development = card.development.emplace(Development{
      reading.numbers("band_highs"), reading.numbers("band_rows"),
      reading["auc"].number.as_double(), error.empty() ? std::nullopt : std::optional(error[0])});
  if (development.highs.empty() || development.highs.size() != development.rows.size() ||
      !std::ranges::is_sorted(development.highs) ||
      std::ranges::any_of(development.rows, [](double rows) { return !(rows > 0 && rows < 1e16); }))
    row.refuse("its band_highs and band_rows do not describe bands");
  return version;
}

// A row that says why a predictor is left out shows that its classes were removed on purpose.
void check_nothing_is_lost(const SavedReading& reading, const SavedRow& base, const Card& card) {
  const auto names = reading.list("predictors");
  const Vector<double> counts = reading.numbers("classes");
  if (names.size() != counts.size()) base.refuse("its predictors and classes differ in length");
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::string_view name = names[i].view().bytes;
    const SavedColumn* const column = card.find_predictor(name);
    if (column == nullptr) {
      if (std::ranges::any_of(card.left_out, [&](const auto& each) {
            return equal_ignoring_case(each.first, name);
          }))
        continue;
      throw InputError("the card has lost the rows of ", quote(name),
                       "; to remove a predictor, leave a row with only its name and a note");
    }
    for (int number = 1;
         number <= counts[i] && static_cast<double>(column->bins.size()) < counts[i]; ++number) {
      if (std::ranges::any_of(column->bins,
                              [&](const SavedBin& bin) { return bin.number == number; }))
        continue;
      throw InputError("the card has lost bin ", number, " of the ", counts[i], " of ", quote(name),
                       "; to change classes, fit again with binning");
    }
  }
}

void read_format(JsonReader& json, const SavedRow& row, SavedColumn& column) {
  const SavedReading reading(json, row);
  column.reading = reading.column_reading();
  column.holds_dates = reading.holds_dates();
}

// Only a card has rows that are no class: its base, and the columns that it leaves out.
bool is_class(const SavedRow& row) {
  return row.has("bin") || row.has("members") || row.has("low") || row.has("high") ||
         row.has("woe") || row.has("is_missing");
}

// By the place of the predictor in the base row's list, or else by name; and then by bin. So the
// order of the table's rows changes nothing.
Vector<Vector<const SavedRow*>> classes_by_predictor(const Vector<const SavedRow*>& rows,
                                                     std::span<const OwnedCell> listed) {
  Vector<std::tuple<String, double, const SavedRow*>> keyed;
  keyed.reserve(rows.size());
  for (const SavedRow* row : rows) {
    String name = valid_utf8(row->text("name"));
    std::ranges::transform(name, name.begin(), to_lower);
    keyed.emplace_back(std::move(name), row->number("bin").value_or(1e9), row);
  }
  std::ranges::sort(keyed);
  Vector<std::pair<std::pair<std::ptrdiff_t, const SavedRow*>, Vector<const SavedRow*>>> groups;
  for (std::size_t i = 0; i < keyed.size(); ++i) {
    const auto& [name, bin, row] = keyed[i];
    if (i == 0 || name != std::get<0>(keyed[i - 1])) {
      const auto is_it = [&, &own = name](const OwnedCell& each) {
        return equal_ignoring_case(each.view().bytes, own);
      };
      groups.emplace_back().first = {std::ranges::find_if(listed, is_it) - listed.begin(), row};
    }
    groups.back().second.push_back(row);
  }
  std::ranges::sort(groups, [](const auto& a, const auto& b) { return a.first < b.first; });
  Vector<Vector<const SavedRow*>> result;
  for (auto& group : groups) result.push_back(std::move(group.second));
  return result;
}

Card read_rows(const SavedTable& table, bool needs_points, JsonReader& json,
               Cancellation& cancellation) {
  Card card;
  card.table = table.source_name();
  Vector<const SavedRow*> bases;
  Vector<const SavedRow*> classes;
  for (const SavedRow& row : table.rows()) {
    if (!table.has_column("reading") || is_class(row)) {
      classes.push_back(&row);
    } else if (row.has("reading") && row.text("name") == "(intercept)") {
      bases.push_back(&row);
    } else if (row.has("reading") || row.has("points")) {
      row.refuse("it has no low, high, members or is_missing");
    } else {
      card.left_out.emplace_back(valid_utf8(row.text("name")), row.text("note"));
    }
  }
  if (needs_points && bases.size() != 1)
    throw InputError("the card has ", bases.size(), " rows for the base points, not one");
  std::optional<SavedReading> base;
  const Count version =
      needs_points ? read_base(base.emplace(json, *bases[0]), *bases[0], card) : 0;
  const SavedRow* last_read = nullptr;  // most columns are read alike
  for (const auto& rows :
       classes_by_predictor(classes, base && version > 1 ? base->list("predictors")
                                                         : std::span<const OwnedCell>())) {
    SavedColumn& column = card.predictors.emplace_back();
    column.name = valid_utf8(rows[0]->text("name"));
    column.table = card.table;
    column.classes.reserve(rows.size());
    column.bins.reserve(rows.size());
    if (last_read != nullptr && (*last_read)["reading"] == (*rows[0])["reading"]) {
      column.reading = (&column - 1)->reading;
      column.holds_dates = (&column - 1)->holds_dates;
    } else if (needs_points || rows[0]->has("reading")) {
      read_format(json, *rows[0], column);
    }
    last_read = rows[0];
    for (const SavedRow* row : rows) {
      cancellation.advance(1000);
      if (needs_points && row->has("reading") && (*row)["reading"] != (*rows[0])["reading"])
        row->refuse("its reading differs from that of ", rows[0]->name());
      column.classes.push_back(read_class(json, *row));
      column.bins.push_back(
          {.row = row->number(), .number = row->number("bin"), .label = {}, .event_rate = {}});
      if (needs_points) read_class_figures(*row, version, card.scale, column);
    }
  }
  if (base && version > 1) check_nothing_is_lost(*base, *bases[0], card);
  for (const SavedColumn& column : card.predictors) {
    if (column.classes.size() > 65'000)
      throw InputError(quote(column.name), " has more classes than the limit of 65,000");
    check_ranges(column);
    check_members(column);
  }
  if (card.predictors.size() > 2000) throw InputError("the card has over 2,000 predictors");
  if (base) complete_figures(*base, *bases[0], version, card);
  return card;
}

}  // namespace

std::unique_ptr<SavedTable> read_card_table(Source& source, Cancellation& cancellation) {
  return std::make_unique<SavedTable>(source, "card",
                                      "name members low high is_missing points reading",
                                      "fit_scorecard()", cancellation);
}

Card read_card(const SavedTable& table, JsonReader& json, Cancellation& cancellation) {
  return read_rows(table, true, json, cancellation);
}

Binning read_binning(Source& source, std::span<const String> columns, JsonReader& json,
                     Cancellation& cancellation) {
  const SavedTable table(source, "binning", "name members low high is_missing", "auto_bins()",
                         cancellation);
  Binning by_column(columns.size());
  for (SavedColumn& saved : read_rows(table, false, json, cancellation).predictors) {
    auto& known = by_column[find_name(saved.name, columns, "column", import_hint(columns))];
    if (known) refuse_class(saved, 0, concat("the column is also named ", quote(known->name)));
    known = std::move(saved);
  }
  return by_column;
}

}  // namespace covary
