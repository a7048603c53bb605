// Small charts in inline SVG. They hold only geometry: the page's style sheet gives each class its
// colour and stroke. Titles and names are markup, and never the user's text.
#pragma once

#include <string_view>

#include "base/memory.hpp"

namespace covary {

// A linear axis that covers a range, and begins and ends on round ticks.
class ChartAxis {
 public:
  enum class Unit { number, whole_number, percent };

  ChartAxis(double least, double most, Unit unit, int most_steps = 5);

  int steps() const { return steps_; }
  double tick(int i) const { return (first_ + i) * step_; }
  String label(int i) const;
  // From 0 to 1 along the axis, whatever the value.
  double place(double value) const;

 private:
  Unit unit_;
  double step_ = 1;
  double first_ = 0;  // in steps
  int steps_ = 1;
};

// Lines and dots between two axes, under a legend.
class Chart {
 public:
  Chart(const ChartAxis& x, std::string_view x_title, const ChartAxis& y, std::string_view y_title);

  // The points of one path, which `draw` then ends. Those that are not finite are skipped.
  void line_to(double x, double y);
  void draw(std::string_view style);
  void dot(double x, double y, std::string_view style);
  void add_to_legend(std::string_view name, std::string_view style);
  String svg(std::string_view description) const;

 private:
  ChartAxis x_;
  ChartAxis y_;
  String body_;
  String path_;
  String last_point_;
  double legend_width_ = 0;
};

// A bar chart whose bars lie in the rows of a table, where labels of any length can wrap. Both
// parts stretch to their cell's width, and their text keeps its size.
String row_bar(const ChartAxis& axis, double value, std::string_view style);
String row_bar_ticks(const ChartAxis& axis);

}  // namespace covary
