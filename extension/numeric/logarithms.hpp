// Logarithms that keep their relative accuracy near 1 and beyond the range of doubles.
#pragma once

#include "numeric/wide_float.hpp"

namespace covary {

double logarithm(WideFloat value);

// ln(top / bottom), for positive numbers.
double log_ratio(Int128 top, Int128 bottom);
inline double log_ratio(double top, double bottom) { return std::log(top / bottom); }

// ratio - 1 - ln ratio, given also ratio - 1, so that nothing cancels near 1. It is never negative.
double log_deficit(WideFloat ratio, WideFloat ratio_minus_one);

}  // namespace covary
