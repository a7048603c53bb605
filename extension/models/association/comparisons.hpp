// Which levels of a label differ in a value, and by how much.
#pragma once

#include <map>
#include <memory>

#include "models/association/comparison_plan.hpp"
#include "models/association/level_means.hpp"
#include "numeric/distributions/studentized_range.hpp"
#include "statistics/multiple_tests.hpp"

namespace covary {

// By the number of means. They are shared because the first use of each costs a millisecond.
using RangeDistributions = std::map<std::size_t, StudentizedRange, std::less<>,
                                    Allocator<std::pair<const std::size_t, StudentizedRange>>>;

// There can be half a million pairs, so a row's values are computed on request.
class Comparisons {
 public:
  // In its methods, `sign` is -1 for an interval's low end, and 1 for the high.
  struct Pair {
    const LevelMeans::Level& get_level(std::size_t side) const {
      return all.means_.get_levels()[levels[side]];
    }
    WideFloat compute_difference() const {
      return all.means_.compute_difference(levels[0], levels[1]);
    }
    std::optional<double> compute_interval_end(double sign) const;
    std::optional<double> compute_lift() const;
    std::optional<double> compute_lift_end(double sign) const;
    // Adjusted for all pairs.
    std::optional<double> compute_p_value() const;
    const char* get_method() const;
    Diagnostics get_diagnostics() const;

    Comparisons& all;
    std::size_t index;
    std::array<Id, 2> levels;
  };

  // `cancellation` is for this call, and `later` for the rows.
  Comparisons(const Dataset& data, ComparisonPlan plan, std::shared_ptr<RangeDistributions> ranges,
              Cancellation& cancellation, Cancellation& later);

  std::size_t size() const { return pairs_.size(); }
  Pair operator[](std::size_t index) { return {*this, index, pairs_[index]}; }

 private:
  enum class Test { welch, games_howell, fisher, dunn, design_based };

  struct Error {
    WideFloat value;
    std::optional<double> df;  // none for the normal distribution
  };

  // None for Fisher's test, or if there is no spread to measure.
  std::optional<Error> compute_error(const Pair& pair) const;
  bool is_skewed(const Pair& pair) const;
  const StudentizedPermutation& permute(const Pair& pair, const Error& error,
                                        Cancellation& cancellation);
  std::optional<double> compute_unadjusted_p_value(const Pair& pair, Cancellation& cancellation);
  // From the difference to an end of its interval, in standard errors.
  double compute_margin(const Pair& pair, const Error& error, double sign);
  StudentizedRange& get_range() {
    return ranges_->try_emplace(tested_level_count_, static_cast<double>(tested_level_count_))
        .first->second;
  }

  ComparisonPlan plan_;
  std::shared_ptr<RangeDistributions> ranges_;
  Cancellation& later_;
  LevelMeans means_;
  Test test_ = Test::welch;
  std::size_t tested_level_count_ = 0;
  double max_skewness_ = 0;
  Vector<std::array<Id, 2>> pairs_;
  PValues adjusted_;  // by Holm's method
  // Each with the index of its pair.
  std::optional<std::pair<std::size_t, std::array<double, 2>>> last_margins_;
  std::optional<std::pair<std::size_t, StudentizedPermutation>> last_permutation_;
};

}  // namespace covary
