#include "serialization/saved_figures.hpp"

namespace covary {
namespace {

std::int32_t require_points(const SavedRow& row, double points) {
  if (points != std::round(points) || std::abs(points) > max_points)
    row.refuse("its points are not a whole number up to a million");
  return static_cast<std::int32_t>(points);
}

// Sets the bin's points, and its log odds, which follow an edit of the points. Otherwise those keep
// the digits that rounding lost. `fitted_points` are those of the log odds.
void set_points(const SavedRow& row, double points, double log_odds, double fitted_points,
                Scale scale, SavedBin& bin) {
  constexpr double rounding = 0.55;  // of either neighbour, near a half
  bin.points = bin.development_points = require_points(row, points);
  bin.log_odds = log_odds;
  if (std::abs(points - fitted_points) < rounding) return;
  bin.development_points =
      static_cast<std::int32_t>(std::clamp(std::round(fitted_points), -max_points, max_points));
  bin.log_odds += (points - std::round(fitted_points)) / scale.points_for(1);
}

// A weighted card's counts are of rows. But iv = (a - b) woe, where a and b are the class's shares
// of the events and of the other rows, so its share of the population follows from its rate.
std::optional<double> derive_population_share(const SavedBin& bin) {
  const double rate = bin.event_rate.value_or(0);
  if (!(rate > 0 && rate < 1) || std::abs(bin.woe) < 1e-6) return std::nullopt;
  const double share =
      bin.iv / (bin.woe * std::expm1(bin.woe) * (1 - rate + rate * std::exp(-bin.woe)));
  return share > 0 && share <= 1 ? std::optional(share) : std::nullopt;
}

// The classes whose share cannot be derived divide the rest by their rows.
void set_shares(SavedColumn& column, bool is_weighted) {
  double remaining_share = 1;
  double remaining_count = 0;
  for (SavedBin& bin : column.bins) {
    bin.share = is_weighted ? derive_population_share(bin).value_or(0) : 0;
    remaining_share -= bin.share;
    remaining_count += bin.share == 0 ? std::max(bin.n, 0.0) : 0;
  }
  for (SavedBin& bin : column.bins) {
    if (bin.share == 0 && bin.n > 0)
      bin.share = std::max(remaining_share, 0.0) * bin.n / remaining_count;
  }
}

// It moves with the mean edit of the classes' points, so that it stays the average applicant's
// risk.
void set_fallback(const SavedRow& base, double points, double log_odds, Scale scale,
                  SavedColumn& column) {
  double edit = 0;
  for (const SavedBin& bin : column.bins) edit += bin.share * (bin.points - bin.development_points);
  set_points(base, points + std::round(edit), log_odds, scale.points_for(log_odds), scale,
             column.fallback);
}

}  // namespace

void read_base_figures(const SavedReading& reading, const SavedRow& row, Count version,
                       Card& card) {
  card.scale = {reading["points"].number.as_double(), reading.positive("odds"),
                reading.positive("pdo")};
  const double points = row.required("points");
  const double log_odds = version == 1 ? row.required("coefficient") : row.required("log_odds");
  SavedBin base;
  set_points(row, points, log_odds, card.scale.base_for(log_odds), card.scale, base);
  std::tie(card.base_points, card.development_base_points, card.log_odds) =
      std::tuple(base.points, base.development_points, base.log_odds);
}

void read_class_figures(const SavedRow& row, Count version, Scale scale, SavedColumn& column) {
  const std::optional<double> coefficient =
      version == 1 ? row.required("coefficient") : row.number("coefficient");
  const double log_odds =
      version == 1 ? coefficient.value() * row.required("woe") : row.required("log_odds");
  SavedBin& bin = column.bins.back();
  set_points(row, row.required("points"), log_odds, scale.points_for(log_odds), scale, bin);
  bin.label = row.text("label");
  bin.n = row.number("n").value_or(0);
  bin.event_rate = row.number("event_rate");
  bin.woe = row.number("woe").value_or(0);
  bin.iv = row.number("iv").value_or(0);
  if (column.bins.size() > 1) {
    if (version == 1 && coefficient != column.coefficient)
      row.refuse("its coefficient differs from that of the column's first row");
    return;
  }
  column.coefficient = coefficient;
  column.p_value = row.number("p_value");
  column.note = row.text("note");
}

void complete_figures(const SavedReading& reading, const SavedRow& base, Count version,
                      Card& card) {
  for (SavedColumn& column : card.predictors) set_shares(column, card.weight.has_value());
  if (version < 3) return;
  const auto names = reading.list("predictors");
  const Vector<double> counts = reading.numbers("classes");
  const Vector<double> fallback_points = reading.numbers("fallback_points");
  const Vector<double> fallback_log_odds = reading.numbers("fallback_log_odds");
  if (fallback_points.size() != names.size() || fallback_log_odds.size() != names.size())
    base.refuse("its predictors, fallback_points and fallback_log_odds differ in length");
  const Vector<double> listed =
      reading.has("development_points") ? reading.numbers("development_points") : Vector<double>();
  std::span<const double> development_points = listed;
  const auto take_points = [&](double count) {
    if (!(count >= 1 && count <= static_cast<double>(development_points.size())))
      base.refuse("its development_points and classes differ in length");
    const std::span taken = development_points.first(static_cast<std::size_t>(count));
    development_points = development_points.subspan(taken.size());
    return taken;
  };
  if (!listed.empty()) card.development_base_points = require_points(base, take_points(1)[0]);
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::span own_points =
        listed.empty() ? std::span<const double>() : take_points(counts[i] + 1);
    SavedColumn* const column = card.find_predictor(names[i].view().bytes);
    if (column == nullptr) continue;
    set_fallback(base, fallback_points[i], fallback_log_odds[i], card.scale, *column);
    if (own_points.size() != column->bins.size() + 1) continue;
    for (std::size_t bin = 0; bin < column->bins.size(); ++bin)
      column->bins[bin].development_points = require_points(base, own_points[bin]);
    column->fallback.development_points = require_points(base, own_points.back());
  }
}

}  // namespace covary
