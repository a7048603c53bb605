// The one definition of how a value finds its class: an ordered list of rules, of which the first
// that matches decides. Classifier evaluates the list, and each SQL dialect prints it.
#pragma once

#include "models/screening/value_class.hpp"

namespace covary {

struct Rule {
  // Rules come in this order.
  enum class Test : std::uint8_t {
    is_missing,
    stored_value,  // a stored number or BLOB, where text could stand for it too
    spelling,      // text, byte for byte or in another encoding
    number,        // a number, or text that parses as one
    flag_word,     // yes or true if the operand is 1, and no or false if it is 0
    trimmed_text,  // text without its outer white space
    at_most,       // a number; these come in ascending order
  };

  // Which rules apply to a column of numbers or dates, and which to one of labels.
  bool applies_to(bool holds_numbers) const {
    return test == Test::is_missing || test == Test::number ||
           holds_numbers == (test == Test::at_most);
  }

  Test test;
  OwnedLabel operand;
  Id bin;  // an index in the classes, or their number for a value that none contains
};

// The ranges do not overlap. A value that no rule matches is unseen, as is one in a gap.
Vector<Rule> compile_rules(std::span<const ValueClass> classes);

}  // namespace covary
