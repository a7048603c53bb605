// Two kinds of step alternate. A sweep refits one effect at a time to what the others leave, at a
// pass over the rows each; it brings the fit close, and finds the columns that could still add
// something. A competition then weighs a bounded number of them together, without the rows.
#include "models/scorecard/joint_model.hpp"

#include <cmath>
#include <numeric>

#include "models/scorecard/competition.hpp"

namespace covary {
namespace {

class JointFit {
 public:
  JointFit(const Target& target, std::span<Candidate* const> candidates, ExecutionContext context)
      : target_(target),
        context_(context),
        intercept_(std::log(target.effective.events / target.effective.non_events)),
        odds_(target.column.size(), std::exp(intercept_)),
        information_(odds_.size()),
        scores_(odds_.size()) {
    for (Candidate* candidate : candidates) {
      if (!candidate->alone) continue;
      Member& member = members_.emplace_back(Member{*candidate, *candidate->alone});
      std::ranges::fill(member.effect.values, 0);
    }
    shift_rows({}, {});
  }

  FittedCard fit(const ClassOptions& options) {
    sweep(true);
    for (int round = 0; round < 2; ++round) {
      compete();
      sweep(false);
    }
    for (int round = 0; round < 2; ++round) {
      for (Member& member : members_) {
        if (member.is_in) put_in_classes(member, options);
      }
    }
    return finish();
  }

 private:
  struct Member {
    const FineBins& bins() const { return candidate.bins; }

    Candidate& candidate;
    Effect effect;
    std::optional<Classing> classing = {};
    bool is_in = false;
    bool is_left_to_sweeps = false;  // it is in, but the last competition had no capacity for it
    double agreement = 1;            // the correlation of its effects alone and beside the others

    int competitions = 0;
    double evidence = 0;  // beside the others
  };

  // Adds to the log odds of each bin's rows. Odds are multiplied, which spares an exponential a
  // row.
  void shift_rows(std::span<const Id> codes, std::span<const double> changes, bool is_last = true) {
    context_.cancellation.advance(odds_.size());
    Vector<double> factors(changes.size());
    std::ranges::transform(changes, factors.begin(),
                           [](double change) { return std::exp(change); });
    for (std::size_t row = 0; row < codes.size(); ++row) odds_[row] *= factors[codes[row]];
    if (!is_last) return;
    const Id* const events = target_.coding.codes.data();
    for (std::size_t row = 0; row < odds_.size(); ++row) {
      const double q = 1 / (1 + odds_[row]);
      information_[row] = q * (1 - q);
      scores_[row] = static_cast<int>(events[row]) - (1 - q);
    }
    for (std::size_t row = 0; !target_.weights.are_uniform() && row < odds_.size(); ++row) {
      information_[row] *= target_.effective_weights[row];
      scores_[row] *= target_.effective_weights[row];
    }
  }

  BinSums sums_of(const Member& member) {
    context_.cancellation.advance(odds_.size());
    BinSums sums(member.effect.size());
    const Id* const codes = member.bins().table.coding.codes.data();
    for (std::size_t row = 0; row < odds_.size(); ++row) {
      sums.information[codes[row]] += information_[row];
      sums.score[codes[row]] += scores_[row];
    }
    return sums;
  }

  void set_effect(Member& member, Vector<double> values, bool is_last = true) {
    member.effect.values.swap(values);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = member.effect.values[i] - values[i];
    shift_rows(member.bins().table.coding.codes, values, is_last);
  }

  static double mean_of(std::span<const double> values, std::span<const double> weights) {
    return std::inner_product(values.begin(), values.end(), weights.begin(), 0.0) /
           std::max(std::accumulate(weights.begin(), weights.end(), 0.0), 1e-300);
  }

  // A column stays if its Bayes factor is over 1, and its effect does not run against its own
  // evidence, which could not be explained to an applicant.
  static bool judge(Member& member, double evidence, std::span<const double> values) {
    Vector<double> rows;
    for (std::size_t i = 0; i < values.size(); ++i)
      rows.push_back(member.bins().table.effective[i].total());
    const Vector<double>& alone = member.candidate.alone.value().values;
    const double mean = mean_of(alone, rows);
    const double joint_mean = mean_of(values, rows);
    std::array<double, 3> sums{};  // of the products, and of each effect's squares
    for (std::size_t i = 0; i < values.size(); ++i) {
      const double x = values[i] - joint_mean;
      const double y = alone[i] - mean;
      sums = {sums[0] + rows[i] * x * y, sums[1] + rows[i] * x * x, sums[2] + rows[i] * y * y};
    }
    member.evidence = evidence;
    member.agreement = sums[0] == 0 ? 0 : sums[0] / std::sqrt(sums[1] * sums[2]);
    return member.candidate.must_stay || (evidence > 0 && member.agreement > 0);
  }

  // After the first, it leaves the choice to the competitions, but for the effects that those lack.
  void sweep(bool is_first) {
    for (Member& member : members_) {
      const bool decides = is_first || member.effect.is_large() || member.is_left_to_sweeps;
      if (!decides && !member.is_in && member.competitions > 0) continue;
      const BinSums sums = sums_of(member);
      auto [values, evidence] =
          member.effect.refit(sums, decides || !member.is_in ? 2 : 0, context_.cancellation);
      const bool was_in = member.is_in;
      if (decides || !was_in) member.is_in = judge(member, evidence, values) && decides;
      if (was_in && !member.is_in)
        values.assign(values.size(), mean_of(member.effect.values, sums.information));
      if (was_in || member.is_in) set_effect(member, std::move(values));
    }
  }

  // Those that are in, then those that might be, as far as the matrix has capacity.
  Vector<Member*> choose_entrants() {
    constexpr std::size_t max_term_count = 1000;
    Vector<Member*> entrants;
    for (Member& member : members_) {
      const bool has_hope = std::max(member.evidence, member.candidate.evidence) > -1;
      if (!member.effect.is_large() && (member.is_in || has_hope)) entrants.push_back(&member);
    }
    const auto priority = [](const Member* member) {
      return std::tuple(!member->candidate.must_stay, !member->is_in, member->competitions,
                        -member->evidence, member);
    };
    std::ranges::sort(entrants,
                      [&](const Member* a, const Member* b) { return priority(a) < priority(b); });
    std::size_t terms = 0;
    std::erase_if(entrants, [&](Member* member) {
      terms += member->effect.size();
      member->is_left_to_sweeps = member->is_in && terms > max_term_count;
      return terms > max_term_count;
    });
    std::ranges::sort(entrants);
    return entrants;
  }

  void compete() {
    const Vector<Member*> entrants = choose_entrants();
    Vector<Competition::Entrant> list;
    Vector<double> responses = scores_;
    for (Member* member : entrants) {
      ++member->competitions;
      list.push_back({&member->bins(), &member->effect});
      const Id* const codes = member->bins().table.coding.codes.data();
      for (std::size_t row = 0; member->is_in && row < responses.size(); ++row)
        responses[row] += information_[row] * member->effect.values[codes[row]];
    }
    const bool is_worth_threads = entrants.size() * odds_.size() >= cells_worth_a_thread;
    Competition competition(std::move(list), information_, responses,
                            {context_.cancellation, is_worth_threads ? context_.workers : 0});
    Vector<bool> was_in;
    for (std::size_t i = 0; i < entrants.size(); ++i) {
      was_in.push_back(entrants[i]->is_in);
      competition.let_in(i, was_in[i]);
    }
    // The weakest first, so that of two alike the stronger stays; and back again.
    for (int round = 0; round < 3; ++round) {
      for (std::size_t turn = 0; turn < entrants.size(); ++turn) {
        const std::size_t i = round % 2 == 0 ? entrants.size() - 1 - turn : turn;
        const double evidence = competition.judge(i);
        competition.let_in(
            i, entrants[i]->is_in = judge(*entrants[i], evidence, competition.estimate(i)));
      }
    }
    for (std::size_t i = 0; i < entrants.size(); ++i) {
      Member& member = *entrants[i];
      if (!was_in[i] && !member.is_in) continue;
      Vector<double> values =
          member.is_in ? competition.estimate(i) : Vector<double>(member.effect.size());
      const Vector<double>& weights = competition.information_of(i);
      const double shift = mean_of(member.effect.values, weights) - mean_of(values, weights);
      for (std::size_t bin = 0; bin < values.size(); ++bin) {
        const double before = member.effect.values[bin];
        values[bin] = member.is_in ? std::clamp(values[bin] + shift, before - Effect::longest_step,
                                                before + Effect::longest_step)
                                   : shift;
      }
      set_effect(member, std::move(values), false);
    }
    shift_rows({}, {});
  }

  void put_in_classes(Member& member, const ClassOptions& options) {
    const BinSums sums = sums_of(member);
    const Classing& classing = member.classing.emplace(
        member.bins(), member.effect.refit(sums, 0, context_.cancellation).values, sums.information,
        options, context_.cancellation, !member.candidate.must_stay || member.agreement > 0);
    set_effect(member, classing.values);
  }

  FittedCard finish() {
    // The intercept last, so that the card expects as many events as there were.
    for (int step = 0; step < 3; ++step) {
      const double change = std::clamp(
          std::accumulate(scores_.begin(), scores_.end(), 0.0) /
              std::max(std::accumulate(information_.begin(), information_.end(), 0.0), 1e-9),
          -1.0, 1.0);
      intercept_ += change;
      shift_rows(target_.coding.codes, std::array{change, change});
    }
    FittedCard card{intercept_ + std::log(target_.odds_factor), {}, {}, {}};
    for (Member& member : members_) {
      if (!member.classing || (member.classing->is_flat() && !member.candidate.must_stay)) {
        card.log_odds += member.effect.values[0];
        member.candidate.reason =
            member.classing
                ? Diagnostic(DiagnosticCode::one_class, member.candidate.get_bayes_factor())
            : member.evidence > 0
                ? Diagnostic(DiagnosticCode::reversed_effect, to_digits(member.agreement, 2))
                : Diagnostic(DiagnosticCode::adds_too_little, round_bayes_factor(member.evidence));
        continue;
      }
      FittedCard::Predictor& predictor = card.predictors.emplace_back(FittedCard::Predictor{
          &member.candidate, member.bins().merged(member.classing->class_of, target_), {}});
      predictor.log_odds.resize(predictor.classes.size());
      for (std::size_t bin = 0; bin < member.effect.size(); ++bin)
        predictor.log_odds[member.classing.value().class_of[bin]] = member.effect.values[bin];
    }
    return card;
  }

  const Target& target_;
  ExecutionContext context_;
  double intercept_;
  Vector<Member> members_;
  // By row.
  Vector<double> odds_;
  Vector<double> information_;
  Vector<double> scores_;
};

}  // namespace

FittedCard fit_joint_model(const Target& target, std::span<Candidate* const> candidates,
                           const ClassOptions& options, ExecutionContext context) {
  return JointFit(target, candidates, context).fit(options);
}

}  // namespace covary
