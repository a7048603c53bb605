// Which values of a column a user means by an event, a control or a reference.
#pragma once

#include "columns/column.hpp"

namespace covary {

// Spaces around a label and its encoding do not count, nor does the spelling of a word such as yes.
// Among labels '01' is not '1', so the value is taken as a number only if no label is spelt so.
class LabelMatcher {
 public:
  LabelMatcher(const Cell& given, const LabelCounts& labels);
  // Whether this is a value that the user means.
  bool operator()(const Label& value) const;

 private:
  bool is_spelt_so(const Label& value) const;

  String spelling_;
  std::optional<FlagWord> word_;
  ValueSet alike_;
  bool is_among_labels_ = false;
};

// The one level that `argument` names: that with its very type and bytes, or else the only one that
// it means. It is an error if that could be either of two.
std::optional<Id> find_level(const Cell& given, const Column& column, std::string_view argument);

}  // namespace covary
