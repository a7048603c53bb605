// The page's frame and its tables.
#include "rendering/scorecard_page.hpp"

#include <cmath>
#include <numeric>

#include "rendering/html.hpp"
#include "rendering/number_text.hpp"
#include "rendering/scorecard_sections.hpp"

namespace covary {
namespace scorecard_sections {
namespace {

using html::block;
using html::element;
using Predictor = SavedColumn;

constexpr std::size_t steps_a_row = 1024;

// The heading and its introduction are one box, which print keeps with what follows.
String section(std::string_view title, std::string_view introduction, std::string_view content) {
  return block("section",
               block("header", element("h2", title),
                     introduction.empty() ? String() : element("p class='aside'", introduction)),
               content);
}

// The same for all rates, so that columns line up.
int rate_decimals(const Validation& report) {
  return report.samples.empty()
             ? 1
             : percent_decimals(report.samples.front().check.observed_rate.value_or(0) / 2);
}

// The bands cover all scores, so that they suit both samples.
String describe_band(std::span<const GainsBand> bands, const GainsBand& band) {
  if (bands.size() == 1) return "all";
  const String high = short_decimal(band.high.as_double());
  if (band.number == 1) return concat("up to ", high);
  const String low = short_decimal(bands[band.number - 2].high.as_double() + 1);
  return band.number == bands.size() ? concat(low, " and up")
         : low == high               ? low
                                     : concat(low, " to ", high);
}

String gains(const Validation& report, Cancellation& cancellation) {
  String tables;
  for (std::size_t i = 0; i < report.samples.size(); ++i) {
    String rows;
    for (const GainsBand& band : report.samples[i].gains) {
      cancellation.advance(steps_a_row);
      rows += html::row(
          describe_band(report.samples[i].gains, band), decimal(band.mean_score, 0), whole(band.n),
          whole(band.events), percent(band.event_rate, rate_decimals(report)),
          decimal(band.lift, 2), percent(band.cumulative_events, 1), percent(band.approval_rate, 1),
          percent(band.approved_event_rate, rate_decimals(report)), decimal(band.ks, 3));
    }
    const String table = element(
        "table class='gains'",
        html::head("Scores", "Mean score", "Rows", "Events", "Event rate", "Lift",
                   "Events so\u00a0far", "Approval rate", "Event rate of\u00a0approved", "KS"),
        element("tbody", rows));
    tables += block("article", has_test(report) ? element("h3", sample_name(report, i)) : String(),
                    element("div class='scrolls'", table));
  }
  return section("Gains",
                 "Bands of the training scores, riskiest first. Lift is a band’s event rate over "
                 "the whole sample’s. “So far” "
                 "counts this band and the riskier ones. The approval figures are for a cut-off "
                 "that accepts this band and the safer ones.",
                 tables);
}

String stability(const Validation& report, Cancellation& cancellation) {
  const auto row = [](std::string_view name, const Stability& measured, double score_shift) {
    constexpr std::array readings{"stable", "stable, allowing for chance", "△ some shift",
                                  "▲ large shift"};
    const String reading = readings.at(static_cast<std::size_t>(measured.shift));
    return html::row(name, signed_decimal(score_shift, 1), decimal(measured.psi, 3),
                     measured.shift < Stability::Shift::moderate
                         ? reading
                         : element("strong class='warning'", reading));
  };
  const std::optional<Stability>& of_score = report.samples.back().check.stability;
  String rows = of_score ? row(element("strong", "The score"), *of_score,
                               std::reduce(report.score_shifts.begin(), report.score_shifts.end()))
                         : "";
  for (std::size_t i = 0; i < report.stabilities.size(); ++i) {
    cancellation.advance(steps_a_row);
    rows += row(html::name(report.card.predictors[i].name), report.stabilities[i],
                report.score_shifts[i]);
  }
  return section(
      "Stability",
      concat("The population stability index (PSI) measures how far a distribution "
             "moved from training to test. Once the part that chance gives is taken off, under ",
             Stability::moderate_from, " is stable, under ", Stability::large_from,
             " is some shift, and more is a large shift. The score shift is each predictor’s part "
             "of the change in the mean score, in points."),
      block("table class='stability'",
            html::head("Distribution of", "Score shift", "PSI", "Reading"),
            element("tbody", rows)));
}

// One scale for all predictors, so that a strong one looks strong.
ChartAxis woe_axis(const Validation& report, Cancellation& cancellation) {
  double least = 0;
  double most = 0;
  for (const Predictor& predictor : report.card.predictors) {
    cancellation.advance(predictor.classes.size());
    for (const SavedBin& one : predictor.bins) {
      if (!std::isfinite(one.woe)) continue;
      least = std::min(least, one.woe);
      most = std::max(most, one.woe);
    }
  }
  return {least, most, ChartAxis::Unit::number, 6};
}

String p_value_text(std::optional<double> p) {
  if (!p || !std::isfinite(*p)) return {};
  return *p < 0.001 ? String(" · p &lt; 0.001") : concat(" · p = ", decimal(p, 3));
}

String predictor_table(const Predictor& predictor, const ChartAxis& axis, int decimals,
                       Cancellation& cancellation) {
  // Classes outside the ranges stand apart, since they are no part of the trend.
  String ranges;
  String others;
  double iv = 0;
  for (std::size_t i = 0; i < predictor.bins.size(); ++i) {
    cancellation.advance(steps_a_row);
    const SavedBin& one = predictor.bins[i];
    iv += one.iv;
    (predictor.classes[i].range ? ranges : others) += html::row(
        html::text(one.label.empty() && predictor.classes[i].has_missing ? "missing" : one.label),
        whole(one.n), percent(one.event_rate, decimals),
        row_bar(axis, one.woe, one.woe > 0 ? "risky" : "safe"), signed_decimal(one.woe, 2),
        signed_decimal(static_cast<double>(one.points), 0));
  }
  if (predictor.fallback.points != 0)
    others += html::row(element("em", "any other value"), "", "", "", "",
                        signed_decimal(static_cast<double>(predictor.fallback.points), 0));
  const auto body = [](const String& rows) { return rows.empty() ? rows : block("tbody", rows); };
  return block(
      "article",
      element("header", element("h3", html::name(predictor.name)),
              element("p class='aside'", "IV ", decimal(iv, 3),
                      predictor.coefficient
                          ? concat(" · coefficient ", decimal(predictor.coefficient, 2))
                          : "",
                      p_value_text(predictor.p_value))),
      predictor.note.empty() ? String() : element("p class='aside'", html::text(predictor.note)),
      element("table class='classes'",
              html::head("Class", "Rows", "Event rate", row_bar_ticks(axis), "WoE", "Points"),
              body(ranges), body(others)));
}

String points(const Validation& report, Cancellation& cancellation) {
  const ChartAxis axis = woe_axis(report, cancellation);
  String tables;
  for (const Predictor& predictor : report.card.predictors) {
    tables += predictor_table(predictor, axis, rate_decimals(report), cancellation);
  }
  return section(
      "Predictors and points",
      concat("To score a row, start from ",
             element("strong", whole(report.card.base_points), " points"),
             " and add the points of its class in each table. The bars show the weight of "
             "evidence (WoE): right of 0 is riskier than average, left is safer. Predictors come "
             "strongest first; IV is the information value. Rows and rates are from training."),
      tables);
}

String left_out(const Validation& report, Cancellation& cancellation) {
  if (report.card.left_out.empty()) return section("Left out", "No column was left out.", "");
  String rows;
  for (const auto& [name, reason] : report.card.left_out) {
    cancellation.advance(steps_a_row);
    rows += html::row(html::name(name), html::text(reason));
  }
  return section(
      "Left out",
      concat("The card does not use ", counted(report.card.left_out.size(), "column"), "."),
      block("table class='left-out'", html::head("Column", "Why"), element("tbody", rows)));
}

String body(const Validation& report, Cancellation& cancellation) {
  const bool has_predictors = !report.card.predictors.empty();
  String out = block("header", element("p class='kind'", "Scorecard report"),
                     element("h1", html::name(report.card.table)),
                     element("p", "The event is ", html::name(report.target), " = ",
                             html::name(describe(report.card.event.view())), ". The card has ",
                             counted(report.card.predictors.size(), "predictor"), "."));
  if (!report.samples.empty()) {
    out += summary(report);
    // With one score for all rows, the charts would show nothing.
    if (has_predictors) out += section("Performance", "", charts(report, cancellation));
    if (!report.periods.empty())
      out += section("By period",
                     "Periods are numbered as in the table. Each is judged on its own. The charts "
                     "omit those with too few rows, if there are others.",
                     periods(report));
    out += gains(report, cancellation);
  }
  if (has_test(report)) out += stability(report, cancellation);
  if (has_predictors) out += points(report, cancellation);
  out += left_out(report, cancellation);
  return out;
}

}  // namespace
}  // namespace scorecard_sections

namespace {

String render_document(const Card& card, std::string_view body) {
  using html::block;
  const String head =
      block("head", "<meta charset='utf-8'/>\n",
            "<meta name='viewport' content='width=device-width, initial-scale=1'/>\n",
            block("title", "Scorecard: ", XmlText(card.table, html::max_name_width).escaped),
            block("style", scorecard_sections::style_sheet()));
  return concat("<!DOCTYPE html>\n<html lang='en'>\n", head, "<body><main>\n", body,
                "</main></body></html>\n");
}

}  // namespace

String scorecard_page(const Validation& report, Cancellation& cancellation) {
  return render_document(report.card, scorecard_sections::body(report, cancellation));
}

String render_note_page(const Card& card, const Diagnostic& note) {
  return render_document(card,
                         html::block("p class='remark'", "Note: ", html::text(note.render())));
}

}  // namespace covary
