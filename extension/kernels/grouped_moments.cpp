#include "kernels/grouped_moments.hpp"

#include "base/indexes.hpp"

namespace covary {

GroupedMoments::GroupedMoments(const BoundPlan& plan)
    : groups_(plan.group_keys),
      units_{choose_unit(plan.columns[0]), choose_unit(plan.columns[1])} {}

void GroupedMoments::add(const DecodedBatch& batch, Cancellation& cancellation) {
  const Column& a = batch.columns[0];
  const Column& b = batch.columns[1];
  const std::span<const Id> groups = groups_.assign(batch);
  // A change of units visits every group, so enough rows must have paid for it.
  if (other_rows_ > rows_ / 4 + groups_.size()) {
    set_sums_aside(cancellation);
    units_ = {choose_unit(a), choose_unit(b)};
  }
  rows_ += groups.size();
  const Multiples x(a, units_[0]);
  const Multiples y(b, units_[1]);
  std::array<std::uint8_t, RecordBatch::max_rows> order;  // first the `count` rows in range
  std::size_t count = 0;
  std::uint64_t any_lost = 0;
  for (std::size_t row = 0; row < groups.size(); ++row) any_lost |= x.lost[row] | y.lost[row];
  if (any_lost == 0) {
    count = groups.size();
    fill_with_indexes(std::span(order).first(count));
  } else {
    // Missing values may be common, so the rows are sorted out without a branch.
    for (std::size_t row = 0; row < groups.size(); ++row) {
      order[count] = order[groups.size() - 1 - (row - count)] = static_cast<std::uint8_t>(row);
      count += (x.lost[row] | y.lost[row]) == 0 ? 1U : 0U;
    }
  }
  for (const std::size_t row : std::span(order).subspan(count, groups.size() - count)) {
    if (a.is_missing(row) || b.is_missing(row)) continue;
    groups_[groups[row]].other_moments().add(a.number(row), b.number(row), 1);
    ++other_rows_;
  }
  for (const std::size_t row : std::span(order).first(count)) {
    Sums& sums = groups_[groups[row]];
    const std::int64_t first = x.values[row];
    const std::int64_t second = y.values[row];
    ++sums.n;
    sums.powers[0].add(first);
    sums.powers[1].add(second);
    sums.products.add_product(first, second);
  }
}

void GroupedMoments::Sums::add_to(Moments& moments, Units units, Cancellation& cancellation) const {
  moments.n += n;
  powers[0].add_to(moments.first, units[0]);
  powers[1].add_to(moments.second, units[1]);
  products.add_to(moments.products, units[0] + units[1]);
  if (others) moments.merge(*others, cancellation);
}

void GroupedMoments::Sums::merge(const Sums& other, Cancellation& cancellation) {
  n += other.n;
  powers[0].add(other.powers[0]);
  powers[1].add(other.powers[1]);
  products.add(other.products);
  if (other.others) other_moments().merge(*other.others, cancellation);
}

void GroupedMoments::combine(GroupedMoments& other, Cancellation& cancellation) {
  if (groups_.is_empty()) units_ = other.units_;
  groups_.combine(other.groups_, cancellation, [&](Id group, Id other_group) {
    Sums& sums = groups_[group];
    const Sums& added = other.groups_[other_group];
    units_ == other.units_ ? sums.merge(added, cancellation)
                           : added.add_to(sums.other_moments(), other.units_, cancellation);
  });
}

void GroupedMoments::set_sums_aside(Cancellation& cancellation) {
  for (Id group = 0; group < groups_.size(); ++group) {
    cancellation.advance(16);
    if (groups_[group].n == 0) continue;
    Sums fresh;
    add_to(fresh.other_moments(), group, cancellation);
    groups_[group] = std::move(fresh);
  }
  rows_ = other_rows_ = 0;
}

}  // namespace covary
