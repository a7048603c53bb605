#include "columns/type_inference.hpp"

#include "values/band.hpp"

namespace covary {

ParseCandidates TypeInferenceState::parse(const Cell& cell, FormatSet expected,
                                          int first_year) const {
  const FormatSet tried = fits_ | expected;
  const ParseCandidates candidates(cell, tried, first_year);
  return candidates.fits.any() || tried.all() ? candidates
                                              : ParseCandidates(cell, ~tried, first_year);
}

TypeInferenceState::ValueKind TypeInferenceState::add(const Cell& cell,
                                                      const ParseCandidates& candidates,
                                                      std::size_t row) {
  const bool is_number = (candidates.fits & decimal_formats).any() && !candidates.is_dash;
  const bool is_a_date = (candidates.fits & date_formats).any();
  const ValueKind kind = is_number   ? ValueKind::number
                         : is_a_date ? ValueKind::date
                                     : ValueKind::other;
  add_repeats(kind, 1);
  has_dash_ |= candidates.is_dash;
  if (is_number) add_number(cell, candidates, row);
  if (!is_number && !candidates.is_dash) other_.offer(cell, row);
  if (!is_a_date) non_date_.offer(cell, row);
  // Bands are categories, however rare, and no typing errors.
  has_only_bands_ = has_only_bands_ && (is_number || Band::of(cell).value_or(Band()).is_range());

  const Date& date = candidates.date;
  has_times_ |= is_a_date && date.has_time;
  if (is_a_date && date.has_short_year) {
    if (candidates[Format::year_first] && !date.settled()) two_years_.offer(cell, row);
    for (std::size_t i = 0; i < ends_.size(); ++i)
      ends_[i] = {std::min(ends_[i].min, date.ends[i]), std::max(ends_[i].max, date.ends[i])};
    for (std::size_t order = 0; order < short_years_.size(); ++order) {
      if (date.readings[order])
        short_years_[order].set(static_cast<std::size_t>(date.short_years[order]));
    }
  }
  for (const Format format : {Format::true_false, Format::yes_no}) {
    if (const auto& flag = candidates[format])
      flags_seen_.set(static_cast<std::size_t>(flag->as_integer()));
  }
  for (const std::size_t first : {point, static_cast<std::size_t>(Format::day_first)}) {
    const auto& one = candidates.values[first];
    const auto& other = candidates.values[first + 1];
    if (!one || !other || *one == *other) continue;
    two_readings_.offer(cell, row);
    has_large_amount_ |= std::min(std::abs(one->as_double()), std::abs(other->as_double())) >= 10;
  }
  fits_ &= candidates.fits;
  return kind;
}

void TypeInferenceState::add_number(const Cell& cell, const ParseCandidates& candidates,
                                    std::size_t row) {
  const FormattedNumber written = candidates.formatted.value_or(FormattedNumber());
  std::optional<Number> any_value;
  for (const std::size_t separator : {comma, point}) {
    const auto& value = candidates.values[separator];
    if (!value && fits_[separator]) invalid_with_[separator].offer(cell, row);
    if (value && !has_thousands_[separator])
      has_thousands_[separator] = written.has_separators(separator == point ? '.' : ',');
    if (value) any_value = value;
  }
  const double value = any_value.value_or(Number()).as_double();
  has_infinity_ |= std::isinf(value);
  has_brackets_ |= written.has_brackets;
  if (!written.unit.empty()) return add_unit(written.unit, cell, row);
  if (value == 0 || std::isinf(value) || row >= bare_number_.row) return;
  // Plain text is shown as the fast path shows it, so the message is the same by either path.
  Number plain;
  const bool is_plain = parse_decimal(cell.bytes, plain) == Parsed::number;
  bare_number_.offer(is_plain ? Cell{Cell::Type::number, plain, {}} : cell, row);
}

void TypeInferenceState::add_unit(std::string_view unit, const Cell& cell, std::size_t row) {
  if (row > with_unit_.row) {
    if (unit != unit_) other_unit_.offer(cell, row);
    return;
  }
  if (unit != unit_) other_unit_ = with_unit_;
  unit_ = unit;
  with_unit_.offer(cell, row);
}

void TypeInferenceState::add_plain_numbers(Number example, std::size_t row) {
  ++number_count_;
  fits_ &= decimal_formats;
  if (example.as_double() != 0) bare_number_.offer({Cell::Type::number, example, {}}, row);
}

void TypeInferenceState::add_missing_marker(std::string_view text, std::size_t row) {
  if (!is_blank(text)) missing_marker_.offer({Cell::Type::text, {}, trim(text)}, row);
}

void TypeInferenceState::check_code(const Cell& cell) {
  if (cell.type == Cell::Type::number) may_be_codes_ = false;
  if (cell.type != Cell::Type::text) return;
  const std::string_view text = trim(cell.bytes);
  if (text.empty() || text == "-") return;
  if (!std::ranges::all_of(text, is_digit)) {
    if (ParseCandidates(cell, decimal_formats).fits.any()) may_be_codes_ = false;
    return;
  }
  if (code_width_ == 0) code_width_ = text.size();
  may_be_codes_ = may_be_codes_ && text.size() == code_width_ && code_width_ >= 3;
  // As a number, it would lose its zeros or its last digits.
  constexpr std::string_view max_integer = "9223372036854775807";
  has_leading_zero_ |= text.front() == '0';
  has_huge_integer_ |= std::pair(text.size(), text) > std::pair(max_integer.size(), max_integer);
}

void TypeInferenceState::add_distinct(const Label& label, LabelCounts& distinct) {
  if (distinct.size() <= max_distinct_count) distinct.add(label, 1);
}

TypeInferenceState::ValueKind TypeInferenceState::add_label(const Cell& cell, std::size_t row) {
  if (may_be_codes_) check_code(cell);
  if (cell.type == Cell::Type::text && is_missing_marker(cell.bytes)) {
    add_missing_marker(cell.bytes, row);
    return ValueKind::missing;
  }
  const ParseCandidates candidates = parse(cell, decimal_formats, default_first_year);
  const ValueKind kind = add(cell, candidates, row);
  const auto& number = candidates.values[candidates.fits[point] ? point : comma];
  if (number && kind == ValueKind::number) {
    add_distinct(Label::number(*number), distinct_numbers_);
  } else if (Label label; read_label(cell, label) == Reading::value) {
    add_distinct(label, distinct_others_);
  }
  return kind;
}

void TypeInferenceState::add_repeats(ValueKind kind, Count count) {
  if (kind == ValueKind::missing) return;
  (kind == ValueKind::number ? number_count_ : other_count_) += count;
  date_count_ += kind == ValueKind::date ? count : 0;
}

void TypeInferenceState::merge(const TypeInferenceState& other) {
  fits_ &= other.fits_;
  number_count_ += other.number_count_;
  date_count_ += other.date_count_;
  other_count_ += other.other_count_;
  for (const auto set :
       {&TypeInferenceState::distinct_numbers_, &TypeInferenceState::distinct_others_}) {
    (other.*set).for_each([&](const auto& entry) { add_distinct(entry.key, this->*set); });
  }
  has_only_bands_ &= other.has_only_bands_;
  flags_seen_ |= other.flags_seen_;
  has_thousands_ |= other.has_thousands_;
  using State = TypeInferenceState;
  for (const auto flag :
       {&State::has_brackets_, &State::has_times_, &State::has_dash_, &State::has_infinity_,
        &State::has_large_amount_, &State::has_leading_zero_, &State::has_huge_integer_}) {
    this->*flag |= other.*flag;
  }
  for (const auto example : {&State::other_, &State::non_date_, &State::bare_number_,
                             &State::missing_marker_, &State::two_readings_, &State::two_years_}) {
    (this->*example).offer(other.*example);
  }
  for (std::size_t i = 0; i < 2; ++i) {
    invalid_with_[i].offer(other.invalid_with_[i]);
    ends_[i] = {std::min(ends_[i].min, other.ends_[i].min),
                std::max(ends_[i].max, other.ends_[i].max)};
  }
  for (std::size_t i = 0; i < short_years_.size(); ++i) short_years_[i] |= other.short_years_[i];

  if (other.with_unit_) add_unit(other.unit_, other.with_unit_.value.view(), other.with_unit_.row);
  if (other.unit_ == unit_) other_unit_.offer(other.other_unit_);

  may_be_codes_ = may_be_codes_ && other.may_be_codes_ &&
                  (code_width_ == other.code_width_ || code_width_ == 0 || other.code_width_ == 0);
  code_width_ = std::max(code_width_, other.code_width_);
}

// Among numbers of few values, text that is common is a category, and text that is rare a typo.
bool TypeInferenceState::has_invalid_numbers() const {
  if (other_count_ == 0 || distinct_numbers_.size() > max_distinct_count) return true;
  const bool never_repeats = distinct_others_.size() <= max_distinct_count &&
                             std::cmp_equal(distinct_others_.size(), other_count_);
  const bool is_rare = never_repeats || 50 * other_count_ <= number_count_ + other_count_;
  return number_count_ > other_count_ && is_rare && !has_only_bands_;
}

// Amounts of money have no three decimals, but for unit prices under 10, such as that of fuel. In
// dollars and pounds, not even those have a decimal comma.
std::optional<Format> TypeInferenceState::infer_currency_format() const {
  if (unit_.empty() || is_percent() || has_thousands_.all()) return std::nullopt;
  const bool has_point_convention = (unit_.ends_with('$') && unit_ != "R$") || unit_ == "£";
  if (!has_large_amount_ && !(has_point_convention && has_thousands_[point])) return std::nullopt;
  return has_thousands_[point] ? Format::decimal_point : Format::decimal_comma;
}

// Years do not spread as days do.
Format TypeInferenceState::infer_date_format(std::optional<DateOrder> order) const {
  if (order && fits(get_date_format(*order)) && (two_readings_ || two_years_))
    return get_date_format(*order);
  const bool has_year_last = fits(Format::day_first) || fits(Format::month_first);
  if (!has_year_last ||
      (fits(Format::year_first) && two_years_ && ends_[1].is_of_days() && !ends_[0].is_of_days()))
    return Format::year_first;
  return fits(Format::month_first) ? Format::month_first : Format::day_first;
}

Format TypeInferenceState::infer_format(Hints hints, bool is_complete) const {
  if (is_complete && (holds_codes() || (has_dash_ && number_count_ == 0))) return Format::labels;
  if (fits_any(decimal_formats)) {
    if (!has_one_unit()) return Format::mixed;
    if (!depends_on_separator())
      return fits_[point] ? Format::decimal_point : Format::decimal_comma;
    return hints.mark.value_or(infer_currency_format().value_or(Format::decimal_point));
  }
  if (fits_any(date_formats)) return infer_date_format(hints.date_order);
  if (fits_any(flag_formats) && (flags_seen_.all() || !is_complete))
    return fits(Format::yes_no) ? Format::yes_no : Format::true_false;
  return has_invalid_numbers() ? Format::mixed : Format::labels;
}

// The century changes inside the longest run of years that do not occur: where POSIX changes it, if
// that is in such a run, and otherwise in the middle.
int TypeInferenceState::infer_first_year(Format format) const {
  if (!is_date(format) || get_short_years(format).none()) return default_first_year;
  const auto occurs = [&](int year) {
    return get_short_years(format)[static_cast<std::size_t>(year % 100)];
  };
  int start = default_first_year;
  while (!occurs(start)) ++start;
  int max_gap = 0;
  int first_year = default_first_year;
  for (int previous = start, year = start + 1; year <= start + 100; ++year) {
    if (!occurs(year)) continue;
    const bool is_default = year == start + 100;
    if (year - previous > max_gap || (year - previous == max_gap && is_default)) {
      max_gap = year - previous;
      first_year = is_default ? default_first_year : (previous + year + 1) / 2 - 100;
    }
    previous = year;
  }
  return first_year;
}

bool TypeInferenceState::has_same_years(Format format, int first_year, int other_first_year) const {
  const auto [low, high] = std::minmax(first_year, other_first_year);
  for (int year = low; is_date(format) && year < high; ++year) {
    if (get_short_years(format)[static_cast<std::size_t>(year % 100)]) return false;
  }
  return true;
}

void TypeInferenceState::add_to(SeparatorEvidence& evidence) const {
  if (fits_[point] == fits_[comma]) return;
  const std::size_t separator = fits_[point] ? point : comma;
  evidence.proven.set(separator);
  if (has_thousands_[separator]) evidence.with_thousands.set(separator);
}

bool TypeInferenceState::depends_on_separator() const {
  return fits_[point] && fits_[comma] && two_readings_;
}

bool TypeInferenceState::allows_other_than(Format format) const {
  if (two_readings_) return false;
  if (is_decimal(format)) return fits_[point] && fits_[comma];
  return is_date(format) && fits(Format::day_first) && fits(Format::month_first) && !two_years_;
}

}  // namespace covary
