#include "numeric/number.hpp"
#include "support/random.hpp"

namespace covary {

TEST_SUITE_BEGIN("unit");

TEST_CASE("a whole number is exact wherever its point is, and a fraction more is rounded") {
  testing::Random random(6);
  for (int trial = 0; trial < 20'000; ++trial) {
    const auto bits = static_cast<std::int64_t>(random.bits());
    const std::int64_t round = random.one_in(2) ? 1 : 1000;
    const std::int64_t whole = (bits >> random.below(14)) / round * round;
    const std::string written = std::to_string(whole);
    const std::string sign = whole < 0 ? "-" : (random.one_in(2) ? "+" : "");
    const std::string digits = "00" + written.substr(whole < 0 ? 1 : 0);
    const std::size_t point = random.bits() % (digits.size() + 1);
    std::string significand = sign + digits.substr(0, point) + "." + digits.substr(point);
    const std::string exponent = "e" + std::to_string(digits.size() - point);

    const std::string fraction = testing::fill("$01$", {significand, exponent});
    CAPTURE(fraction);
    Number number;
    REQUIRE(parse_decimal(fraction, number) == Parsed::number);
    CHECK((!number.is_integer() && number.as_double() == std::strtod(fraction.c_str(), nullptr)));

    significand.erase(significand.find_last_not_of('0') + 1);
    REQUIRE(parse_decimal(significand + exponent, number) == Parsed::number);
    CHECK(number.whole() == whole);
  }
}

TEST_CASE("a plain decimal of any length is what strtod makes of it, unless a byte is spoilt") {
  testing::Random random(7);
  for (int trial = 0; trial < 50'000; ++trial) {
    std::string text;
    for (int i = random.below(20); i >= 0; --i) text += static_cast<char>('0' + random.below(10));
    text.insert(random.bits() % (text.size() + 1), 1, '.');
    CAPTURE(text);
    Number number;
    REQUIRE(parse_decimal(text, number) == Parsed::number);
    CHECK(number.as_double() == std::strtod(text.c_str(), nullptr));
    text[random.bits() % text.size()] = "/:,x \xb5\xff"[random.below(7)];
    CHECK(parse_decimal(text, number) == Parsed::not_a_number);
  }
}

TEST_CASE("decimals at the edges of the grammar and of the range") {
  Number number;
  for (const char* text : {"", "+", "-.", "--1", "-+1", "+inf", "nan(1)", ".e1", "1e+", "1e999x"}) {
    CHECK(parse_decimal(text, number) == Parsed::not_a_number);
  }
  CHECK(parse_decimal("-1.8e308", number) == Parsed::out_of_range);
  for (const auto& [text, value] : {std::pair{"-2e-324", 0.0}, {"-9223372036854775809", -0x1p63}}) {
    REQUIRE(parse_decimal(text, number) == Parsed::number);
    const bool is_right = !number.is_integer() && number.as_double() == value;
    CHECK(is_right);
  }
}

TEST_SUITE_END();

}  // namespace covary
