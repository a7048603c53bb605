#include "serialization/sql_dialect.hpp"

#include <cmath>

#include "base/text.hpp"

namespace covary {
namespace {

// Older SQLite rounds a decimal twice, which can go the wrong way where it lies almost halfway
// between two doubles. Seventeen digits lie nowhere near.
bool may_be_read_too_low(double value) {
  double scale = 1;
  for (int decimals = 0; decimals <= 22; ++decimals, scale *= 10) {
    const double digits = std::round(value * scale);
    if (digits / scale != value) continue;
    return std::fma(value, scale, -digits) / scale >
           0.499 * (value - std::nextafter(value, -INFINITY));
  }
  return true;
}

}  // namespace

// A backslash depends on a setting in PostgreSQL, and control characters on the client.
String write_text_literal(std::string_view text, SqlDialect dialect) {
  String out = "'";
  for (const char c : text) {
    if (c == '\\' || static_cast<unsigned char>(c) < ' ') {
      out += concat("' || ", dialect == SqlDialect::sqlite ? "char(" : "chr(", static_cast<int>(c),
                    ") || '");
    } else {
      out.append(c == '\'' ? 2 : 1, c);
    }
  }
  return out + "'";
}

String write_number_literal(Number value, SqlDialect dialect) {
  if (value.is_integer()) return concat(value.as_integer());
  const bool is_sqlite = dialect == SqlDialect::sqlite;
  const double real = value.as_double();
  if (std::isinf(real))
    return concat(is_sqlite ? "" : "'", real < 0 ? "-" : "", is_sqlite ? "9e999" : "Infinity'");
  // DuckDB would take a plain decimal for a DECIMAL, whose conversion is not correctly rounded.
  if (dialect == SqlDialect::duckdb) return concat(real, concat(real).contains('e') ? "" : "e0");
  if (!is_sqlite || !may_be_read_too_low(real)) return concat(real);
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), real,
                                       std::chars_format::scientific, 16)
                             .ptr};
}

}  // namespace covary
