// Merges the labels of summaries into levels, which are the same in all groups.
#pragma once

#include "summaries/contingency.hpp"
#include "summaries/groups.hpp"
#include "summaries/samples.hpp"
#include "values/levels.hpp"

namespace covary {

// The labels of one of a summary's two arguments.
template <std::size_t Argument>
const LabelCounts& get_labels(const Contingency& table) {
  return Argument == 0 ? table.rows : table.columns;
}
template <std::size_t Argument>
const Groups::SumsByLabel& get_labels(const Groups& summary) {
  return summary.groups;
}
template <std::size_t Argument>
const LabelCounts& get_labels(const Samples& summary) {
  return summary.labels;
}

class LevelMerger {
 public:
  template <class Labels>
  void add_labels(const Labels& labels) {
    labels.for_each([&](const auto& entry) {
      if (entry.key.type() == Label::Type::text) texts_.add<Label>(entry.key, entry.count);
    });
  }

  // Returns whether any two labels are one level.
  bool resolve(bool ignores_case, Diagnostics& diagnostics, Cancellation& cancellation);

  void relabel(Contingency& table, std::size_t argument, Cancellation& cancellation) const;
  void relabel(Groups& summary, std::size_t argument, Cancellation& cancellation) const;
  void relabel(Samples& summary, std::size_t argument, Cancellation& cancellation) const;

 private:
  Label get_level(const Label& label) const {
    const auto id = texts_.find(label);
    return id ? Label(levels_[*id]) : label;
  }

  LabelCounts texts_;
  Vector<OwnedLabel> levels_;  // by id in texts_
};

}  // namespace covary
