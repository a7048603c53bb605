#include "models/screening/selection.hpp"

#include "models/screening/redundancy.hpp"
#include "numeric/linear/collinearity.hpp"

namespace covary {
namespace {

// Three digits, or more if those would not tell the figure from the limit that it is compared with.
String figure_beside(double value, double limit) {
  if (std::isinf(value)) return "infinite";
  for (int digits = 3;; ++digits) {
    const double shown = to_digits(value, digits);
    if (shown == value || (shown != limit && (shown < limit) == (value < limit)))
      return concat(shown);
  }
}

// Of two tests the better counts, at twice its p (Bonferroni).
Score::Measure p_value_of(const Score& score) {
  if (!score.test) return std::nullopt;
  const double p = score.test->tail.p;
  return score.trend_p_value ? std::min({1.0, 2 * p, 2 * *score.trend_p_value}) : p;
}

constexpr double false_discovery_rate = 0.05;

String describe_weakness(const Score& score, Score::Measure q_value, const Limits& limits) {
  const double min_strength = limits.min_strength.value_or(0);
  if (!score.appraisal.is_usable()) {
    return concat("Its kind is ", name_of(score.appraisal.kind), " (",
                  score.appraisal.notes.render(), ").");
  }
  if (!score.strength || !q_value) return "It has too few rows for each level to be tested.";
  if (*q_value > false_discovery_rate) {
    return concat("Its q-value, ", figure_beside(*q_value, false_discovery_rate), ", is over ",
                  false_discovery_rate, ", so it may be noise.");
  }
  if (*score.strength >= min_strength) return {};
  return concat("Its strength, ", figure_beside(*score.strength, min_strength), ", is under ",
                min_strength, ".");
}

// Takes candidates strongest first, so that none is dropped for a weaker one.
class ShortList {
 public:
  ShortList(const Target& target, Vector<const ScoredColumn*> candidates, const Limits& limits,
            Cancellation& cancellation)
      : is_for_event_(target.type == Target::Type::event),
        candidates_(std::move(candidates)),
        limits_(limits),
        cancellation_(cancellation),
        correlations_(model_correlations(target, candidates_, cancellation)),
        collinearity_(correlations_) {}

  // Keeps the candidate at this place, or says why not.
  String offer(std::size_t place) {
    String reason = why_repeated(place);
    const bool is_in_model = correlations_(place, place) > 0;
    if (reason.empty() && is_in_model) reason = why_collinear(place);
    if (!reason.empty()) return reason;
    kept_.push_back(place);
    if (is_in_model) collinearity_.add(place, cancellation_);
    return {};
  }

 private:
  String name_at(std::size_t place) const { return quote(candidates_[place]->column->name()); }

  String why_repeated(std::size_t place) {
    const double limit = limits_.max_corr;
    for (const std::size_t other : kept_) {
      const auto [measure, size] =
          is_for_event_
              ? Association{"correlation as weights of evidence",
                            std::abs(correlations_(place, other))}
              : association(*candidates_[place], *candidates_[other], limit, cancellation_);
      if (size <= limit) continue;
      return concat("It repeats ", name_at(other), ": their ", measure, ", ",
                    figure_beside(size, limit), ", is over ", limit, ".");
    }
    return {};
  }

  String why_collinear(std::size_t place) const {
    const double limit = limits_.max_vif;
    if (collinearity_.partner(place) == place) return {};
    if (const double own = collinearity_.vif_on_joining(place); own > limit) {
      return concat("Its VIF, ", figure_beside(own, limit), ", is over ", limit,
                    ": stronger columns explain it, chiefly ",
                    name_at(collinearity_.partner(place)), ".");
    }
    const auto [other, vif] = collinearity_.largest_on_joining(place);
    if (vif <= limit) return {};
    return concat("With it the VIF of the stronger ", name_at(other), " would be ",
                  figure_beside(vif, limit), ", which is over ", limit, ".");
  }

  bool is_for_event_;
  Vector<const ScoredColumn*> candidates_;
  const Limits& limits_;
  Cancellation& cancellation_;
  SweptMatrix<double> correlations_;
  Collinearity collinearity_;
  Vector<std::size_t> kept_;
};

String why_kept(const Score& score, double q_value, const Limits& limits) {
  const String note = score.appraisal.notes.render();
  return concat("Its strength is ",
                figure_beside(score.strength.value_or(0), limits.min_strength.value_or(0)),
                " with a q-value of ", figure_beside(q_value, false_discovery_rate),
                ", and it repeats no stronger column.",
                note.empty() ? "" : concat(" Note: ", note, "."));
}

// False only if the predictor is sure to be dropped as weak. A q-value is never below its p-value.
bool could_keep(const Score& score, const Limits& limits) {
  return p_value_of(score) <= false_discovery_rate && score.strength >= limits.min_strength;
}

// The scores are strongest first, and those that could be kept still have their rows.
Vector<Verdict> judge(const RankedTarget& ranked, std::span<const ScoredColumn> scores,
                      const Limits& limits, Cancellation& cancellation) {
  Vector<Score::Measure> p_values;
  for (const ScoredColumn& score : scores)
    p_values.push_back(get_exclusion_reason(score, *score.column) ? std::nullopt
                                                                  : p_value_of(score));
  const Vector<Score::Measure> q = q_values(std::move(p_values));

  Vector<Verdict> verdicts;
  Vector<const ScoredColumn*> candidates;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    const auto exclusion = get_exclusion_reason(scores[i], *scores[i].column);
    String reason = exclusion ? exclusion->render() : describe_weakness(scores[i], q[i], limits);
    verdicts.push_back({i + 1, scores[i].name, scores[i].strength, false, std::move(reason),
                        scores[i].column->diagnostics()});
  }
  for (std::size_t i = 0; i < scores.size(); ++i) {
    for (std::size_t j = 0; j < scores.size() && verdicts[i].reason.empty(); ++j) {
      if (verdicts[j].reason.empty() &&
          is_only_a_refinement(scores[i], scores[j], ranked, cancellation))
        verdicts[i].reason = concat("Its levels lie inside those of ", quote(scores[j].name),
                                    ", and add no more to it than chance would.");
    }
    if (verdicts[i].reason.empty()) candidates.push_back(&scores[i]);
  }
  ShortList short_list(ranked.target, std::move(candidates), limits, cancellation);
  for (std::size_t i = 0, place = 0; i < scores.size(); ++i) {
    if (verdicts[i].reason.empty()) verdicts[i].reason = short_list.offer(place++);
    verdicts[i].is_kept = verdicts[i].reason.empty();
    if (verdicts[i].is_kept) verdicts[i].reason = why_kept(scores[i], q[i].value_or(0), limits);
  }
  return verdicts;
}

}  // namespace

// Ids and dates tell when a row was made, which is no guide to later rows.
std::optional<Diagnostic> get_exclusion_reason(const Score& score, const Column& column) {
  if (column.reading().is_named) return std::nullopt;
  if (score.appraisal.kind == Kind::date) return Diagnostic(DiagnosticCode::predictor_is_date);
  if (score.appraisal.is_probable_id) return Diagnostic(DiagnosticCode::predictor_is_id);
  return std::nullopt;
}

Vector<Verdict> select_features(const TrainingData& sample, const ScreenOptions& options,
                                Limits limits, ExecutionContext context) {
  limits.min_strength = limits.min_strength.value_or(sample.target.event ? 0.02 : 0);
  const RankedTarget target(sample.target, context.cancellation);
  Vector<ScoredColumn> scores(sample.predictors.size());
  for_each_predictor(
      sample, context, [&](std::size_t i, SortedColumn* values, Cancellation& cancellation) {
        scores[i] = {target, sample.predictors[i], values, options.bins, cancellation};
        if (!could_keep(scores[i], limits)) scores[i].drop_rows();
      });
  sort_strongest_first(scores);
  return judge(target, scores, limits, context.cancellation);
}

}  // namespace covary
