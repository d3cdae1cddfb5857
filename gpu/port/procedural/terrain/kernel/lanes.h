// The kernel's port to a device that gives each sample a thread: one lane, and no Highway. With this folder first on
// the include path, it stands in for the real lanes.h. It is plain C++ too, so a CPU can run just what the device
// would.
//
// `none` asks only this sample. A warp takes a branch if any of its threads does, so a vote would spare nothing.
#pragma once

#include <bit>
#include <cassert>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "gpu/device_drainage.h"

#ifdef __CUDACC__
#define KERNEL_ON_DEVICE __host__ __device__
#else
#define KERNEL_ON_DEVICE
#endif

#define KERNEL_BEGIN_TARGET() static_assert(true)
#define KERNEL_END_TARGET() static_assert(true)
#define KERNEL_INLINE KERNEL_ON_DEVICE inline
#define KERNEL_NOINLINE KERNEL_ON_DEVICE inline
#define KERNEL_FUNCTION KERNEL_ON_DEVICE inline
#define KERNEL_RESTRICT

namespace orrery::KERNEL_NAMESPACE {

// These hide the host's, whose tables a device cannot read.
using Drainage = gpu::DeviceDrainage;
using Patterns = gpu::DevicePatterns;

struct F {
  float lane;
};
struct U {
  std::uint32_t lane;
};
struct Mask {
  bool lane;
};

inline constexpr std::size_t kLanes = 1;
inline constexpr bool kLongLoopsAreFast = true;

KERNEL_INLINE F splat(float x) { return {x}; }
KERNEL_INLINE U splat_bits(std::uint32_t x) { return {x}; }
KERNEL_INLINE F load(const float* from) { return {*from}; }
KERNEL_INLINE U load(const std::uint32_t* from) { return {*from}; }
KERNEL_INLINE void store(F value, float* to) { *to = value.lane; }
KERNEL_INLINE void store(U value, std::uint32_t* to) { *to = value.lane; }

KERNEL_INLINE Mask operator&(Mask a, Mask b) { return {a.lane && b.lane}; }
KERNEL_INLINE Mask operator|(Mask a, Mask b) { return {a.lane || b.lane}; }
KERNEL_INLINE Mask operator!(Mask a) { return {!a.lane}; }
KERNEL_INLINE bool none(Mask mask) { return !mask.lane; }
KERNEL_INLINE F select(Mask mask, F yes, F no) { return mask.lane ? yes : no; }
KERNEL_INLINE U select(Mask mask, U yes, U no) { return mask.lane ? yes : no; }
KERNEL_INLINE F select_or_zero(Mask mask, F value) { return {mask.lane ? value.lane : 0}; }

KERNEL_INLINE F operator+(F a, F b) { return {a.lane + b.lane}; }
KERNEL_INLINE F operator-(F a, F b) { return {a.lane - b.lane}; }
KERNEL_INLINE F operator*(F a, F b) { return {a.lane * b.lane}; }
KERNEL_INLINE F operator/(F a, F b) { return {a.lane / b.lane}; }
KERNEL_INLINE Mask operator<(F a, F b) { return {a.lane < b.lane}; }
KERNEL_INLINE Mask operator>(F a, F b) { return {a.lane > b.lane}; }
KERNEL_INLINE F min(F a, F b) { return select(a < b, a, b); }
KERNEL_INLINE F max(F a, F b) { return select(a > b, a, b); }
KERNEL_INLINE F abs(F x) { return {std::abs(x.lane)}; }
KERNEL_INLINE F negate(F x) { return {-x.lane}; }
KERNEL_INLINE F sqrt(F x) { return {std::sqrt(x.lane)}; }

KERNEL_INLINE U operator+(U a, U b) { return {a.lane + b.lane}; }
KERNEL_INLINE U operator-(U a, U b) { return {a.lane - b.lane}; }
KERNEL_INLINE U operator*(U a, std::uint32_t b) { return {a.lane * b}; }
KERNEL_INLINE U operator&(U a, std::uint32_t b) { return {a.lane & b}; }
KERNEL_INLINE U bit_xor(U a, U b) { return {a.lane ^ b.lane}; }
template <int kCount>
KERNEL_INLINE U shift_left(U bits) {
  return {bits.lane << kCount};
}
template <int kCount>
KERNEL_INLINE U shift_right(U bits) {
  return {bits.lane >> kCount};
}
KERNEL_INLINE U shift_right_signed(U bits, int count) {
  return {static_cast<std::uint32_t>(static_cast<std::int32_t>(bits.lane) >> count)};
}
KERNEL_INLINE F to_float(U bits) { return {static_cast<float>(static_cast<std::int32_t>(bits.lane))}; }
KERNEL_INLINE U to_int(F x) {
  assert(std::abs(x.lane) < 0x1p31F);
  return {static_cast<std::uint32_t>(static_cast<std::int32_t>(x.lane))};
}

KERNEL_INLINE F as_float(U bits) { return {std::bit_cast<float>(bits.lane)}; }
KERNEL_INLINE U as_bits(F x) { return {std::bit_cast<std::uint32_t>(x.lane)}; }
KERNEL_INLINE Mask is(U a, U b) { return {a.lane == b.lane}; }
KERNEL_INLINE std::uint32_t first_lane(U bits) { return bits.lane; }

KERNEL_INLINE void load_four_words(const std::byte* table, U places, U* words) {
  std::memcpy(words, table + places.lane, 4 * sizeof(U));
}

KERNEL_INLINE void prefetch(const void*, U) {}

using Packing = Mask;
KERNEL_INLINE std::size_t count_of(Mask mask) { return mask.lane ? 1 : 0; }
KERNEL_INLINE Packing packing_of(Mask chosen) { return chosen; }
KERNEL_INLINE void pack(Packing, F value, float* to) { store(value, to); }
KERNEL_INLINE F unpack(Packing packing, const float* from) { return select_or_zero(packing, load(from)); }

}  // namespace orrery::KERNEL_NAMESPACE
