#include "columns/label_matcher.hpp"

#include "base/utf8.hpp"

namespace covary {

LabelMatcher::LabelMatcher(const Cell& given, const LabelCounts& labels)
    : spelling_(portable_text(
          trim(given.type == Cell::Type::number ? describe(given) : String(given.bytes)))),
      word_(FlagWord::of(given)),
      alike_(std::array{OwnedCell(given)}) {
  labels.for_each(
      [&](const auto& label) { is_among_labels_ = is_among_labels_ || is_spelt_so(label.key); });
}

bool LabelMatcher::is_spelt_so(const Label& value) const {
  return value.type() == Label::Type::text && portable_text(trim(value.as_bytes())) == spelling_;
}

bool LabelMatcher::operator()(const Label& value) const {
  if (word_) return FlagWord::of(Cell::of(value)) == word_;
  return is_among_labels_ ? is_spelt_so(value) : alike_.contains(Cell::of(value));
}

std::optional<Id> find_level(const Cell& given, const Column& column, std::string_view argument) {
  const LabelCounts& labels = column.labels();
  Label exact;
  if (read_label(given, exact) != Reading::value) return std::nullopt;
  std::optional<Id> found = labels.find(exact);
  if (found) return found;
  for (Id id = 0; id < labels.size(); ++id) {
    for (const Label& variant : column.get_case_variants(labels[id].key)) {
      if (variant == exact) return id;
    }
  }
  const LabelMatcher is_meant(given, labels);
  for (Id id = 0; id < labels.size(); ++id) {
    if (!is_meant(labels[id].key)) continue;
    if (found)
      throw InputError(argument, " ", describe(given), " could be ", describe(labels[*found].key),
                       " or ", describe(labels[id].key), " in ", quote(column.name()),
                       "; give it exactly");
    found = id;
  }
  return found;
}

}  // namespace covary
