// The exact moments of two columns for each of many groups, in a third of the time and the room
// that a Moments for each would take.
//
// Rows whose values are not multiples of the columns' units go to a Moments.
#pragma once

#include "execution/grouped_aggregate.hpp"
#include "kernels/fixed_point.hpp"

namespace covary {

class GroupedMoments {
 public:
  // The plan's first two columns are the numbers.
  explicit GroupedMoments(const BoundPlan& plan);

  // Rows that lack either value are left out.
  void add(const DecodedBatch& batch, Cancellation& cancellation);
  // It leaves the other invalid.
  void combine(GroupedMoments& other, Cancellation& cancellation);

  const GroupTable& table() const { return groups_.table(); }
  void add_to(Moments& moments, Id group, Cancellation& cancellation) const {
    groups_[group].add_to(moments, units_, cancellation);
  }
  void prefetch_group(Id group) const { prefetch(groups_[group]); }

 private:
  using Units = std::array<int, 2>;  // as powers of two
  struct Others : Moments, HostAllocated {};
  struct Sums {
    static constexpr bool is_relocatable = true;

    Moments& other_moments() { return *(others ? others : others = std::make_unique<Others>()); }
    void add_to(Moments& moments, Units units, Cancellation& cancellation) const;
    // Both have the same units.
    void merge(const Sums& other, Cancellation& cancellation);

    Count n = 0;
    std::array<FixedPowerSums, 2> powers;
    LongSum products;
    std::unique_ptr<Others> others;
  };

  void set_sums_aside(Cancellation& cancellation);

  GroupedAggregate<Sums> groups_;
  Units units_{};
  // Since the units were chosen.
  std::size_t rows_ = 0;
  std::size_t other_rows_ = 0;
};

}  // namespace covary
