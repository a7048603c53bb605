#include "models/scorecard/characteristics.hpp"

namespace covary {
namespace {

// Chernoff's bound on the binomial tail, at a level that allows for a card's many predictors. Both
// samples are finite, so their harmonic size counts.
bool is_beyond_chance(double share, double expected_share, double row_count,
                      double development_count) {
  constexpr double level = 1e-4;
  const double size =
      development_count > 0 ? 1 / (1 / row_count + 1 / development_count) : row_count;
  const double expected = std::max(expected_share, 1 / (development_count + 2));
  const auto term = [](double p, double q) { return p > 0 ? p * std::log(p / q) : 0; };
  return share > expected &&
         size * (term(share, expected) + term(1 - share, 1 - expected)) > -std::log(level);
}

}  // namespace

Vector<ClassShare> compute_class_shares(const SavedColumn& column, std::span<const Id> classes,
                                        std::span<const Id> outcomes, const Weights& weights) {
  Vector<ClassShare> shares(column.bins.size() + 1);
  Vector<std::array<double, no_outcome + 1>> sums(shares.size());  // of the weights, by outcome
  for (std::size_t row = 0; row < classes.size(); ++row) {
    sums[classes[row]][outcomes.empty() ? no_outcome : outcomes[row]] += weights[row];
    shares[classes[row]].n += weights.get_count(row);
  }
  double total = 0;
  for (const auto& [non_events, events, unknown] : sums) total += non_events + events + unknown;
  for (std::size_t i = 0; i < shares.size(); ++i) {
    const auto [non_events, events, unknown] = sums[i];
    shares[i].points = column.get_bin(i).points;
    shares[i].expected_share = column.get_bin(i).share;
    shares[i].share = (non_events + events + unknown) / total;
    if (events + non_events > 0) shares[i].event_rate = events / (events + non_events);
  }
  return shares;
}

std::optional<Diagnostic> detect_broken_inputs(const SavedColumn& column,
                                               std::span<const ClassShare> shares,
                                               double row_count) {
  constexpr double min_unknown_increase = 0.1;
  constexpr double min_stuck_share = 0.95;
  constexpr double min_stuck_increase = 0.2;
  double development_count = 0;
  for (const SavedBin& bin : column.bins) development_count += bin.n;
  const auto describe_increase = [&](DiagnosticCode code, const ClassShare& part,
                                     double min_increase) -> std::optional<Diagnostic> {
    const double share = std::min(part.share, 1.0);
    if (share - part.expected_share < min_increase ||
        !is_beyond_chance(share, part.expected_share, row_count, development_count))
      return std::nullopt;
    return Diagnostic(code, quote(column.name), to_digits(100 * share, 3),
                      to_digits(100 * part.expected_share, 3));
  };
  ClassShare unknown = shares.back();
  for (std::size_t i = 0; i < column.classes.size(); ++i) {
    if (!column.classes[i].has_missing) continue;
    unknown.share += shares[i].share;
    unknown.expected_share += shares[i].expected_share;
  }
  // A predictor that is mostly missing anyway is broken once it has lost most of its values.
  const double min_increase = std::min(min_unknown_increase, 0.75 * (1 - unknown.expected_share));
  if (auto problem = describe_increase(DiagnosticCode::unknown_inputs, unknown, min_increase))
    return problem;
  const ClassShare& largest = *std::ranges::max_element(shares, {}, &ClassShare::share);
  if (development_count == 0 || largest.share < min_stuck_share) return std::nullopt;
  // Likewise a predictor with a dominant class, once no row at all is outside that.
  return describe_increase(DiagnosticCode::constant_inputs, largest,
                           largest.share >= 1 ? 0 : min_stuck_increase);
}

}  // namespace covary
