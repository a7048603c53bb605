#include "models/scorecard/number_bins.hpp"

#include "models/screening/cuts.hpp"

namespace covary {
namespace {

using Run = SortedColumn::Run;

// A likelihood-ratio statistic of this size is a clear difference.
constexpr double min_clear_gain = 8;

double compute_log_likelihood(EffectiveOutcomes rows) {
  const auto term = [&](double count) {
    return count > 0 ? count * std::log(count / rows.total()) : 0;
  };
  return term(rows.events) + term(rows.non_events);
}

// The G statistic of `part` against the other rows of `all` (Sokal and Rohlf 1981).
double compute_split_gain(EffectiveOutcomes part, EffectiveOutcomes all) {
  return 2 * (compute_log_likelihood(part) + compute_log_likelihood(all - part) -
              compute_log_likelihood(all));
}

EffectiveOutcomes get_outcomes(const Target& target, const SingleRow& value) {
  return target.effective_row(SortedColumn::get_row(value), SortedColumn::tag_of(value));
}

EffectiveOutcomes sum_outcomes(const SortedColumn& values, const Target& target, Run run) {
  EffectiveOutcomes sum;
  for (const SingleRow& value : values.get_rows(run)) sum += get_outcomes(target, value);
  return sum;
}

// `ordinary` are the positions between the codes of both ends.
bool contradicts_trend(const SortedColumn& values, const Target& target, Run code, Run ordinary) {
  // The nearest tenth of the ordinary rows, and the next three tenths.
  const bool is_low = code.start < ordinary.start;
  const auto take_nearest = [&](std::uint64_t size) {
    return sum_outcomes(values, target,
                        is_low ? Run{ordinary.start, values.run_at(ordinary.start + size).end}
                               : Run{values.run_at(ordinary.end - 1 - size).start, ordinary.end});
  };
  const EffectiveOutcomes near = take_nearest(ordinary.size() / 10);
  const EffectiveOutcomes far = take_nearest(ordinary.size() * 2 / 5) - near;
  const EffectiveOutcomes own = sum_outcomes(values, target, code);
  const bool continues_trend =
      (own.event_rate(1) - near.event_rate(1)) * (near.event_rate(1) - far.event_rate(1)) > 0;
  return !continues_trend &&
         compute_split_gain(own, EffectiveOutcomes(near) += own) >= min_clear_gain;
}

Vector<Run> find_code_runs(const SortedColumn& values, const Target& target) {
  Vector<Run> runs = find_codes(values);
  std::erase_if(runs, [&](Run run) {
    return is_foot(values, run) || std::isinf(values[run.start].as_double());
  });
  Run ordinary{0, values.size()};
  for (const Run run : runs) {
    const bool is_low = run.start < values.size() - run.end;
    if (is_low) ordinary.start = std::max(ordinary.start, run.end);
    if (!is_low) ordinary.end = std::min(ordinary.end, run.start);
  }
  if (ordinary.start >= ordinary.end) return runs;
  const double min = values[ordinary.start].as_double();
  const double max = values[ordinary.end - 1].as_double();
  std::erase_if(runs, [&](Run run) {
    const double value = values[run.start].as_double();
    const bool is_far_outside = std::max(min - value, value - max) > (max - min) / 4;
    return !is_far_outside && !contradicts_trend(values, target, run, ordinary);
  });
  return runs;
}

// A few negative integers that stand apart below counts or amounts, as -9, -8 and -7 do.
void add_negative_codes(const SortedColumn& values, Vector<Run>& codes) {
  constexpr std::size_t max_code_count = 4;
  Vector<Run> lowest;
  for (std::uint64_t position = 0; position < values.size() && lowest.size() < max_code_count + 2;
       position = lowest.back().end)
    lowest.push_back(values.run_at(position));
  const auto get_value = [&](std::size_t i) { return values[lowest[i].start].as_double(); };
  std::size_t count = 0;
  while (count < lowest.size() && get_value(count) < 0 && values[lowest[count].start].whole() &&
         lowest[count].size() > 1)
    ++count;
  if (count == 0 || count > max_code_count || values.distinct_values() < count + 3 ||
      get_value(count) < 0)
    return;
  if (-get_value(count - 1) > 2 * (get_value(count + 1) - get_value(count)))
    codes.insert(codes.end(), lowest.begin(), lowest.begin() + static_cast<std::ptrdiff_t>(count));
}

// Returns the best split of the window if it clearly gains on the current one, and otherwise that.
std::uint64_t find_best_split(const SortedColumn& values, const Target& target, Run window,
                              std::uint64_t current) {
  constexpr std::size_t min_bin_size = 15;
  const EffectiveOutcomes before_current = sum_outcomes(values, target, {window.start, current});
  const EffectiveOutcomes all = EffectiveOutcomes(before_current) +=
      sum_outcomes(values, target, {current, window.end});
  // Pearson's statistic locates the split, since it needs no logarithms.
  double max_statistic = 0;
  std::uint64_t best = current;
  EffectiveOutcomes before_best = before_current;
  EffectiveOutcomes before;
  const std::span rows = values.get_rows(window);
  std::uint64_t position = window.start;
  for (std::size_t i = 0; i + 1 < rows.size(); ++i) {
    before += get_outcomes(target, rows[i]);
    position += static_cast<std::uint64_t>(values.get_count(rows[i]));
    const double gap = before.events * all.non_events - before.non_events * all.events;
    const double variance = before.total() * (all.total() - before.total());
    if (gap * gap <= max_statistic * variance || variance <= 0 || rows[i].key == rows[i + 1].key ||
        std::min(position - window.start, window.end - position) < min_bin_size)
      continue;
    std::tie(max_statistic, best, before_best) = std::tuple(gap * gap / variance, position, before);
  }
  const double gain =
      compute_split_gain(before_best, all) - compute_split_gain(before_current, all);
  return gain >= min_clear_gain && find_short_cut(values[best - 1], values[best]) ? best : current;
}

}  // namespace

std::optional<Run> find_run(const SortedColumn& values, Number value) {
  const std::uint64_t end = values.count_up_to(value);
  if (end == 0 || values[end - 1] != value) return std::nullopt;
  return values.run_at(end - 1);
}

Vector<Run> find_special_runs(const SortedColumn& values, const ValueSet& named,
                              const Target& target) {
  if (values.size() == 0) return {};
  Vector<Run> runs = find_code_runs(values, target);
  add_negative_codes(values, runs);
  for (const Number value : named.numbers()) {
    if (const auto run = find_run(values, value)) runs.push_back(*run);
  }
  std::ranges::sort(runs);
  runs.erase(std::ranges::unique(runs).begin(), runs.end());
  return runs;
}

// The bins get finer towards both ends, where a small tail may be far riskier.
Vector<std::uint64_t> choose_fine_ends(const SortedColumn& values) {
  Vector<std::uint64_t> ends;
  for (const Number cut : choose_cuts(values, fine_bin_count))
    ends.push_back(values.count_up_to(cut));
  for (const std::size_t parts : {50U, 160U, 500U}) {
    const std::uint64_t tail = values.size() / parts;
    if (tail < 15) break;
    ends.push_back(values.run_at(tail - 1).end);
    ends.push_back(values.run_at(values.size() - tail).start);
  }
  std::ranges::sort(ends);
  ends.erase(std::ranges::unique(ends).begin(), ends.end());
  std::erase_if(ends, [&](std::uint64_t end) { return end == 0 || end == values.size(); });
  return ends;
}

bool move_ends_to_cliffs(const SortedColumn& values, const Target& target,
                         std::span<std::uint64_t> ends) {
  bool has_moved = false;
  for (std::size_t i = 0; i < ends.size(); ++i) {
    const Run window{i == 0 ? 0 : ends[i - 1], i + 1 == ends.size() ? values.size() : ends[i + 1]};
    values.cancellation().advance(2 * values.get_rows(window).size());
    const std::uint64_t best = find_best_split(values, target, window, ends[i]);
    has_moved |= std::exchange(ends[i], best) != best;
  }
  return has_moved;
}

Vector<Number> get_cuts(const SortedColumn& values, std::span<const std::uint64_t> ends) {
  Vector<Number> cuts;
  for (const std::uint64_t end : ends) {
    if (const auto cut = find_short_cut(values[end - 1], values[end]))
      cuts.push_back(Number::real(*cut));
  }
  return cuts;
}

}  // namespace covary
