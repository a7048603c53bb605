#include "values/band.hpp"

#include <cmath>
#include <limits>

#include "values/formatted_number.hpp"

namespace covary {
namespace {

constexpr double endless = std::numeric_limits<double>::infinity();

// The words and signs are taken off, in lower case, as they are met.
class BandText {
 public:
  explicit BandText(std::string_view text) : rest_(trim(text)) {}

  bool is_done() const { return rest_.empty(); }

  // One of these, which are separated by bars. Where one starts another, the longer comes first.
  bool take(std::string_view phrases) {
    for (std::size_t end = 0; end != std::string_view::npos; phrases.remove_prefix(end + 1)) {
      end = phrases.find('|');
      const std::string_view phrase = phrases.substr(0, end);
      const bool goes_on = is_letter(phrase.back()) && rest_.size() > phrase.size() &&
                           is_letter(rest_[phrase.size()]);
      if (goes_on || !equal_ignoring_case(rest_.substr(0, phrase.size()), phrase)) continue;
      rest_ = trim(rest_.substr(phrase.size()));
      return true;
    }
    return false;
  }

  std::optional<double> take_number() {
    const double sign = take("-") ? -1 : 1;
    take("$|€|£");
    std::size_t size = 0;
    while (size < rest_.size() &&
           (is_digit(rest_[size]) ||
            (size > 0 && size + 1 < rest_.size() && (rest_[size] == '.' || rest_[size] == ',') &&
             is_digit(rest_[size + 1]))))
      ++size;
    const auto value = FormattedNumber{rest_.substr(0, size), {}}.value('.');
    // Letters that touch the digits make a code, such as 941xx.
    const bool is_touched = size < rest_.size() && is_letter(rest_[size]);
    rest_ = trim(rest_.substr(size));
    const bool is_in_thousands = is_touched && take("k");
    if (!value || (is_touched && !is_in_thousands)) return std::nullopt;
    take("%|€");
    return sign * value->as_double() * (is_in_thousands ? 1000 : 1);
  }

  // Returns the factor that it gives the numbers.
  double take_unit(String& unit) {
    constexpr std::array<std::pair<std::string_view, double>, 4> times{{{"days|day", 12 / 365.25},
                                                                        {"weeks|week", 84 / 365.25},
                                                                        {"months|month|mos", 1},
                                                                        {"years|year|yrs|yr", 12}}};
    for (const auto& [words, months] : times) {
      if (!take(words)) continue;
      take("old");
      unit = "months";
      return months;
    }
    if (BandText(*this).take("or|and|to")) return 1;
    for (; !rest_.empty() && is_letter(rest_.front()); rest_.remove_prefix(1))
      unit += to_lower(rest_.front());
    if (unit.ends_with('s')) unit.pop_back();
    rest_ = trim(rest_);
    return 1;
  }

 private:
  static bool is_letter(char c) { return to_lower(c) >= 'a' && to_lower(c) <= 'z'; }

  std::string_view rest_;
};

}  // namespace

std::optional<Band> Band::of(const Cell& cell) {
  if (cell.type != Cell::Type::text) return std::nullopt;
  BandText text(cell.bytes);
  text.take("x|between|from|(|[");
  bool is_below = text.take("<=|<|≤|less than|fewer than|under|below|up to|at most");
  bool is_above = !is_below && text.take(">=|>|≥|more than|greater than|over|above|at least");
  const std::optional<double> first = text.take_number();
  if (!first) return std::nullopt;
  Band band{*first, *first, {}};
  is_above |= text.take("+");
  if (!is_below && !is_above &&
      (text.take("-|–|to|..|,|<=x<=|<=x<|<x<=|<x<") ||
       (BandText(text).take("and") &&
        !BandText(text).take("and over|and above|and up|and under|and below") &&
        text.take("and")))) {
    const std::optional<double> second = text.take_number();
    if (!second || *second < *first) return std::nullopt;
    band.high = *second;
    text.take(")|]");
  }
  const double factor = text.take_unit(band.unit);
  is_above |= text.take("+|or more|or over|or older|or above|and over|and above|and up");
  is_below |= text.take("or less|or fewer|or under|or below|and under|and below");
  if (!text.is_done() || (is_above && is_below)) return std::nullopt;
  band.low = is_below ? -endless : band.low * factor;
  band.high = is_above ? endless : band.high * factor;
  return band;
}

}  // namespace covary
