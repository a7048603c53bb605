// The ROC curve, the calibration and the distribution of scores.
#include <cmath>

#include "rendering/html.hpp"
#include "rendering/scorecard_sections.hpp"

namespace covary::scorecard_sections {
namespace {

using Sample = Validation::Sample;

constexpr std::size_t steps_a_point = 64;

double larger(double most, double value) {
  return std::isfinite(value) ? std::max(most, value) : most;
}

// The last sample is the one to judge by, so it has the strong line.
std::string_view style_of(const Validation& report, std::size_t sample) {
  return sample + 1 == report.samples.size() ? "strong" : "faint";
}

double bar_edge(const Validation& report, std::size_t bar) {
  return static_cast<double>(report.histogram_start) +
         static_cast<double>(bar) * static_cast<double>(report.histogram_step);
}

// Draws one curve a sample over the diagonal.
void draw_curves(const Validation& report, Vector<Validation::Point> Sample::* curve,
                 std::string_view diagonal_name, Chart& chart, Cancellation& cancellation) {
  // Both axes are the same and clamp their values, so this ends in the far corner.
  chart.line_to(0, 0);
  chart.line_to(1, 1);
  chart.draw("diagonal");
  for (std::size_t i = 0; i < report.samples.size(); ++i) {
    for (const auto [x, y] : report.samples[i].*curve) {
      cancellation.advance(steps_a_point);
      chart.line_to(x, y);
    }
    chart.draw(style_of(report, i));
    chart.add_to_legend(sample_name(report, i), style_of(report, i));
  }
  chart.add_to_legend(diagonal_name, "diagonal");
}

String roc(const Validation& report, Cancellation& cancellation) {
  const ChartAxis shares(0, 1, ChartAxis::Unit::percent);
  Chart chart(shares, "Non-events at or under a score", shares, "Events at or under that score");
  draw_curves(report, &Sample::roc, "Chance", chart, cancellation);
  return captioned("ROC curve",
                   "Nearer the top left is better: a cut-off catches more events for "
                   "the same share of non-events.",
                   chart);
}

String calibration(const Validation& report, Cancellation& cancellation) {
  double most = 0;
  for (const Sample& sample : report.samples) {
    for (const auto [x, y] : sample.calibration) most = larger(larger(most, x), y);
  }
  const ChartAxis rates(0, most, ChartAxis::Unit::percent);
  Chart chart(rates, "Predicted probability", rates, "Observed event rate");
  draw_curves(report, &Sample::calibration, "Perfect", chart, cancellation);
  for (std::size_t i = 0; i < report.samples.size(); ++i) {
    for (const auto [x, y] : report.samples[i].calibration) chart.dot(x, y, style_of(report, i));
  }
  return captioned(
      "Calibration",
      "Each dot is a band of rows. Above the diagonal, there were more events than the "
      "card predicted.",
      chart);
}

void draw_histogram(const Validation& report, const Vector<double>& shares, std::string_view name,
                    std::string_view style, Chart& chart, Cancellation& cancellation) {
  chart.line_to(bar_edge(report, 0), 0);
  for (std::size_t bar = 0; bar < shares.size(); ++bar) {
    cancellation.advance(2 * steps_a_point);
    chart.line_to(bar_edge(report, bar), larger(0, shares[bar]));
    chart.line_to(bar_edge(report, bar + 1), larger(0, shares[bar]));
  }
  chart.line_to(bar_edge(report, shares.size()), 0);
  chart.draw(style);
  chart.add_to_legend(name, style);
}

String distributions(const Validation& report, Cancellation& cancellation) {
  // One scale for both samples, so that they can be compared.
  double most = 0;
  for (const Sample& sample : report.samples) {
    for (const double share : sample.event_shares) most = larger(most, share);
    for (const double share : sample.non_event_shares) most = larger(most, share);
  }
  String out;
  for (std::size_t i = 0; i < report.samples.size(); ++i) {
    const Sample& sample = report.samples[i];
    Chart chart(score_axis(report), "Score", ChartAxis(0, most, ChartAxis::Unit::percent),
                "Share of group");
    draw_histogram(report, sample.non_event_shares, "Non-events", "area safe", chart, cancellation);
    draw_histogram(report, sample.event_shares, "Events", "area risky", chart, cancellation);
    out +=
        captioned(has_test(report) ? concat(sample_name(report, i), " scores") : String("Scores"),
                  i == 0 ? "The less the two groups overlap, the better the score separates them. "
                           "Each group adds up to 100%."
                         : "The test sample, on the same scales.",
                  chart);
  }
  return out;
}

}  // namespace

String captioned(std::string_view title, std::string_view caption, const Chart& chart) {
  return html::block("figure", html::element("h3", title), chart.svg(title),
                     html::element("figcaption", caption));
}

ChartAxis score_axis(const Validation& report) {
  std::size_t bars = 1;
  for (const Sample& sample : report.samples) {
    bars = std::max({bars, sample.event_shares.size(), sample.non_event_shares.size()});
  }
  return {bar_edge(report, 0), bar_edge(report, bars), ChartAxis::Unit::whole_number, 6};
}

String charts(const Validation& report, Cancellation& cancellation) {
  return html::block("div class='charts'", roc(report, cancellation),
                     calibration(report, cancellation), distributions(report, cancellation));
}

}  // namespace covary::scorecard_sections
