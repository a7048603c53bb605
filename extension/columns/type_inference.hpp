// Decides what a column contains, for every table function.
//
// A column is parsed in the one format that fits all its values. If none does it contains labels,
// unless it is plainly numbers with some invalid values. The state is mergeable, and its decision
// depends only on the multiset of values.
#pragma once

#include "base/diagnostics.hpp"
#include "columns/formats.hpp"
#include "values/label_counts.hpp"

namespace covary {

// Which decimal separators the columns of a source prove.
struct SeparatorEvidence {
  // None if they disagree. Columns with thousands separators show the file's convention best.
  std::optional<Format> get_format() const {
    const std::bitset<2> formats = with_thousands.any() ? with_thousands : proven;
    if (formats.count() != 1) return std::nullopt;
    return formats[0] ? Format::decimal_point : Format::decimal_comma;
  }

  std::bitset<2> proven;
  std::bitset<2> with_thousands;
};

// In all methods, `row` is the value's index in the source. Rows are added in ascending order.
class TypeInferenceState {
 public:
  enum class ValueKind : std::uint8_t { missing, number, date, other };

  explicit TypeInferenceState(bool may_hold_codes = false) : may_be_codes_(may_hold_codes) {}

  // Tries only the formats that still fit, and `expected`, unless the value fits none of them.
  ParseCandidates parse(const Cell& cell, FormatSet expected, int first_year) const;

  // For a column that is being parsed as numbers.
  ValueKind add(const Cell& cell, const ParseCandidates& candidates, std::size_t row);
  // The fast path for stored numbers, and for plain text that proves nothing new. `example` is the
  // first that is not 0, if there is one.
  void add_plain_numbers(Number example, std::size_t row);
  void add_missing_marker(std::string_view text, std::size_t row);
  // For a column that is being parsed as labels: a label's first row, and then its further rows.
  ValueKind add_label(const Cell& cell, std::size_t row);
  void add_repeats(ValueKind kind, Count count);
  // Zero-padded text of one width is a code, such as a postcode. While may_be_codes(), this must
  // see each value that may be a number.
  void check_code(const Cell& cell);
  bool may_be_codes() const { return may_be_codes_; }

  void merge(const TypeInferenceState& other);

  // Unless `is_complete`, more rows may follow. An ambiguous column gets its likelier format.
  Format infer_format(Hints hints, bool is_complete) const;
  // The first of the 100 years in which the column's two-digit years form one span.
  int infer_first_year(Format format) const;
  // Whether both first years give each of those years the same century.
  bool has_same_years(Format format, int first_year, int other_first_year) const;
  // "has '1.250', which is ...", if `format` and another give different results and nothing
  // decides.
  std::optional<String> describe_ambiguity(Format format, Hints hints) const;

  bool fits(Format format) const { return fits_[static_cast<std::size_t>(format)]; }
  bool fits_any(FormatSet formats) const { return (fits_ & formats).any(); }
  void add_to(SeparatorEvidence& evidence) const;
  bool depends_on_separator() const;
  // Whether the other decimal separator, or order of dates, would have parsed every value alike.
  bool allows_other_than(Format format) const;

  bool is_empty() const { return number_count_ + other_count_ == 0; }
  // Too many for labels: the column contains numbers, or is mixed.
  bool has_many_numbers() const {
    return distinct_numbers_.size() > max_distinct_count && !may_be_codes_;
  }
  bool has_infinity() const { return has_infinity_; }
  void set_has_infinity(bool has_infinity) { has_infinity_ = has_infinity; }
  bool has_only_zeros() const { return !bare_number_ && !with_unit_; }
  bool has_times() const { return has_times_; }
  // The first marker such as NA, or nothing.
  std::string_view get_missing_marker() const { return missing_marker_.value.view().bytes; }
  // "%", a currency's sign, or nothing.
  std::string_view unit() const { return is_percent() ? "%" : unit_; }
  bool has_one_unit() const { return !other_unit_ && !(is_percent() && bare_number_); }

  // "has '1O', not a number; ...", for a column that is not numbers. `remedies` are arguments.
  String describe_invalid_value(std::string_view remedies) const;
  // A value that keeps the column from being dates, as a message shows it.
  String describe_non_date() const;
  // How the values are written, in words. Empty for plain numbers and labels.
  String describe_format(Format format) const;
  void add_diagnostics(Format format, Diagnostics& diagnostics) const;

 private:
  // The first value of some kind in row order, however the rows were shared among states.
  struct Example {
    static constexpr std::size_t no_row = std::numeric_limits<std::size_t>::max();

    explicit operator bool() const { return row != no_row; }
    void offer(const Cell& cell, std::size_t cell_row) {
      if (cell_row < row) *this = {OwnedCell(cell), cell_row};
    }
    void offer(const Example& other) { offer(other.value.view(), other.row); }
    String describe() const { return covary::describe(value.view()); }

    OwnedCell value;
    std::size_t row = no_row;
  };

  // Of the numbers at one end of the dates.
  struct FieldRange {
    bool is_of_days() const { return max >= 28 && max - min >= 20; }

    int min = 99;
    int max = 0;
  };

  static constexpr std::size_t point = 0;
  static constexpr std::size_t comma = 1;
  static constexpr std::size_t max_distinct_count = 20;

  static void add_distinct(const Label& label, LabelCounts& distinct);
  void add_number(const Cell& cell, const ParseCandidates& candidates, std::size_t row);
  void add_unit(std::string_view unit, const Cell& cell, std::size_t row);
  bool is_percent() const { return unit_ == "%" || unit_ == "％"; }
  bool has_invalid_numbers() const;
  bool holds_codes() const { return may_be_codes_ && (has_leading_zero_ || has_huge_integer_); }
  std::optional<Format> infer_currency_format() const;
  Format infer_date_format(std::optional<DateOrder> order) const;
  const std::bitset<100>& get_short_years(Format format) const {
    return short_years_[static_cast<std::size_t>(format) -
                        static_cast<std::size_t>(Format::day_first)];
  }

  FormatSet fits_ = FormatSet().set();
  // Of rows. They are exact only for a column that is parsed as labels.
  Count number_count_ = 0;
  Count date_count_ = 0;
  Count other_count_ = 0;  // dates too
  // Each stops growing once it is over max_distinct_count.
  LabelCounts distinct_numbers_;
  LabelCounts distinct_others_;
  bool has_only_bands_ = true;  // among the others
  std::bitset<2> flags_seen_;

  // How the values are written.
  std::string_view unit_;         // of with_unit_
  std::bitset<2> has_thousands_;  // separators, by decimal separator
  bool has_brackets_ = false;
  bool has_times_ = false;
  bool has_dash_ = false;
  bool has_infinity_ = false;
  bool has_large_amount_ = false;                // with two readings, the smaller at least 10
  std::array<std::bitset<100>, 3> short_years_;  // by DateOrder
  std::array<FieldRange, 2> ends_;

  bool may_be_codes_;
  bool has_leading_zero_ = false;
  bool has_huge_integer_ = false;
  std::size_t code_width_ = 0;

  Example other_, non_date_, bare_number_, with_unit_, other_unit_, missing_marker_;
  Example two_readings_;                 // it fits two formats, as two values
  Example two_years_;                    // a date whose year could be at either end
  std::array<Example, 2> invalid_with_;  // a number, but only with the other decimal separator
};

}  // namespace covary
