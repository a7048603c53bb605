#include "models/association/level_merger.hpp"

namespace covary {

bool LevelMerger::resolve(bool ignores_case, Diagnostics& diagnostics, Cancellation& cancellation) {
  LevelMap map(texts_, [ignores_case] { return ignores_case; }, cancellation);
  diagnostics.add(map.diagnostics);
  levels_ = std::move(map.levels);
  return !levels_.empty();
}

void LevelMerger::relabel(Contingency& table, std::size_t argument,
                          Cancellation& cancellation) const {
  Contingency merged;
  table.cells.for_each([&](const auto& cell) {
    cancellation.advance(32);
    const Label& a = table.rows[cell.key.row].key;
    const Label& b = table.columns[cell.key.column].key;
    merged.add(argument == 0 ? get_level(a) : a, argument == 1 ? get_level(b) : b, cell.count);
  });
  table = std::move(merged);
}

void LevelMerger::relabel(Groups& summary, std::size_t /*argument*/,
                          Cancellation& cancellation) const {
  Groups merged;
  summary.groups.for_each([&](const Groups::Group& group) {
    cancellation.advance(32);
    merged.add_group(get_level(group.key), group.count).add(group.payload);
  });
  summary = std::move(merged);
}

void LevelMerger::relabel(Samples& summary, std::size_t /*argument*/,
                          Cancellation& cancellation) const {
  Samples merged{summary.n, {}, {}};
  Vector<Id> ids;
  summary.labels.for_each([&](const LabelCounts::Entry& entry) {
    ids.push_back(merged.labels.add(get_level(entry.key), entry.count));
  });
  merged.rows.append(summary.rows, ids, cancellation);
  summary = std::move(merged);
}

}  // namespace covary
