#include "rendering/number_text.hpp"

#include <cmath>

#include "base/text.hpp"

namespace covary {
namespace {

constexpr std::string_view dash = "–";
constexpr double least_with_exponent = 1e15;

bool rounds_to_zero(double value, int decimals) {
  return std::abs(value) * std::pow(10.0, decimals) <= 0.5;
}

}  // namespace

String decimal(std::optional<double> value, int decimals) {
  if (!value || !std::isfinite(*value)) return String(dash);
  const double size = std::abs(*value);
  const bool is_huge = size >= least_with_exponent;
  std::array<char, 48> digits;
  char* const end =
      std::to_chars(digits.data(), digits.data() + digits.size(), size,
                    is_huge ? std::chars_format::scientific : std::chars_format::fixed,
                    is_huge ? 2 : decimals)
          .ptr;
  String text(digits.data(), end);
  for (std::size_t i = std::min(text.find('.'), text.size()); i > 3; i -= 3) {
    text.insert(i - 3, 1, ',');
  }
  return *value < 0 && !rounds_to_zero(size, decimals) ? concat("−", text) : text;
}

String signed_decimal(double value, int decimals) {
  const bool has_plus = std::isfinite(value) && value > 0 && !rounds_to_zero(value, decimals);
  return concat(has_plus ? "+" : "", decimal(value, decimals));
}

String short_decimal(double value) {
  String text = decimal(value, 4);
  if (!(std::abs(value) < least_with_exponent)) return text;
  text.erase(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return text;
}

String percent(std::optional<double> share, int decimals) {
  if (!share || !std::isfinite(*share)) return String(dash);
  const double value = 100 * *share;
  const double unit = std::pow(10.0, -decimals);
  if (value > 0 && rounds_to_zero(value, decimals)) {
    return concat("&lt;", decimal(unit, decimals), "%");
  }
  // A sum of weighted shares may miss 1 by a rounding error.
  if (value < 100 - 1e-9 && rounds_to_zero(100 - value, decimals)) {
    return concat("&gt;", decimal(100 - unit, decimals), "%");
  }
  return concat(decimal(value, decimals), "%");
}

String percent(double share) { return percent(share, percent_decimals(share)); }

int percent_decimals(double share) {
  if (!(share > 0) || share >= 0.01) return 1;
  return share >= 0.001 ? 2 : (share >= 0.0001 ? 3 : 4);
}

String counted(std::uint64_t count, std::string_view noun) {
  return concat(whole(count), " ", noun, count == 1 ? "" : "s");
}

}  // namespace covary
