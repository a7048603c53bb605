// Numbers as people read them, free of the host's locale and safe in XML. A figure that is absent
// or not finite is a dash.
#pragma once

#include <optional>

#include "base/memory.hpp"

namespace covary {

// −1,234.50
String decimal(std::optional<double> value, int decimals);
// With a plus sign too, unless it rounds to 0.
String signed_decimal(double value, int decimals);
// Up to four decimals, without trailing zeros.
String short_decimal(double value);
// A share that is not quite none or all never reads as 0% or 100%.
String percent(std::optional<double> share, int decimals);
// With the decimals that suit this share alone.
String percent(double share);
// Enough for two digits of shares near this one.
int percent_decimals(double share);
// 1 row, 2 rows
String counted(std::uint64_t count, std::string_view noun);

template <class Integer>
String whole(Integer value) {
  return decimal(static_cast<double>(value), 0);
}

}  // namespace covary
