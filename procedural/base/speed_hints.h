// Speed that costs code, and changes no result.
#pragma once

// What GCC does not do by itself at -O2 in a large unit.
#if defined(__GNUC__) && !defined(__clang__)
// Before a function: inlines all that it calls, as far as this unit defines it.
#define ORRERY_INLINE_CALLS [[gnu::flatten]]
// Before a short loop of known length.
#define ORRERY_UNROLL _Pragma("GCC unroll 16")
#else
#define ORRERY_INLINE_CALLS
#define ORRERY_UNROLL
#endif

namespace orrery {

// As the WebAssembly module is. A shortcut that only repeats what other code gives is then left out.
#if defined(__OPTIMIZE_SIZE__)
inline constexpr bool kBuiltForSize = true;
#else
inline constexpr bool kBuiltForSize = false;
#endif

}  // namespace orrery
