#include "models/screening/cuts.hpp"

#include <numeric>
#include <queue>

namespace covary {
namespace {

using Run = SortedColumn::Run;

constexpr std::size_t small_bin = 20;  // rows

// `runs` go from one end of the column inwards. A code is far more frequent than the values just
// inside it and than the column's `usual` one, or else is repeated and lies far beyond them.
void add_codes(const SortedColumn& values, std::span<const Run> runs, std::uint64_t usual,
               Vector<Run>& codes) {
  constexpr std::size_t neighbours = 4;
  constexpr std::size_t most_codes = 8;
  constexpr std::size_t fewest_rows = 10;
  const auto distance = [&](Run a, Run b) {
    return std::abs(values[a.start].as_double() - values[b.start].as_double());
  };
  Vector<Run> ordinary;  // the nearest last
  bool is_apart = false;
  for (std::size_t i = runs.size(); i-- > 0;) {
    const Run run = runs[i];
    const std::uint64_t rows_beyond = std::min(run.start, values.size() - run.end);
    bool is_code = false;
    if (ordinary.size() >= neighbours && 2 * i < values.distinct_values() &&
        (i < most_codes || rows_beyond < small_bin) && run.size() >= fewest_rows) {
      const auto near = std::span(ordinary).last(neighbours);
      std::uint64_t expected = usual;
      for (const Run other : near) expected = std::max(expected, other.size());
      is_apart = is_apart || distance(run, near.back()) > 3 * distance(near.back(), near.front());
      is_code = is_apart || run.size() >= 4 * expected + 6;
    }
    (is_code ? codes : ordinary).push_back(run);
  }
}

// The runs that hold at least 1 / bins of the rows. Each covers one of the places looked at.
Vector<Run> frequent_runs(const SortedColumn& values, std::size_t bins) {
  Vector<Run> runs;
  const std::uint64_t least = (values.size() + bins - 1) / bins;
  for (std::uint64_t index = least - 1; index < values.size(); index += least) {
    const Run run = values.run_at(index);
    if (run.size() >= least && (runs.empty() || runs.back().end != run.end)) runs.push_back(run);
  }
  return runs;
}

// The places at which `parts` bins of about equal size would end, as near as ties allow. The last
// is the end of the range.
Vector<std::uint64_t> equal_parts(const SortedColumn& values, Run range, std::size_t parts) {
  Vector<std::uint64_t> ends;
  for (std::size_t i = 1; i <= parts; ++i) {
    const std::uint64_t ideal =
        range.start + static_cast<std::uint64_t>((UInt128{i} * range.size() + parts - 1) / parts);
    const Run tie = values.run_at(ideal - 1);
    // Always taking a long tie in would bin x and -x differently.
    const std::uint64_t excess = tie.end - ideal;
    const bool leaves_out =
        excess > ideal - tie.start && UInt128{20} * excess * parts > range.size();
    const std::uint64_t end = leaves_out ? tie.start : tie.end;
    if (end > (ends.empty() ? range.start : ends.back())) ends.push_back(end);
  }
  return ends;
}

// The rows that are still to share out the spare bins.
struct Stretch {
  friend bool operator<(const Stretch& a, const Stretch& b) {
    return std::pair(UInt128{a.rows.size()} * b.parts, a.rows.start) <
           std::pair(UInt128{b.rows.size()} * a.parts, b.rows.start);
  }

  Run rows;
  std::uint64_t max_part_count = rows.size() / small_bin;
  std::size_t parts = 1;
};

// Gives each spare bin to the stretch whose bins are largest, and adds the new bins' ends. Ties can
// waste some, so it returns the bins that could be cut again.
Vector<Stretch> share_out(const SortedColumn& values, Vector<Stretch> stretches, std::size_t spare,
                          Vector<std::uint64_t>& ends) {
  std::priority_queue largest(std::less<>(), std::move(stretches));
  Vector<Stretch> settled;
  while (!largest.empty()) {
    Stretch stretch = largest.top();
    largest.pop();
    if (values.run_at(stretch.rows.start).end == stretch.rows.end) continue;  // one value
    if (spare > 0 && stretch.parts < stretch.max_part_count) {
      --spare;
      ++stretch.parts;
      largest.push(stretch);
    } else {
      settled.push_back(stretch);
    }
  }
  Vector<Stretch> open;
  for (const auto [rows, max_part_count, parts] : settled) {
    const Vector<std::uint64_t> cuts = equal_parts(values, rows, parts);
    std::uint64_t start = rows.start;
    for (std::size_t i = 0; i + 1 < cuts.size(); ++i) {
      const std::uint64_t before = cuts[i] - (i == 0 ? rows.start : cuts[i - 1]);
      if (std::min(before, cuts[i + 1] - cuts[i]) < small_bin * 3 / 4) continue;
      ends.push_back(cuts[i]);
      open.push_back({{std::exchange(start, cuts[i]), cuts[i]}});
    }
    if (start > rows.start) {
      open.push_back({{start, rows.end}});
    } else {
      open.push_back({rows, parts == 1 ? max_part_count : (parts + 1) / 2});
    }
  }
  return open;
}

// Where each bin ends, in no order.
Vector<std::uint64_t> bin_ends(const SortedColumn& values, std::size_t bins) {
  Vector<std::uint64_t> ends;
  if (values.distinct_values() <= bins) {
    values.for_each_run([&](Run run) { ends.push_back(run.end); });
    return ends;
  }
  Vector<Run> alone = frequent_runs(values, bins);
  for (const Run code : find_codes(values)) alone.push_back(code);
  if (alone.empty()) return equal_parts(values, {0, values.size()}, bins);

  std::ranges::sort(alone);
  Vector<Stretch> stretches;
  std::uint64_t next = 0;
  const auto end_stretch = [&](std::uint64_t end) {
    if (end == next) return;
    stretches.push_back({{next, end}});
    ends.push_back(end);
  };
  for (const Run run : alone) {
    if (run.start < next) continue;  // both frequent and a code
    end_stretch(run.start);
    ends.push_back(next = run.end);
  }
  end_stretch(values.size());
  constexpr int most_rounds = 8;
  for (int round = 0; round < most_rounds && ends.size() < bins; ++round) {
    stretches = share_out(values, std::move(stretches), bins - ends.size(), ends);
  }
  return ends;
}

}  // namespace

Vector<Run> find_codes(const SortedColumn& values) {
  const std::uint64_t n = values.size();
  if (values.distinct_values() == n) return {};
  // The mean number of rows of a value, which a few frequent ones must not decide.
  std::uint64_t other_rows = n;
  for (const Run run : frequent_runs(values, 10)) other_rows -= run.size();
  const std::uint64_t usual = other_rows / values.distinct_values();

  constexpr std::size_t looked_at = small_bin + 4;
  Vector<Run> lowest{values.run_at(0)};
  Vector<Run> highest{values.run_at(n - 1)};
  while (lowest.size() < std::min(looked_at, values.distinct_values())) {
    lowest.push_back(values.run_at(lowest.back().end));
    highest.push_back(values.run_at(highest.back().start - 1));
  }
  Vector<Run> codes;
  add_codes(values, lowest, usual, codes);
  add_codes(values, highest, usual, codes);
  std::ranges::sort(codes);
  codes.erase(std::ranges::unique(codes).begin(), codes.end());
  return codes;
}

bool is_foot(const SortedColumn& values, Run run) {
  const double value = values[run.start].as_double();
  const bool is_low = value == 0 ? run.start < values.size() - run.end : value > 0;
  if (is_low ? run.end == values.size() : run.start == 0) return false;
  const double next = values[is_low ? run.end : run.start - 1].as_double();
  const double last = values[is_low ? values.size() - 1 : 0].as_double();
  if (value == 0)
    return 10 * run.size() >= values.size() && std::abs(next) <= std::max(1.0, std::abs(last) / 4);
  return next / value <= 2 && last / value >= 2;
}

std::optional<double> find_short_cut(Number low, Number high) {
  constexpr int max_digit_count = 15;
  const auto is_between = [&](double cut) {
    return low < Number::real(cut) && Number::real(cut) < high;
  };
  double begin = low.as_double();
  double end = high.as_double();
  if (is_between(0) &&
      std::min(-begin, end) >= rounding_noise * std::min(std::max(-begin, end), 1.0))
    return 0;
  if (std::isinf(begin)) begin = end - std::max(2.0, std::abs(end));
  if (std::isinf(end)) end = begin + std::max(2.0, std::abs(begin));
  const double middle = std::midpoint(begin, end);
  const double margin =
      std::min(rounding_noise * std::max(std::abs(begin), std::abs(end)), (end - middle) / 2);
  for (int digit_count = 1; std::isfinite(middle) && digit_count <= max_digit_count;
       ++digit_count) {
    const double cut = to_digits(middle, digit_count);
    if (is_between(cut) && cut - begin >= margin && end - cut >= margin) return cut;
  }
  // Adjacent integers of 15 digits have no decimal between them.
  const double last = to_digits(begin, max_digit_count);
  return low.whole() && Number::real(last) == low ? std::optional(last) : std::nullopt;
}

Vector<Number> choose_cuts(const SortedColumn& values, std::size_t bins) {
  Vector<std::uint64_t> ends = bin_ends(values, bins);
  std::ranges::sort(ends);
  Vector<Number> cuts;
  for (std::size_t i = 0; i + 1 < ends.size(); ++i) cuts.push_back(values[ends[i] - 1]);
  return cuts;
}

}  // namespace covary
