#include "statistics/anova.hpp"

#include <algorithm>

#include "statistics/json.hpp"

namespace covary {
namespace {

JsonText list_groups(const Groups& summary, Cancellation& cancellation) {
  constexpr std::size_t usual_size = 96;
  JsonWriter json(cancellation, usual_size * summary.groups.size());
  json.within("[]", [&] {
    for_each_in_label_order(summary.groups, cancellation, [&](const Groups::Group& group) {
      json.within("{}", [&] {
        json.member("group", group.key);
        json.member("n", group.count);
        json.member("mean", Groups::mean(group).to_double());
        if (group.count == 1) return json.member("stddev", std::monostate());
        json.member("stddev", sqrt(Groups::variation(group) / (group.count - 1)).to_double());
      });
    });
  });
  return std::move(json).finish();
}

}  // namespace

// Each group's term has an exact numerator and is not negative, so rounding it is harmless. The
// terms are added exactly, so their order cannot show.
Anova::Anova(const Groups& summary, Cancellation& cancellation)
    : df_between(static_cast<Count>(summary.groups.size()) - 1),
      df_within(summary.n - df_between - 1) {
  ExactSum grand_total;
  summary.groups.for_each([&](const Groups::Group& group) { grand_total.add(group.payload.sum); });

  ExactSum gaps;
  ExactSum variations;
  summary.groups.for_each([&](const Groups::Group& group) {
    cancellation.advance(16);
    // n_g (mean_g - mean)² = (n Σ_g - n_g Σ)² / (n² n_g)
    const WideFloat gap =
        ExactSum::scaled_difference(summary.n, group.payload.sum, group.count, grand_total)
            .rounded();
    gaps.add(square(gap) / group.count);
    if (group.count > 1) variations.add(Groups::variation(group));
  });
  between = gaps.total().rounded() / square(summary.n);
  within = variations.total().rounded();
}

void anova(const Groups& summary, Report& report) {
  report.declare(
      "statistic p_value log10_p groups df_between df_within ss_between ss_within ss_total "
      "ms_between ms_within eta_squared omega_squared by_group");
  report.set("groups", summary.groups.size());
  if (report.is_full()) report.set("by_group", Figure{list_groups(summary, report.cancellation())});
  if (summary.groups.size() < 2) return report.undefined("fewer than 2 groups");

  const Anova test(summary, report.cancellation());
  if (report.is_full()) {
    report.set("df_between", test.df_between);
    report.set("df_within", test.df_within);
    report.set("ss_between", test.between);
    report.set("ss_within", test.within);
    report.set("ss_total", test.total());
    report.set("ms_between", test.ms_between());
    if (test.df_within > 0) report.set("ms_within", test.ms_within());
  }
  if (test.total().is_zero()) return report.undefined("argument 1 is constant");
  if (report.wants("eta_squared")) report.set("eta_squared", test.between / test.total());
  if (test.df_within == 0) return report.undefined("every group has only one row");
  if (report.is_answered()) return;
  report.set("statistic", test.f());
  if (report.is_answered()) return;
  report.set("omega_squared", test.omega_squared());
  report.set_p_value(test.tail());
}

// Welch (1951). Each group weighs n / variance.
void welch_anova(const Groups& summary, Report& report) {
  report.declare("statistic p_value log10_p groups df_between df_within");
  const auto k = static_cast<Count>(summary.groups.size());
  report.set("groups", k);
  if (k < 2) return report.undefined("fewer than 2 groups");

  struct Weighted {
    const Groups::Group* group;
    WideFloat weight;
    WideFloat mean;
  };
  Buffer<Weighted, 8> groups;
  bool has_single_row = false;
  summary.groups.for_each([&](const Groups::Group& group) {
    has_single_row = has_single_row || group.count < 2;
    if (has_single_row) return;
    report.cancellation().advance(16);
    groups.emplace_back(&group, Int128{group.count} * (group.count - 1) / Groups::variation(group),
                        WideFloat());
  });
  if (has_single_row) return report.undefined("a group has only one row");
  const Weighted heaviest =
      *std::ranges::max_element(groups, [](const Weighted& a, const Weighted& b) {
        return a.weight < b.weight || (!(b.weight < a.weight) && a.group->key < b.group->key);
      });
  if (heaviest.weight.is_infinite()) return report.undefined("a group is constant");

  const auto sum = [&](auto term) {
    ExactSum total;
    for (const Weighted& group : groups) total.add(term(group));
    report.cancellation().advance(groups.size());
    return total.total().rounded();
  };
  // Means are measured from that of the heaviest group, so that a common offset cancels exactly.
  for (Weighted& each : groups) each.mean = Groups::mean_difference(*each.group, *heaviest.group);
  const WideFloat weight = sum([](const Weighted& g) { return g.weight; });
  const WideFloat centre = sum([](const Weighted& g) { return g.weight * g.mean; }) / weight;
  const WideFloat spread =
      sum([&](const Weighted& g) { return g.weight * square(g.mean - centre); });
  const WideFloat lambda =
      sum([&](const Weighted& g) { return square(1 - g.weight / weight) / (g.group->count - 1); });

  const WideFloat f = spread / (k - 1) / (1 + 2 * (k - 2) * lambda / (k * k - 1));
  const double df_within = ((k * k - 1) / (3 * lambda)).to_double();
  report.set("statistic", f);
  report.set("df_between", k - 1);
  report.set("df_within", df_within);
  report.set_p_value(f_tail(f, static_cast<double>(k - 1), df_within));
}

}  // namespace covary
