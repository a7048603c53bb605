#include "statistics/levene.hpp"

#include "base/key_sort.hpp"
#include "statistics/anova.hpp"

namespace covary {

namespace {

struct ValueInGroup {
  std::uint64_t key;
  std::uint16_t remainder;
  Id group;
  Count count;
};

// The sums of |2x - m| and of its square, where m is twice the median. It takes a group's values in
// order, so it knows the sign of each before it knows m.
class Deviations {
 public:
  void add(Dyadic value, Count count, Count size) {
    const Count lower_middle = (size - 1) / 2;
    const Count signed_count = seen_ <= lower_middle ? -count : count;
    for (const Count middle : {lower_middle, size / 2}) {
      if (seen_ <= middle && middle < seen_ + count) twice_median_.add(value, 1);
    }
    values_.add(value, count);
    signed_sum_.add(value, signed_count);
    signed_count_ += signed_count;
    seen_ += count;
  }

  void add_to(PowerSums& sums) const {
    const Exact m = twice_median_.total();
    sums.sum.add(2 * signed_sum_.total() - Exact(Int128{signed_count_}) * m, 1);
    sums.squares.add(4 * (values_.squares.total() - m * values_.sum.total()) + seen_ * (m * m), 1);
  }

 private:
  Count seen_ = 0;
  Count signed_count_ = 0;
  PowerSums values_;
  ExactSum signed_sum_;
  ExactSum twice_median_;
};

}  // namespace

// Brown and Forsythe (1974): ANOVA on the distances from each group's median.
void levene_test(Samples&& samples, Report& report) {
  report.declare("statistic p_value log10_p groups df_between df_within");
  report.set("groups", samples.labels.size());
  if (samples.labels.size() < 2) return report.undefined("fewer than 2 groups");
  Cancellation& cancellation = report.cancellation();
  Buffer<ValueInGroup, 16> rows;
  rows.reserve(samples.rows.size());
  Id last_group = 0;
  samples.rows.for_each(cancellation, [&](OrderKey value, std::uint64_t group, Count count) {
    rows.emplace_back(value.key, value.remainder, static_cast<Id>(group), count);
    last_group = std::max(last_group, static_cast<Id>(group));
  });
  samples.rows = {};
  sort_by_key(rows.span(), cancellation);
  Vector<Deviations> by_group(last_group + 1);
  for_each_tie(rows.span(), [&](std::span<ValueInGroup> tie, Count /*before*/, Count /*size*/) {
    cancellation.advance(4 * tie.size());
    const auto is_less = [](const ValueInGroup& a, const ValueInGroup& b) {
      return a.remainder < b.remainder;
    };
    if (!std::ranges::is_sorted(tie, is_less)) std::ranges::sort(tie, is_less);
    for (const ValueInGroup& row : tie) {
      const Count size = samples.labels[row.group].count;
      // A lone row is its own median.
      if (size > 1)
        by_group[row.group].add(OrderKey{row.key, row.remainder}.number().dyadic(), row.count,
                                size);
    }
  });
  Groups distances;
  samples.labels.for_each([&](const LabelCounts::Entry& label) {
    cancellation.advance(64);
    by_group[samples.labels.id_of(label)].add_to(distances.add_group(label.key, label.count));
  });
  const Anova test(distances, cancellation);
  report.set("df_between", test.df_between);
  report.set("df_within", test.df_within);
  if (test.within.is_zero())
    return report.undefined("within each group, all rows are equally far from its median");
  report.set("statistic", test.f());
  report.set_p_value(test.tail());
}

}  // namespace covary
