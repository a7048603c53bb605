// A float with at least 64 bits, and a range that holds the square of any double.
//
// That is long double, with three exceptions that use a software float. On Apple silicon it is
// double, on Windows a host may run the x87 unit at 53 bits, and in WebAssembly its functions have
// 53 bits. Call its functions without `std::`.
#pragma once

#include <cfloat>
#include <cmath>

#if LDBL_MANT_DIG < 64 || defined(_WIN32) || defined(__EMSCRIPTEN__) || \
    defined(COVARY_SOFTWARE_EXTENDED)
#include <boost/multiprecision/cpp_bin_float.hpp>
namespace covary {
using Extended = boost::multiprecision::cpp_bin_float_double_extended;
}
#else
namespace covary {
using Extended = long double;
}
#endif
