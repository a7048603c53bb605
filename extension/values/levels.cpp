#include "values/levels.hpp"

#include "base/key_sort.hpp"
#include "values/cell.hpp"

namespace covary {
namespace {

struct FoldedLabel {
  static constexpr Count count = 1;

  std::uint64_t key;  // the hash of the trimmed text in lower case
  Id id;
};

std::uint64_t hash_folded_text(std::string_view text) {
  std::uint64_t hash = text.size();
  for (; !text.empty(); text.remove_prefix(std::min(text.size(), sizeof hash))) {
    std::array<char, sizeof hash> word{};
    std::ranges::transform(text.substr(0, word.size()), word.begin(), to_lower);
    hash = mix(hash, std::bit_cast<std::uint64_t>(word));
  }
  return hash;
}

}  // namespace

LevelMap::LevelMap(const LabelCounts& labels, const std::function<bool()>& ignores_case,
                   Cancellation& cancellation) {
  const auto get_text = [&](Id id) { return trim(labels[id].key.as_bytes()); };
  Buffer<FoldedLabel, 16> folded;
  for (Id id = 0; id < labels.size(); ++id) {
    cancellation.advance(4);
    if (labels[id].key.type() == Label::Type::text)
      folded.emplace_back(hash_folded_text(get_text(id)), id);
  }
  sort_by_key(folded.span(), cancellation);

  std::optional<bool> is_nocase;
  std::optional<std::pair<Id, Id>> case_pair;  // the least, so that row order does not show
  for_each_tie(folded.span(), [&](std::span<FoldedLabel> run, Count /*before*/, Count /*size*/) {
    if (run.size() == 1) return;
    cancellation.advance(64 * run.size());
    std::ranges::sort(run, [&](FoldedLabel a, FoldedLabel b) {
      return std::tuple(-labels[a.id].count, labels[a.id].key.as_bytes()) <
             std::tuple(-labels[b.id].count, labels[b.id].key.as_bytes());
    });
    const Id commonest = run[0].id;
    Tally<OwnedLabel, Id> trimmed_labels;
    for (const FoldedLabel& label : run) {
      const bool differs_in_case = get_text(label.id) != get_text(commonest) &&
                                   equal_ignoring_case(get_text(label.id), get_text(commonest));
      if (differs_in_case && !is_nocase) is_nocase = ignores_case();
      const bool is_merged = differs_in_case && is_nocase == true;
      if (differs_in_case && !is_merged &&
          (!case_pair || labels[commonest].key < labels[case_pair->first].key))
        case_pair = {commonest, label.id};
      auto& level = trimmed_labels[trimmed_labels.add(
          trim_label(labels[is_merged ? commonest : label.id].key), 1)];
      if (level.count == 1) {
        level.payload = label.id;
        continue;
      }
      for (auto id = static_cast<Id>(levels.size()); id < labels.size(); ++id)
        levels.push_back(labels[id].key);
      levels[label.id] = labels[level.payload].key;
    }
  });
  if (case_pair)
    diagnostics.add(DiagnosticCode::levels_differ_in_case, describe(labels[case_pair->first].key),
                    describe(labels[case_pair->second].key));
}

}  // namespace covary
