#include "rendering/heatmap.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "aggregates/arguments.hpp"
#include "rendering/xml_text.hpp"

namespace covary {
namespace {

constexpr std::size_t most_labels = 1000;
constexpr int most_label_columns = 40;
// Up to so many labels a side, cells are large enough to show their values.
constexpr std::size_t most_labels_with_values = 20;

// In pixels. A column of a monospace font is 0.6 of its size.
constexpr int font_size = 12;
constexpr int margin = 12;
constexpr int gap = 6;
constexpr int legend_height = 200;
constexpr int legend_width = 14;
constexpr int text_width(int columns) { return (columns * font_size * 61 + 99) / 100; }

// From -1 to 1. Five stops of Cynthia Brewer's blue-to-red scheme, which is colour-blind safe.
String colour_of(double share) {
  static constexpr std::array<std::array<double, 3>, 5> stops{
      {{33, 102, 172}, {146, 197, 222}, {247, 247, 247}, {244, 165, 130}, {178, 24, 43}}};
  const double position = 2 * (share + 1);
  const auto below = std::min<std::size_t>(static_cast<std::size_t>(position), stops.size() - 2);
  const auto channel = [&](std::size_t i) {
    return std::lround(
        std::lerp(stops[below][i], stops[below + 1][i], position - static_cast<double>(below)));
  };
  return concat("rgb(", channel(0), ",", channel(1), ",", channel(2), ")");
}

// Three significant digits and an SI prefix, as in 58.9k, fit a cell where an exponent would not.
String format_with_prefix(double value) {
  static constexpr std::array prefixes{"p", "n", "µ", "m", "", "k", "M", "G", "T"};
  std::array<char, 32> text;
  const auto format = [&](double number, int digit_count) {
    return String(text.data(), std::to_chars(text.data(), text.data() + text.size(), number,
                                             std::chars_format::general, digit_count)
                                   .ptr);
  };
  double scaled = value * 1e12;
  if (std::abs(scaled) < 1) return format(value, 1);
  for (const char* prefix : prefixes) {
    if (std::abs(scaled) < 999.5) return format(scaled, 3) + prefix;
    scaled /= 1000;
  }
  return format(value, 1);
}

// One sign takes half of the colours, from white at the value nearest to 0.
struct ColourScale {
  double get_share(double value) const {
    if (low < 0 && high > 0) return value / high;
    const double position = high > low ? (value / 2 - low / 2) / (high / 2 - low / 2) : 0.5;
    return low < 0 ? position - 1 : position;
  }
  double interpolate(double position) const { return std::lerp(low, high, position); }

  // With the digits that tell values of this range apart, as far as a cell has the width.
  String format(double value) const {
    std::array<char, 32> text;
    char* const end = text.data() + text.size();
    const double magnitude = std::max(-low, high);
    const double range = high > low ? high - low : magnitude;
    const int decimals =
        range > 0 ? static_cast<int>(std::clamp(2 - std::floor(std::log10(range)), 0.0, 9.0)) : 0;
    const int max_decimals = 4 - static_cast<int>(std::log10(std::max(1.0, magnitude)));
    const int shown = std::min(decimals, max_decimals);
    if (magnitude > 0 && (magnitude < 1e-3 || magnitude >= 1e5)) return format_with_prefix(value);
    const double shown_value = std::abs(value) < std::pow(10.0, -shown) / 2 ? 0.0 : value;
    return {text.data(),
            std::to_chars(text.data(), end, shown_value, std::chars_format::fixed, shown).ptr};
  }

  double low;
  double high;
};

// Correlations keep their full scale, so that pictures can be compared. They are within ±1, their
// rows and columns share labels, and a label's own cell is 1.
ColourScale choose_scale(const Contingency& grid, std::span<const std::optional<double>> values) {
  ColourScale scale{std::numeric_limits<double>::infinity(),
                    -std::numeric_limits<double>::infinity()};
  bool shares_labels = false;
  grid.rows.for_each(
      [&](const auto& row) { shares_labels = shares_labels || grid.columns.find(Label(row.key)); });
  bool has_unit_diagonal = true;
  for (Id id = 0; id < values.size(); ++id) {
    const std::optional<double> value = values[id];
    if (!value) continue;
    scale = {std::min(scale.low, *value), std::max(scale.high, *value)};
    const auto [row, column] = grid.cells[id].key;
    if (Label(grid.rows[row].key) == Label(grid.columns[column].key))
      has_unit_diagonal = has_unit_diagonal && *value > 1 - 1e-9;
  }
  const double magnitude = std::max(-scale.low, scale.high);
  if (scale.low > scale.high || (shares_labels && has_unit_diagonal && magnitude <= 1))
    return {-1, 1};
  return scale.low < 0 && scale.high > 0 ? ColourScale{-magnitude, magnitude} : scale;
}

struct Axis {
  explicit Axis(const LabelCounts& labels) {
    labels.for_each([&](const LabelCounts::Entry& entry) {
      const bool is_text = entry.key.type() == Label::Type::text && !entry.key.is_missing();
      texts.emplace_back(is_text ? String(entry.key.as_bytes()) : describe(entry.key),
                         most_label_columns);
      width = std::max(width, text_width(texts.back().columns));
    });
  }
  int size() const { return static_cast<int>(texts.size()); }

  Vector<XmlText> texts;
  int width = 0;
};

String position(int x, int y) { return concat(" x=\"", x, "\" y=\"", y, "\""); }
String extent(int width, int height) {
  return concat(" width=\"", width, "\" height=\"", height, "\"");
}
// Text is placed by its baseline.
int centred_text(int middle) { return middle + font_size / 3; }

void draw_legend(int x, int y, ColourScale scale, String& out) {
  out += R"(<linearGradient id="scale" x1="0" y1="1" x2="0" y2="0">)";
  for (int stop = 0; stop <= 4; ++stop) {
    out += concat("<stop offset=\"", 25 * stop, "%\" stop-color=\"",
                  colour_of(scale.get_share(scale.interpolate(stop / 4.0))), "\"/>");
  }
  out += concat("</linearGradient>\n<rect", position(x, y), extent(legend_width, legend_height),
                " fill=\"url(#scale)\"/>\n");
  for (int tick = 0; tick <= 4; ++tick) {
    out += concat("<text",
                  position(x + legend_width + gap, centred_text(y + tick * legend_height / 4)), ">",
                  scale.format(scale.interpolate(1 - tick / 4.0)), "</text>\n");
  }
}

}  // namespace

void Heatmap::add(const Cell& a, const Cell& b, const Cell& value) {
  Label row;
  Label column;
  Number number;
  CategoryArgument::read(a, row);
  CategoryArgument::read(b, column);
  const Reading reading = read_number(value, number);
  if (reading == Reading::invalid) refuse_argument(3, describe_bad_number(value));
  grid_.add(row, column, 1);
  if (grid_.cells.size() == values_.size()) {
    throw InputError("the cell of ", describe(row), " and ", describe(column),
                     " comes twice; give it one value with GROUP BY");
  }
  if (std::max(grid_.rows.size(), grid_.columns.size()) > most_labels) {
    throw InputError("more than the limit of ", most_labels, " labels on one side");
  }
  values_.push_back(reading == Reading::value ? std::optional(number.as_double()) : std::nullopt);
}

String Heatmap::svg(Cancellation& cancellation) const {
  const Axis rows(grid_.rows);
  const Axis columns(grid_.columns);
  const bool shows_values =
      std::max(rows.texts.size(), columns.texts.size()) <= most_labels_with_values;
  const int cell = shows_values ? 48 : 16;
  const int left = margin + rows.width + gap;
  const int top = margin + columns.width + gap;
  const int right = left + columns.size() * cell;
  const ColourScale scale = choose_scale(grid_, values_);

  const int width = right + 3 * gap + legend_width + gap + text_width(7) + margin;
  const int height = top + std::max(rows.size() * cell, legend_height) + margin;
  String out =
      concat("<svg xmlns=\"http://www.w3.org/2000/svg\"", extent(width, height), " viewBox=\"0 0 ",
             width, " ", height, R"(" font-family="monospace" font-size=")", font_size,
             "\">\n<rect", extent(width, height), " fill=\"white\"/>\n");
  // Grey shows through where there is no value.
  out += concat("<rect", position(left, top), extent(columns.size() * cell, rows.size() * cell),
                " fill=\"#999\"/>\n");
  for (int i = 0; i < rows.size(); ++i) {
    out += concat("<text", position(left - gap, centred_text(top + i * cell + cell / 2)),
                  " text-anchor=\"end\">", rows.texts[static_cast<std::size_t>(i)].escaped,
                  "</text>\n");
  }
  for (int j = 0; j < columns.size(); ++j) {
    out += concat("<text transform=\"translate(", centred_text(left + j * cell + cell / 2), " ",
                  top - gap, ") rotate(-90)\">", columns.texts[static_cast<std::size_t>(j)].escaped,
                  "</text>\n");
  }
  for (Id id = 0; id < values_.size(); ++id) {
    cancellation.advance(256);
    const std::optional<double> value = values_[id];
    if (!value) continue;
    const Contingency::Place place = grid_.cells[id].key;
    const int x = left + static_cast<int>(place.column) * cell;
    const int y = top + static_cast<int>(place.row) * cell;
    const double share = scale.get_share(*value);
    out += concat("<rect", position(x, y), extent(cell, cell), " fill=\"", colour_of(share),
                  R"(" stroke="white"><title>)", rows.texts[place.row].escaped, ", ",
                  columns.texts[place.column].escaped, ": ", *value, "</title></rect>\n");
    if (!shows_values) continue;
    out += concat("<text", position(x + cell / 2, centred_text(y + cell / 2)),
                  R"( text-anchor="middle" fill=")", std::abs(share) > 0.8 ? "white" : "black",
                  "\">", scale.format(*value), "</text>\n");
  }
  draw_legend(right + 3 * gap, top, scale, out);
  out += "</svg>\n";
  return out;
}

}  // namespace covary
