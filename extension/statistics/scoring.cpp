#include "statistics/scoring.hpp"

#include <algorithm>

#include "statistics/evidence.hpp"
#include "statistics/json.hpp"
#include "statistics/ranks.hpp"
#include "summaries/moments.hpp"

namespace covary {
namespace {

// Sets "events" and "non_events". Returns the id of the events, if there are both.
std::optional<Id> report_outcomes(const LabelCounts& flags, Outcomes& all, Report& report) {
  std::optional<Id> event;
  flags.for_each([&](const auto& flag) {
    const bool is_event = flag.key == Label::integer(1);
    (is_event ? all.events : all.non_events) = flag.count;
    if (is_event) event = flags.id_of(flag);
  });
  report.set("events", all.events);
  report.set("non_events", all.non_events);
  if (flags.size() == 2) return event;
  report.undefined(event ? "there are no non-events" : "there are no events");
  return std::nullopt;
}

JsonText list_categories(const LabelCounts& labels, std::span<const EffectiveOutcomes> by_id,
                         EffectiveOutcomes all, Cancellation& cancellation) {
  auto ids = ids_in_label_order(labels, cancellation);
  Id* const missing = std::ranges::find_if(ids, [&](Id id) { return labels[id].key.is_missing(); });
  if (missing != ids.end()) std::rotate(missing, missing + 1, ids.end());
  constexpr std::size_t usual_size = 112;
  JsonWriter json(cancellation, usual_size * ids.size());
  json.within("[]", [&] {
    for (const Id id : ids) {
      const Evidence evidence = weigh_evidence(by_id[id], all);
      json.within("{}", [&] {
        json.member("label", labels[id].key);
        json.member("events", by_id[id].rounded().events);
        json.member("non_events", by_id[id].rounded().non_events);
        json.member("woe", evidence.woe);
        json.member("iv", evidence.iv.to_double());
      });
    }
  });
  return std::move(json).finish();
}

// DeLong, DeLong and Clarke-Pearson (1988). A row's placement is the share of the other sample
// that lies below it; the variance of the AUC is that of the mean placement, summed over both.
class Placements {
 public:
  void add(const TwoSampleRun& run) {
    of_1_.add({run.twice_wins_1(), 0}, run.size_1);
    of_2_.add({run.twice_wins_2(), 0}, run.size_2);
  }

  WideFloat standard_error(const TwoSamples& two) const {
    const auto part = [](const PowerSums& sums, Count size) {
      return sums.scaled_variation(size).rounded() / (size - 1);
    };
    return sqrt(part(of_1_, two.size_1) + part(of_2_, two.size_2)) / (2 * two.pairs());
  }

 private:
  PowerSums of_1_;
  PowerSums of_2_;
};

}  // namespace

void information_value(const Contingency& table, Report& report) {
  report.declare("iv iv_adjusted events non_events levels categories");
  const auto levels = static_cast<Count>(table.columns.size());
  report.set("levels", levels);
  Outcomes rows;
  const auto event = report_outcomes(table.rows, rows, report);
  if (!event) return;
  if (levels < 2) return report.undefined("argument 2 has fewer than 2 labels");

  const EffectiveOutcomes all = as_effective(rows);
  Buffer<EffectiveOutcomes, 16> by_id;
  by_id.resize(table.columns.id_limit());
  table.for_each_cell([&](const Contingency::CellCounts& cell) {
    EffectiveOutcomes& category = by_id[cell.place.column];
    (cell.place.row == *event ? category.events : category.non_events) =
        static_cast<double>(cell.observed);
  });
  Cancellation& cancellation = report.cancellation();
  const WideFloat iv = total_information(by_id.span(), all, cancellation);
  report.set("iv", iv);
  if (report.is_answered()) return;
  report.set("iv_adjusted", information_beyond_chance(iv, by_id.span(), all, cancellation));
  report.set("categories", Figure{list_categories(table.columns, by_id.span(), all, cancellation)});
}

void auc(Samples&& samples, Report& report) {
  report.declare("auc gini ks std_error ci_low ci_high events non_events");
  Outcomes all;
  const auto event = report_outcomes(samples.labels, all, report);
  if (!event) return;
  TwoSamples two{{all.events, all.non_events}, *event};
  Placements placements;
  std::move(samples.rows).consume(report.cancellation(), [&](auto rows) {
    two.compare(rows, report.cancellation(), [&](const TwoSampleRun& run) {
      if (report.is_full()) placements.add(run);
    });
  });
  report.set("auc", two.auc());
  if (report.is_answered()) return;
  report.set("gini", WideFloat(two.net_wins()) / two.pairs());
  report.set("ks", two.ks());
  if (all.events < 2 || all.non_events < 2) return;
  const WideFloat error = placements.standard_error(two);
  report.set("std_error", error);
  report.set("ci_low", std::max(WideFloat(), two.auc() - error * normal_critical_value));
  report.set("ci_high", std::min(WideFloat(1), two.auc() + error * normal_critical_value));
}

}  // namespace covary
