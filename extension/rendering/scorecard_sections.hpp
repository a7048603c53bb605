// The parts of a scorecard's page, each as HTML, and the terms that they share.
#pragma once

#include "models/scorecard/validation.hpp"
#include "rendering/chart.hpp"

namespace covary::scorecard_sections {

// These three need a sample.
String summary(const Validation& report);
String charts(const Validation& report, Cancellation& cancellation);
// Round scores that cover the histogram.
ChartAxis score_axis(const Validation& report);

String periods(const Validation& report);
String captioned(std::string_view title, std::string_view caption, const Chart& chart);

std::string_view style_sheet();

inline bool has_test(const Validation& report) { return report.samples.size() > 1; }

inline std::string_view sample_name(const Validation& report, std::size_t sample) {
  if (!has_test(report)) return "Rows given";
  return sample == 0 ? "Training" : "Test";
}

}  // namespace covary::scorecard_sections
