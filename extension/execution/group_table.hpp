// Gives each distinct group key an id. Keys compare as in GROUP BY.
#pragma once

#include "execution/bound_plan.hpp"
#include "statistics/report.hpp"
#include "values/label_counts.hpp"

namespace covary {

// A key as a result value, with its type and bytes unchanged.
Figure to_stored_figure(const Cell& value);

class GroupTable {
 public:
  // It always exists. It has the rows whose single key is NULL, and all rows if there is no key.
  static constexpr Id null_group = 0;

  explicit GroupTable(GroupKeys keys);

  // Counts the selected rows, and sets `groups` to the group of each.
  void assign(const RecordBatch& batch, const RowSelection& selection, std::span<Id> groups);
  // Adds one of the other's groups, with its count. Returns its id here.
  Id merge(const GroupTable& other, Id group);

  // Every id is below this.
  std::size_t size() const { return table_.size() + 1; }
  // The groups that have rows, in SQL's order. Without a key, that is always the one group.
  Buffer<Id, 8> sort(Cancellation& cancellation) const;
  Figure get_key(Id group) const;
  Count get_row_count(Id group) const {
    return group == null_group ? null_count_ : table_[group - 1].count;
  }

  bool outgrows_cache() const { return table_.size() > max_cached_count; }
  void prefetch_group(Id group) const { prefetch(table_[group == null_group ? 0 : group - 1]); }
  // Call it before merge() on the other's groups from `first` up to `end`.
  void prefetch_keys(const GroupTable& other, Id first, Id end) const;

 private:
  struct StorageClass {
    bool has_integer = false;  // a label forgets that 2 was 2.0
  };
  static constexpr std::size_t max_cached_count = 8192;

  // Returns false, and assigns nothing, unless every key is a coded column of a data frame.
  bool assign_coded(const RecordBatch& batch, const RowSelection& selection, std::span<Id> groups);
  Id add_single(const Cell& key, Count count);
  void assign_single(const RecordBatch& batch, const RowSelection& selection, std::span<Id> groups);
  std::size_t assign_known_codes(const RecordBatch::Cells& keys, std::size_t row,
                                 std::span<Id> groups);
  Id add_encoded(const RecordBatch& batch, std::size_t row, Count count);
  void offer_spelling(Id id, std::size_t key_index, const Cell& value);

  GroupKeys keys_;
  // Several keys, or one with a collation, are encoded as bytes that sort as SQL sorts the keys.
  bool is_encoded_;
  Tally<OwnedLabel, StorageClass> table_;  // a group's id is its id here, plus 1
  Vector<Id> by_code_;                     // small integers and codes need no hashing
  Count null_count_ = 0;
  Vector<OwnedCell> spellings_;  // of encoded keys, by group and key
  String encoded_key_;
};

}  // namespace covary
