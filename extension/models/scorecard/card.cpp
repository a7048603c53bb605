#include "models/scorecard/card.hpp"

namespace covary {

double SavedColumn::compute_mean_points() const {
  // Measured from the first class, so that a shift of all points moves the mean by exactly as much.
  double offset = 0;
  double total = 0;
  for (const SavedBin& bin : bins) {
    offset += bin.share * (bin.points - bins[0].points);
    total += bin.share;
  }
  return total > 0 ? bins[0].points + std::round(offset / total * 0x1p20) / 0x1p20 : 0;
}

std::int32_t round_points(double points) {
  if (!(std::abs(points) <= max_points))
    throw InputError("a class has over a million points; specify a smaller pdo");
  return static_cast<std::int32_t>(std::lround(points));
}

void apply_binning(std::span<ColumnParseOptions> columns, const Binning& binning) {
  for (ColumnParseOptions& reading : columns) {
    if (binning.empty() || !binning[reading.index]) continue;
    const SavedColumn& saved = binning[reading.index].value();
    if (reading.missing_values.is_empty()) reading.missing_values = saved.reading.missing_values;
    if (saved.has_ranges()) continue;
    for (const ValueClass& each : saved.classes) {
      Number unused;
      if (!each.members.empty() && read_number(Cell::of(each.members[0]), unused) == Reading::value)
        reading.format = Format::labels;
    }
  }
}

}  // namespace covary
