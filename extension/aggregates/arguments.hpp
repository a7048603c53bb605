// The kinds of argument that a statistic takes: which cells are used, skipped or refused.
#pragma once

#include "values/cell.hpp"

namespace covary {

struct NumberArgument {
  static constexpr std::string_view kind = "number";
  using Value = Number;
  [[gnu::always_inline]] static Reading read(const Cell& cell, Number& value) {
    return read_number(cell, value);
  }
  static String complaint(const Cell& cell) { return describe_bad_number(cell); }
};

struct LabelArgument {
  static constexpr std::string_view kind = "label";
  using Value = Label;
  [[gnu::always_inline]] static Reading read(const Cell& cell, Label& value) {
    return read_label(cell, value);
  }
  static String complaint(const Cell& cell) { return describe(cell); }  // every label is valid
};

// For statistics in which a missing label is a category of its own.
struct CategoryArgument : LabelArgument {
  [[gnu::always_inline]] static Reading read(const Cell& cell, Label& value) {
    if (read_label(cell, value) == Reading::missing) value = Label::missing();
    return Reading::value;
  }
};

// 0 or 1, read as a number and counted as a label.
struct FlagArgument {
  static constexpr std::string_view kind = "flag";
  using Value = Label;
  [[gnu::always_inline]] static Reading read(const Cell& cell, Label& value) {
    Number number;
    const Reading reading = read_number(cell, number);
    if (reading != Reading::value) return reading;
    const std::int64_t flag = number.whole().value_or(-1);
    value = Label::integer(flag);
    return static_cast<std::uint64_t>(flag) <= 1 ? Reading::value : Reading::invalid;
  }
  static String complaint(const Cell& cell) {
    return concat(describe(cell),
                  ", not 0 or 1; make a flag with a comparison, such as class = 'bad'");
  }
};

// An observed frequency.
struct FrequencyArgument {
  static constexpr std::string_view kind = "frequency";
  using Value = Number;
  [[gnu::always_inline]] static Reading read(const Cell& cell, Number& value) {
    const Reading reading = read_number(cell, value);
    return reading == Reading::value && value.whole().value_or(-1) < 0 ? Reading::invalid : reading;
  }
  static String complaint(const Cell& cell) {
    return concat(describe(cell), ", not a whole number of 0 or more");
  }
};

// An expected frequency, on any scale.
struct ShareArgument {
  static constexpr std::string_view kind = "share";
  using Value = Number;
  [[gnu::always_inline]] static Reading read(const Cell& cell, Number& value) {
    const Reading reading = read_number(cell, value);
    return reading == Reading::value && !(value.as_double() > 0) ? Reading::invalid : reading;
  }
  static String complaint(const Cell& cell) {
    return concat(describe(cell), ", not a number above 0");
  }
};

// The optional last argument: how many times the row occurs.
Count read_count(const Cell& cell, int position);

// Positions count from 1.
[[noreturn]] void refuse_argument(int position, std::string_view complaint);

// For a bad value before a group. If the group could be the value, says that they look swapped.
[[noreturn]] void refuse_grouped_value(const Cell& value, const Cell& group);

}  // namespace covary
