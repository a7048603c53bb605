// Sums by group and by the dictionary codes of a data frame's labels, in dense arrays that need no
// hashing. They take the rows of the first groups, as many as suit the source's size.
#pragma once

#include "execution/batch_sink.hpp"
#include "kernels/fixed_point.hpp"

namespace covary {

// The cells of all groups, one group after another.
template <class Sums>
class DenseCells {
 public:
  // Makes cells for the groups below `group_count`, as far as they fit. Returns for how many.
  std::size_t reserve_groups(std::size_t group_count, std::size_t cells_per_group,
                             std::size_t row_count) {
    constexpr std::size_t max_bytes = 8U << 20;
    cells_per_group_ = cells_per_group;
    group_count =
        std::min(group_count, std::min(row_count / 4, max_bytes / sizeof(Sums)) / cells_per_group);
    cells_.resize(group_count * cells_per_group);
    return group_count;
  }
  Sums* get_cells() { return cells_.data(); }
  // Empty if the group has none.
  std::span<const Sums> get_group(std::size_t group) const {
    if ((group + 1) * cells_per_group_ > cells_.size()) return {};
    return std::span(cells_).subspan(group * cells_per_group_, cells_per_group_);
  }
  // Adds one of the other's groups. Returns false, and adds nothing, if `group` has no cells.
  bool merge_group(std::size_t group, std::span<const Sums> added) {
    if (get_group(group).size() != added.size()) return false;
    for (std::size_t i = 0; i < added.size(); ++i) cells_[group * cells_per_group_ + i] += added[i];
    return true;
  }

 private:
  Vector<Sums> cells_;
  std::size_t cells_per_group_ = 0;
};

// In each kernel, add() takes a batch without counts, and the group of each row. It appends the
// rows that it has not added to `rejected`, or returns false if it cannot take the batch.
using RejectedRows = Buffer<std::uint8_t, RecordBatch::max_rows>;

// For two raw columns of labels.
class CodedCounts : public DenseCells<std::uint32_t> {
 public:
  explicit CodedCounts(const BoundPlan& plan) : first_column_(plan.first_raw_column) {}

  bool add(const DecodedBatch& batch, std::span<const Id> groups, std::size_t group_count,
           RejectedRows& rejected);

  template <class Input>
  void add_to(Input& input, std::span<const std::uint32_t> counts) const {
    const std::size_t b_count = counts.empty() ? 0 : dictionaries_[1]->size();
    for (std::size_t i = 0; i < counts.size(); ++i) {
      if (counts[i] == 0) continue;
      const std::array codes{i / b_count, i % b_count};
      input.add(
          [&](std::size_t argument) { return dictionaries_[argument]->get_cell(codes[argument]); },
          counts[i]);
    }
  }

 private:
  std::size_t first_column_;
  std::array<const Dictionary*, 2> dictionaries_{};
};

struct CountedPowerSums {
  void operator+=(const CountedPowerSums& other) {
    n += other.n;
    powers.add(other.powers);
  }

  Count n = 0;
  FixedPowerSums powers;
};

// For a decoded column of numbers and a raw column of labels.
class CodedPowerSums : public DenseCells<CountedPowerSums> {
 public:
  explicit CodedPowerSums(const BoundPlan& plan)
      : label_column_(plan.first_raw_column), unit_(choose_unit(plan.columns[0])) {}

  bool add(const DecodedBatch& batch, std::span<const Id> groups, std::size_t group_count,
           RejectedRows& rejected);

  template <class Input>
  void add_to(Input& input, std::span<const CountedPowerSums> cells) const {
    for (std::size_t code = 0; code < cells.size(); ++code) {
      const auto& [n, powers] = cells[code];
      if (n == 0) continue;
      if (Label label; read_label(dictionary_->get_cell(code), label) == Reading::value) {
        powers.add_to(input.summary().add_group(label, n), unit_);
      } else {
        input.add([](std::size_t /*argument*/) { return Cell(); }, n);
      }
    }
  }

 private:
  std::size_t label_column_;
  int unit_;
  const Dictionary* dictionary_ = nullptr;
};

}  // namespace covary
