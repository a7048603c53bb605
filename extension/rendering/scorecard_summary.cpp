// The top of the page: the headline figures, and in plain words what they do and do not show.
#include <cmath>

#include "rendering/html.hpp"
#include "rendering/number_text.hpp"
#include "rendering/scorecard_sections.hpp"

namespace covary::scorecard_sections {
namespace {

using html::block;
using html::element;
using Sample = Validation::Sample;

template <class... Parts>
String finding(std::string_view verdict, const Parts&... evidence) {
  return block("p", element("strong", verdict), " ", evidence...);
}

String interval(const CardCheck& sample) {
  if (!sample.auc_low || !sample.auc_high) return "AUC has no interval";
  return concat("95% interval of AUC: ", decimal(sample.auc_low, 3), " to ",
                decimal(sample.auc_high, 3));
}

String headline(const Validation& report, std::size_t index) {
  const CardCheck& sample = report.samples[index].check;
  const auto figure = [](std::string_view name, std::optional<double> value) {
    return element("div", element("dt", name), element("dd class='figure'", decimal(value, 3)));
  };
  return block(
      "div class='sample'",
      element("h3", sample_name(report, index), " ", html::name(report.samples[index].table)),
      element("dl", figure("AUC", sample.auc), figure("Gini", 2 * sample.auc.value_or(0.5) - 1),
              figure("KS", sample.ks)),
      element("p", interval(sample), "<br/>", counted(sample.n, "row"), ", ",
              counted(static_cast<std::uint64_t>(sample.events.value_or(0)), "event"), "<br/>",
              report.card.weight ? "Weighted event" : "Event", " rate ",
              percent(sample.observed_rate.value_or(0)), ", predicted ",
              percent(sample.expected_rate)));
}

std::string_view ranking_verdict(const Sample& sample) {
  constexpr std::array words{"There is too little data to say how well the card ranks risk.",
                             "The card ranks risk the wrong way round.",
                             "The card is not shown to rank risk better than chance.",
                             "The card ranks risk weakly.",
                             "The card ranks risk fairly well.",
                             "The card ranks risk well.",
                             "The card ranks risk very well."};
  return words.at(static_cast<std::size_t>(sample.ranking));
}

// What the bands nearest to the riskiest fifth hold, unless ties leave no cut near there.
String riskiest_rows(const Sample& sample) {
  const auto band =
      std::ranges::min_element(sample.gains, [](const GainsBand& a, const GainsBand& b) {
        return std::abs(a.cumulative_share - 0.2) < std::abs(b.cumulative_share - 0.2);
      });
  if (band == sample.gains.end() || !(band->cumulative_share <= 0.5)) return {};
  return concat(" The riskiest ", percent(band->cumulative_share, 0), " of rows hold ",
                percent(band->cumulative_events, 0), " of the events.");
}

String ranking(const Validation& report) {
  if (report.card.predictors.empty()) {
    return finding("The card is empty.", "It uses no predictor, so every row gets the same score, ",
                   whole(report.card.base_points), ", and it cannot rank risk.");
  }
  const Sample& sample = report.samples.back();
  if (!sample.check.auc) return finding("The ranking could not be measured.", "");
  return finding(ranking_verdict(sample), has_test(report) ? "In the test sample" : "In these rows",
                 ", a row with the event scores lower than a row without it ",
                 percent(sample.check.auc, 0), " of the time, where chance would give 50%.",
                 riskiest_rows(sample));
}

String shift(const CardCheck& check) {
  if (!check.stability) return {};
  constexpr std::array words{"is stable", "has moved no more than chance explains",
                             "has shifted somewhat", "has shifted a lot"};
  return concat("The distribution of scores ",
                words.at(static_cast<std::size_t>(check.stability->shift)), " (PSI ",
                decimal(check.stability->psi, 3), ").");
}

String validation(const Validation& report) {
  if (report.is_test_the_training) {
    return finding("The test sample is the training sample.",
                   "It is no independent check, and the figures may flatter the card.");
  }
  const CardCheck& check = report.samples.back().check;
  const String aucs = report.development
                          ? concat("AUC is ", decimal(check.auc, 3), " there and ",
                                   decimal(report.development->auc, 3), " in training. ")
                          : String();
  const String rates = concat("The event rate is ", percent(check.observed_rate.value_or(0)),
                              " where the card predicts ", percent(check.expected_rate),
                              ", and the calibration slope is ", decimal(check.slope, 2), ". ");
  const char* where = has_test(report) ? " on the test sample." : " on these rows.";
  String alarms;
  if (!check.broken_inputs.empty())
    alarms += finding(concat("Some inputs are broken", where),
                      html::text(check.broken_inputs.render()), ".");
  if (check.is_weaker) alarms += finding(concat("It ranks less well", where), aucs);
  if (check.is_miscalibrated) alarms += finding(concat("The card is miscalibrated", where), rates);
  if (check.is_shifted())
    alarms += finding(concat("The population is different", where), shift(check));
  if (!alarms.empty()) return alarms;
  if (!has_test(report)) {
    return finding("There is no test sample.",
                   "All figures are from the rows given. If the card was fitted on those rows, the "
                   "figures may flatter it: check it on other rows before relying on it.");
  }
  return finding(check.has_too_few_rows
                     ? "The test sample has too few rows to tell whether the card holds."
                     : "The card holds on the test sample.",
                 aucs, rates, shift(check));
}

double probability_at(const Validation& report, double score) {
  const double odds = report.card.scale.odds *
                      std::exp2((score - report.card.scale.points) / report.card.scale.pdo);
  // No score means certainty, though its probability may round to that.
  return std::clamp(1 / (1 + odds), 1e-10, 1 - 1e-10);
}

String scale(const Validation& report) {
  const ChartAxis axis = score_axis(report);
  String scores = element("th scope='row'", "Score");
  String risks = element("th scope='row'", "Risk");
  for (int i = 0; i <= axis.steps(); ++i) {
    const double risk = probability_at(report, axis.tick(i));
    scores += element("td", axis.label(i));
    risks += element("td", percent(risk, risk >= 0.1 ? 0 : std::min(percent_decimals(risk), 2)));
  }
  return finding("A higher score is safer.", "More points mean less risk that ",
                 html::name(report.target), " is ", html::name(describe(report.card.event.view())),
                 ". At ", short_decimal(report.card.scale.points),
                 " points the card puts the odds against the event at ",
                 short_decimal(report.card.scale.odds), " to 1, a risk of ",
                 percent(probability_at(report, report.card.scale.points)), ". Every ",
                 short_decimal(report.card.scale.pdo), " points more double those odds.") +
         block("div class='scrolls'",
               element("table class='scale'", element("tr", scores), element("tr", risks)));
}

String remarks(const Validation& report) {
  String out;
  if (!report.notes.empty())
    out += block("p class='remark'", "Note: ", html::text(report.notes.render()));
  if (report.card.weight) {
    out += block("p class='remark'", "Rates, shares and statistics are weighted by ",
                 html::name(*report.card.weight), ". Counts are of rows.");
  }
  for (const Sample& sample : report.samples) {
    if (sample.rows_with_unseen == 0) continue;
    out += block("p class='remark'", "In ", html::name(sample.table), ", ",
                 counted(sample.rows_with_unseen, "row"),
                 " had a label or missing value that training never saw. It gets the predictor’s "
                 "fallback points.");
  }
  return out;
}

}  // namespace

String summary(const Validation& report) {
  String findings = ranking(report);
  if (!report.card.predictors.empty()) findings += validation(report) + scale(report);
  String headlines;
  for (std::size_t i = 0; i < report.samples.size(); ++i) headlines += headline(report, i);
  return block("section class='summary'", findings, block("div class='samples'", headlines),
               block("p class='aside'",
                     "AUC is the chance that an event scores lower than a non-event, with ties "
                     "counted as half. Gini is 2 × AUC − 1. KS is the widest gap between the "
                     "shares of events and of non-events under a cut-off. For all three, 1 is "
                     "perfect."),
               remarks(report));
}

}  // namespace covary::scorecard_sections
