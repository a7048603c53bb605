#include "statistics/evidence.hpp"

#include "base/buffer.hpp"
#include "base/key_sort.hpp"
#include "numeric/exact_sum.hpp"
#include "numeric/logarithms.hpp"

namespace covary {
namespace {

// The mean information value of a category of this size, whose events are hypergeometric.
double chance_information(Count size, Outcomes all, Cancellation& cancellation) {
  const auto real = [](Count count) { return static_cast<double>(count); };
  const double n = real(all.total());
  const double events = real(size) * real(all.events) / n;
  const double others = real(size) * real(all.non_events) / n;
  const double variance = events * real(all.non_events) / n * real(all.total() - size) / (n - 1);
  if (variance > 1e7) {
    // The logarithm's series about the mean, in central moments. The next term is under 1e-13.
    const double third = variance * (n - 2 * real(all.events)) / n * (n - 2 * real(size)) / (n - 2);
    const double a = 1 / events;
    const double b = 1 / others;
    return (variance * (a + b) + third * (b * b - a * a) / 2 +
            variance * variance * (a * a * a + b * b * b)) *
           (n / real(all.events) / real(all.non_events));
  }
  // Outwards from the mode, each probability from the last. It is 0 beyond the possible counts.
  const auto mode = static_cast<Count>(Int128{size + 1} * (all.events + 1) / (all.total() + 2));
  const auto ways_up = [&](Count k) { return real(all.events - k) * real(size - k); };
  const auto ways_down = [&](Count k) { return real(k) * real(all.non_events - size + k); };
  double sum = 0;
  double weights = 0;
  const auto add = [&](Count k, double weight) {
    cancellation.advance(16);
    sum += weight * weigh_evidence(as_effective({k, size - k}), as_effective(all)).iv.to_double();
    weights += weight;
  };
  constexpr double negligible = 1e-17;
  add(mode, 1);
  double weight = 1;
  for (Count k = mode; weight > negligible && ways_up(k) > 0; ++k) {
    add(k + 1, weight *= ways_up(k) / ways_down(k + 1));
  }
  weight = 1;
  for (Count k = mode; weight > negligible && ways_down(k) > 0; --k) {
    add(k - 1, weight *= ways_down(k) / ways_up(k - 1));
  }
  return sum / weights;
}

// With a zero count, both shares get half a row of the rarer outcome inside the logarithm. Adding
// to the counts instead would favour the rarer outcome, and could reverse the sign.
template <class Product, class Size>
Evidence evidence_in(OutcomesOf<Size> category, OutcomesOf<Size> all) {
  // Each share is scaled by 2 × events × non-events.
  const Product event_share = Product{2 * category.events} * all.non_events;
  const Product other_share = Product{2 * category.non_events} * all.events;
  const bool has_zero = category.events == 0 || category.non_events == 0;
  const Size half_row = has_zero ? std::max(all.events, all.non_events) : 0;
  const double woe = log_ratio(event_share + half_row, other_share + half_row);
  return {woe,
          WideFloat(event_share - other_share) / (Product{2 * all.events} * all.non_events) * woe};
}

}  // namespace

Evidence weigh_evidence(EffectiveOutcomes category, EffectiveOutcomes all) {
  const Outcomes rows{static_cast<Count>(category.events), static_cast<Count>(category.non_events)};
  const Outcomes all_rows{static_cast<Count>(all.events), static_cast<Count>(all.non_events)};
  const bool are_whole = as_effective(rows) == category && as_effective(all_rows) == all;
  return are_whole ? evidence_in<Int128>(rows, all_rows) : evidence_in<double>(category, all);
}

WideFloat total_information(std::span<const EffectiveOutcomes> categories, EffectiveOutcomes all,
                            Cancellation& cancellation, std::span<const Count> repeats) {
  ExactSum sum;
  for (std::size_t i = 0; i < categories.size(); ++i) {
    cancellation.advance(8);
    const WideFloat iv = weigh_evidence(categories[i], all).iv;
    sum.add_term(iv.signed_mantissa() * (repeats.empty() ? 1 : repeats[i]), iv.exponent());
  }
  return sum.total().rounded();
}

WideFloat information_beyond_chance(WideFloat iv, std::span<const EffectiveOutcomes> categories,
                                    EffectiveOutcomes all, Cancellation& cancellation,
                                    std::span<const Count> repeats) {
  const Outcomes whole = all.rounded();
  struct RepeatedSize {
    std::uint64_t key;
    Count count;
  };
  Buffer<RepeatedSize, 16> sizes;
  sizes.reserve(categories.size());
  for (std::size_t i = 0; i < categories.size(); ++i) {
    const Count size = std::min<Count>(std::llround(categories[i].total()), whole.total());
    sizes.emplace_back(static_cast<std::uint64_t>(size), repeats.empty() ? 1 : repeats[i]);
  }
  sort_by_key(sizes.span(), cancellation);
  for_each_tie(sizes.span(), [&](std::span<RepeatedSize> same, Count /*before*/, Count count) {
    const auto size = static_cast<Count>(same[0].key);
    iv = iv - WideFloat(chance_information(size, whole, cancellation)) * count;
  });
  return std::max(WideFloat(), iv);
}

}  // namespace covary
