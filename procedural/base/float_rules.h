// Refuses to compile where float arithmetic would not be plain IEEE 754, because the bytes would then differ.
#pragma once

#include <bit>
#include <cfloat>
#include <limits>

#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || \
    (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error \
    "Orrery gives the same bytes everywhere only with exact float arithmetic: build it without -ffast-math or -Ofast."
#endif

#if FLT_EVAL_METHOD != 0
#error "Orrery needs floats rounded after every operation: on 32-bit x86, build it with -msse2 -mfpmath=sse."
#endif

static_assert(std::numeric_limits<double>::is_iec559 && std::numeric_limits<float>::is_iec559);
static_assert(std::endian::native == std::endian::little, "Orrery runs on little-endian machines only.");
