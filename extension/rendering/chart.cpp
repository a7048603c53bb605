#include "rendering/chart.hpp"

#include <cmath>

#include "rendering/html.hpp"
#include "rendering/number_text.hpp"

namespace covary {
namespace {

// About a phone's width and half of an A4 page's, so that text keeps its size on both.
constexpr double chart_width = 340;
constexpr double chart_height = 262;
constexpr double plot_left = 58;
constexpr double plot_right = chart_width - 18;
constexpr double plot_top = 30;
constexpr double bottom = chart_height - 42;
constexpr double legend_key_width = 40;  // with the gaps around it
constexpr double letter_width = 6.5;

double tenths(double value) { return std::round(10 * value) / 10; }
double across(double place) { return tenths(std::lerp(plot_left, plot_right, place)); }
double up(double place) { return tenths(std::lerp(bottom, plot_top, place)); }

String path(std::string_view style, std::string_view steps) {
  return concat("<path class='", style, "' d='", steps, "'/>");
}

String text_at(double x, double y, std::string_view style, std::string_view text) {
  return html::element(concat("text class='", style, "' x='", tenths(x), "' y='", tenths(y), "'"),
                       text);
}

String percent_of_cell(double place) { return concat(tenths(100 * place), "%"); }

String upright_line(double place, std::string_view style) {
  const String x = percent_of_cell(place);
  return concat("<line class='", style, "' x1='", x, "' x2='", x, "' y2='100%'/>");
}

}  // namespace

ChartAxis::ChartAxis(double least, double most, Unit unit, int most_steps) : unit_(unit) {
  if (!std::isfinite(most - least)) least = most = 0;
  if (most <= least) most = least + 1;
  // Finer steps would have labels that read the same.
  const double least_step = unit == Unit::whole_number ? 1 : (unit == Unit::number ? 1e-4 : 1e-6);
  const double rough_step = std::max((most - least) / most_steps, least_step);
  const double power = std::pow(10.0, std::floor(std::log10(rough_step)));
  constexpr double slack = 1e-9;  // so that 0.3 is three steps of 0.1
  for (const double multiple : {1, 2, 5, 10, 20}) {
    step_ = multiple * power;
    first_ = std::floor(least / step_ + slack);
    steps_ = static_cast<int>(std::clamp(std::ceil(most / step_ - slack) - first_, 1.0, 1000.0));
    if (steps_ <= most_steps) break;
  }
}

String ChartAxis::label(int i) const {
  return unit_ == Unit::percent ? concat(short_decimal(100 * tick(i)), "%")
                                : short_decimal(tick(i));
}

double ChartAxis::place(double value) const {
  const double share = (value / step_ - first_) / steps_;
  return share > 0 ? std::min(share, 1.0) : 0;
}

Chart::Chart(const ChartAxis& x, std::string_view x_title, const ChartAxis& y,
             std::string_view y_title)
    : x_(x), y_(y) {
  String grid;
  for (int i = 0; i <= x.steps(); ++i) {
    const double at = across(x.place(x.tick(i)));
    grid += concat("M", at, " ", plot_top, "V", bottom);
    body_ += text_at(at, bottom + 16, "middle", x.label(i));
  }
  for (int i = 0; i <= y.steps(); ++i) {
    const double at = up(y.place(y.tick(i)));
    grid += concat("M", plot_left, " ", at, "H", plot_right);
    body_ += text_at(plot_left - 6, at + 4, "end", y.label(i));
  }
  body_ += path("grid", grid);
  body_ += path("axis", concat("M", plot_left, " ", plot_top, "V", bottom, "H", plot_right));
  body_ += text_at((plot_left + plot_right) / 2, chart_height - 7, "middle", x_title);
  body_ += html::block("g transform='rotate(-90)'",
                       text_at(-(plot_top + bottom) / 2, 11, "middle", y_title));
}

void Chart::line_to(double x, double y) {
  if (!std::isfinite(x) || !std::isfinite(y)) return;
  String point = concat(across(x_.place(x)), " ", up(y_.place(y)));
  if (point == last_point_) return;
  path_ += concat(path_.empty() ? "M" : "L", point);
  last_point_ = std::move(point);
}

void Chart::draw(std::string_view style) {
  if (!path_.empty()) body_ += path(style, path_) + "\n";
  path_.clear();
  last_point_.clear();
}

void Chart::dot(double x, double y, std::string_view style) {
  if (!std::isfinite(x) || !std::isfinite(y)) return;
  body_ += concat("<circle class='", style, "' cx='", across(x_.place(x)), "' cy='",
                  up(y_.place(y)), "' r='3'/>");
}

void Chart::add_to_legend(std::string_view name, std::string_view style) {
  const double x = plot_left + legend_width_;
  legend_width_ += legend_key_width + letter_width * static_cast<double>(name.size());
  const bool is_area = style.starts_with("area");
  body_ += path(style, is_area ? concat("M", x, " 7h22v10h-22z") : concat("M", x, " 12h22"));
  body_ += text_at(x + 27, 16, "start", name);
}

String Chart::svg(std::string_view description) const {
  return html::block(concat("svg class='chart' viewBox='0 0 ", chart_width, " ", chart_height,
                            "' role='img' aria-label='", description, "'"),
                     body_);
}

String row_bar(const ChartAxis& axis, double value, std::string_view style) {
  String body;
  for (int i = 0; i <= axis.steps(); ++i) {
    body += upright_line(axis.place(axis.tick(i)), axis.tick(i) == 0 ? "axis" : "grid");
  }
  if (std::isfinite(value)) {
    const double zero = axis.place(0);
    const double end = axis.place(value);
    body += concat("<rect class='", style, "' x='", percent_of_cell(std::min(zero, end)),
                   "' y='50%' width='", percent_of_cell(std::abs(end - zero)),
                   "' height='11' transform='translate(0 -5.5)'/>");
  }
  // The figure stands in the next cell.
  return html::element("svg class='bar' aria-hidden='true'", body);
}

String row_bar_ticks(const ChartAxis& axis) {
  String body;
  for (int i = 0; i <= axis.steps(); ++i) {
    const String x = percent_of_cell(axis.place(axis.tick(i)));
    body += html::element(concat("text class='middle' x='", x, "' y='13'"), axis.label(i));
  }
  return html::element("svg class='ticks' aria-hidden='true'", body);
}

}  // namespace covary
