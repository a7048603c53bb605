// The levels of a table function's labels, which ignore outer white space, and perhaps case.
#pragma once

#include <functional>

#include "base/diagnostics.hpp"
#include "base/text.hpp"
#include "values/label_counts.hpp"

namespace covary {

// The result may point into `label`.
inline Label trim_label(const Label& label) {
  return label.type() == Label::Type::text ? Label::bytes(Label::Type::text, trim(label.as_bytes()))
                                           : label;
}

struct LevelMap {
  // ignores_case() is called only if its answer matters.
  LevelMap(const LabelCounts& labels, const std::function<bool()>& ignores_case,
           Cancellation& cancellation);

  // By label id: the most frequent spelling of its level. Empty if each label is a level.
  Vector<OwnedLabel> levels;
  Diagnostics diagnostics;  // about levels that differ only in case
};

}  // namespace covary
