// A mergeable state for each group, in memory that depends on the groups and not on the rows.
#pragma once

#include "execution/batch_sink.hpp"
#include "execution/group_table.hpp"

namespace covary {

// A State that declares `is_relocatable` survives being moved with memcpy, as Buffer needs. Any
// other stays where it was created.
template <class State>
class GroupedAggregate {
 public:
  explicit GroupedAggregate(const GroupKeys& keys) : table_(keys) { create_states(); }

  // Returns the group of each selected row, which is valid until the next call.
  std::span<const Id> assign(const DecodedBatch& batch) {
    const std::span groups = std::span(assigned_).first(batch.selection.rows.size());
    table_.assign(*batch.values, batch.selection, groups);
    create_states();
    if (table_.outgrows_cache()) {
      for (const Id group : groups) prefetch((*this)[group]);
    }
    return groups;
  }

  std::size_t size() const { return size_; }
  State& operator[](Id group) { return blocks_[group / block_size][group % block_size]; }
  const State& operator[](Id group) const {
    return blocks_[group / block_size][group % block_size];
  }
  const GroupTable& table() const { return table_; }
  bool is_empty() const { return size_ == 1 && table_.get_row_count(GroupTable::null_group) == 0; }

  // Calls merge(group, other_group) for each of the other's groups, and leaves the other invalid.
  template <class Merge>
  void combine(GroupedAggregate& other, Cancellation& cancellation, Merge merge) {
    if (is_empty()) return std::swap(*this, other);
    for (Id first = 0; first < other.size_;) {
      const auto end = static_cast<Id>(std::min(other.size_, first + assigned_.size()));
      cancellation.advance(64 * assigned_.size());
      table_.prefetch_keys(other.table_, first, end);
      for (Id group = first; group < end; ++group)
        assigned_[group - first] = table_.merge(other.table_, group);
      create_states();
      for (Id group = first; group < end; ++group) prefetch((*this)[assigned_[group - first]]);
      for (Id group = first; group < end; ++group) merge(assigned_[group - first], group);
      first = end;
    }
  }

 private:
  static constexpr bool is_relocatable = requires { State::is_relocatable; };
  // SQLite allocates at most 2 GiB at once.
  static constexpr Id block_size = is_relocatable ? 1U << 23 : 64;

  void create_states() {
    for (; size_ < table_.size(); ++size_) {
      if (size_ % block_size == 0) blocks_.emplace_back().reserve(is_relocatable ? 0 : block_size);
      blocks_.back().emplace_back();
    }
  }

  GroupTable table_;
  Vector<Buffer<State>> blocks_;
  std::size_t size_ = 0;
  std::array<Id, RecordBatch::max_rows> assigned_{};
};

}  // namespace covary
