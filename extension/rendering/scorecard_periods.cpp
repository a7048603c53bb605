// How a card fares from period to period.
#include "rendering/html.hpp"
#include "rendering/number_text.hpp"
#include "rendering/scorecard_sections.hpp"

namespace covary::scorecard_sections {
namespace {

struct Series {
  std::string_view name;  // none, for the second of a pair
  std::string_view style;
  std::function<std::optional<double>(const CardCheck&)> value;
};

// The axis takes in `base`. The first series has dots.
String chart_by_period(const Validation& report, std::string_view title, std::string_view caption,
                       ChartAxis::Unit unit, double base, std::initializer_list<Series> all) {
  // The figures of a period with too few rows are mostly noise, and would set the scale.
  const bool has_large_period = std::ranges::any_of(
      report.periods,
      [](const Validation::Period& period) { return !period.check.has_too_few_rows; });
  const auto get_value = [&](const Series& series, const CardCheck& check) {
    return has_large_period && check.has_too_few_rows ? std::nullopt : series.value(check);
  };
  double min = base;
  double max = base;
  for (const Series& series : all) {
    for (const Validation::Period& period : report.periods) {
      min = std::min(min, get_value(series, period.check).value_or(base));
      max = std::max(max, get_value(series, period.check).value_or(base));
    }
  }
  Chart chart(
      ChartAxis(1, static_cast<double>(report.periods.size()), ChartAxis::Unit::whole_number, 8),
      "Period", ChartAxis(min, max, unit), title);
  for (const Series& series : all) {
    for (double place = 1; const Validation::Period& period : report.periods) {
      const std::optional<double> value = get_value(series, period.check);
      if (value) chart.line_to(place, *value);
      if (value && &series == all.begin()) chart.dot(place, *value, series.style);
      ++place;
    }
    chart.draw(series.style);
    if (!series.name.empty()) chart.add_to_legend(series.name, series.style);
  }
  return captioned(title, caption, chart);
}

String name_of_period(const Figure& key) {
  if (const auto* label = std::get_if<OwnedLabel>(&key.value))
    return html::name(spelling_of(*label));
  if (const auto* number = std::get_if<double>(&key.value)) return concat(*number);
  return "(blank)";
}

}  // namespace

String periods(const Validation& report) {
  using Unit = ChartAxis::Unit;
  using In = const CardCheck&;
  const auto psi = [](In check) { return part_of(check.stability, &Stability::psi); };
  String charts = chart_by_period(
      report, "Event rate", "The lines should stay close. In a small period they part by chance.",
      Unit::percent, 0,
      {{"Observed", "strong", [](In check) { return check.observed_rate; }},
       {"Expected", "faint", [](In check) { return check.expected_rate; }}});
  charts += chart_by_period(report, "AUC", "Chance would give 0.5.", Unit::number, 0.5,
                            {{"AUC", "strong", [](In check) { return check.auc; }},
                             {"95% interval", "diagonal", [](In check) { return check.auc_low; }},
                             {"", "diagonal", [](In check) { return check.auc_high; }}});
  if (report.development) {
    charts += chart_by_period(
        report, "PSI",
        "How far the scores have moved from training. A small period has some by chance.",
        Unit::number, 0, {{"PSI", "strong", psi}, {"Some shift", "diagonal", [](In /*check*/) {
                                                     return Stability::moderate_from;
                                                   }}});
  }
  String rows;
  for (std::size_t number = 1; const auto& [key, check] : report.periods) {
    const String verdict = check.verdict().value_or("");

    rows +=
        html::row(concat(number++, ". ", name_of_period(key)), whole(check.n),
                  percent(check.observed_rate, 1), percent(check.expected_rate, 1),
                  decimal(check.auc, 3), decimal(psi(check), 3),
                  check.has_alarm() ? html::element("strong class='warning'", verdict) : verdict);
  }
  return html::block("div class='charts'", charts) +
         html::block("div class='scrolls'",
                     html::element("table class='periods'",
                                   html::head("Period", "Rows", "Observed", "Expected", "AUC",
                                              "PSI", "Verdict"),
                                   html::element("tbody", rows)));
}

}  // namespace covary::scorecard_sections
