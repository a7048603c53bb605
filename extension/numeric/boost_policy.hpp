// How Boost.Math is to behave here.
#pragma once

// Boost.Math refuses long double under Emscripten, whose logarithms of it have only 53 bits. The
// software float needs it only to convert constants, which is exact. CMake includes this file
// first.
#include <boost/math/tools/config.hpp>
#ifdef __EMSCRIPTEN__
#undef BOOST_MATH_NO_LONG_DOUBLE_MATH_FUNCTIONS
#endif

#include <boost/math/policies/policy.hpp>

namespace covary {

// Overflow gives infinity, not an exception. Doubles are not promoted to long double, which is
// six times slower: callers that need it pass an Extended.
using BoostPolicy = boost::math::policies::policy<
    boost::math::policies::overflow_error<boost::math::policies::ignore_error>,
    boost::math::policies::promote_double<false>>;

}  // namespace covary
