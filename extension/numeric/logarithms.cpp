#include "numeric/logarithms.hpp"

#include <boost/math/special_functions/log1p.hpp>
#include <cmath>
#include <numbers>

#include "numeric/boost_policy.hpp"

namespace covary {

double logarithm(WideFloat value) {
  if (const double rounded = value.to_double(); std::isnormal(rounded)) return std::log(rounded);
  return std::log(static_cast<double>(value.mantissa())) + value.exponent() * std::numbers::ln2;
}

double log_ratio(Int128 top, Int128 bottom) {
  if (top < bottom) return -log_ratio(bottom, top);
  if (top < max_count) {  // both are doubles, which divide faster
    const auto real = [](Int128 value) { return static_cast<double>(static_cast<Count>(value)); };
    return std::log1p(real(top - bottom) / real(bottom));
  }
  return std::log1p((WideFloat(top - bottom) / bottom).to_double());
}

double log_deficit(WideFloat ratio, WideFloat ratio_minus_one) {
  const double excess = ratio_minus_one.to_double();
  if (std::abs(excess) < 0.05) return -boost::math::log1pmx(excess, BoostPolicy());
  return excess - (std::abs(excess) < 0.5 ? std::log1p(excess) : logarithm(ratio));
}

}  // namespace covary
