// Vectors of samples, and the operations on them that every target rounds alike. A lane here is one sample's place in
// a SIMD register, and not a word of a seed.
//
// This is the only file that uses Highway. A port to another processor replaces it and the driver, kernel.cpp, and
// nothing else. It supplies every name below, and the operators that Highway's types bring: + - * / < > between two F,
// and + - between two U.
//
// Nothing here fuses, approximates or sums across lanes. The kernel makes no NaN, and never lets the sign of a zero
// matter, so a skipped contribution of zero changes no bit of the result.
#pragma once

#include <hwy/highway.h>

#include <array>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <cstring>

// The functions between these two may use the target's instructions.
#define KERNEL_BEGIN_TARGET() HWY_BEFORE_NAMESPACE()
#define KERNEL_END_TARGET() HWY_AFTER_NAMESPACE()

// Every function that works on samples has one of these three, so that a port can mark it as code for its device.
#define KERNEL_INLINE HWY_INLINE
#define KERNEL_NOINLINE HWY_NOINLINE inline
#define KERNEL_FUNCTION inline
#define KERNEL_RESTRICT HWY_RESTRICT

KERNEL_BEGIN_TARGET();
namespace orrery::KERNEL_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::ScalableTag<float>;
using IntTag = hn::RebindToSigned<FloatTag>;
using BitsTag = hn::RebindToUnsigned<FloatTag>;

using F = hn::Vec<FloatTag>;
using U = hn::Vec<BitsTag>;  // Wraps around. The functions that read it as signed say so.
using Mask = hn::Mask<FloatTag>;

inline constexpr std::size_t kLanes = hn::MaxLanes(FloatTag());

// Where a loop needs more registers than there are, a browser's compiler spills half of what it computes.
inline constexpr bool kLongLoopsAreFast = !HWY_ARCH_WASM;

KERNEL_INLINE F splat(float x) { return hn::Set(FloatTag(), x); }
KERNEL_INLINE U splat_bits(std::uint32_t x) { return hn::Set(BitsTag(), x); }

// The address must be a multiple of a vector's size.
KERNEL_INLINE F load(const float* from) { return hn::Load(FloatTag(), from); }
KERNEL_INLINE U load(const std::uint32_t* from) { return hn::Load(BitsTag(), from); }
KERNEL_INLINE void store(F value, float* to) { hn::Store(value, FloatTag(), to); }
KERNEL_INLINE void store(U value, std::uint32_t* to) { hn::Store(value, BitsTag(), to); }

KERNEL_INLINE Mask operator&(Mask a, Mask b) { return hn::And(a, b); }
KERNEL_INLINE Mask operator|(Mask a, Mask b) { return hn::Or(a, b); }
KERNEL_INLINE Mask operator!(Mask a) { return hn::Not(a); }
// Whether no lane is set. It only ever chooses a shortcut, so a port may ask a wider group of samples than one vector.
#if HWY_TARGET == HWY_WASM
// Highway 1.0 takes a mask apart to read it.
KERNEL_INLINE std::uint32_t lane_bits(Mask mask) { return wasm_i32x4_bitmask(reinterpret_cast<v128_t>(mask.raw)); }
KERNEL_INLINE bool none(Mask mask) { return lane_bits(mask) == 0; }
KERNEL_INLINE std::size_t count_of(Mask mask) { return hwy::PopCount(lane_bits(mask)); }
#else
KERNEL_INLINE std::uint32_t lane_bits(Mask mask) {
  std::uint8_t bits[8] = {};
  hn::StoreMaskBits(FloatTag(), mask, bits);
  return bits[0] | std::uint32_t{bits[1]} << 8;
}
KERNEL_INLINE bool none(Mask mask) { return hn::AllFalse(FloatTag(), mask); }
KERNEL_INLINE std::size_t count_of(Mask mask) { return hn::CountTrue(FloatTag(), mask); }
#endif

KERNEL_INLINE F select(Mask mask, F yes, F no) {
  return hn::IfThenElse(mask, yes, no);  // hidden-input-ok: these are floats.
}
// Through floats, whose bits a selection leaves alone. Highway selects integers with _mm_blendv_epi8, which GCC 12
// turns into `mask < 0 ? yes : no` on plain chars: under -funsigned-char, that is always `no`.
KERNEL_INLINE U select(Mask mask, U yes, U no) {
  return hn::BitCast(BitsTag(), select(mask, hn::BitCast(FloatTag(), yes), hn::BitCast(FloatTag(), no)));
}
KERNEL_INLINE F select_or_zero(Mask mask, F value) { return hn::IfThenElseZero(mask, value); }

#if (HWY_ARCH_X86 || HWY_ARCH_WASM) && HWY_TARGET != HWY_SCALAR
// There these instructions are the comparison and selection below.
KERNEL_INLINE F min(F a, F b) { return hn::Min(a, b); }  // hidden-input-ok: see above.
KERNEL_INLINE F max(F a, F b) { return hn::Max(a, b); }  // hidden-input-ok: see above.
#else
KERNEL_INLINE F min(F a, F b) { return select(a < b, a, b); }
KERNEL_INLINE F max(F a, F b) { return select(a > b, a, b); }
#endif
KERNEL_INLINE F abs(F x) { return hn::Abs(x); }
KERNEL_INLINE F negate(F x) { return hn::Neg(x); }
KERNEL_INLINE F sqrt(F x) { return hn::Sqrt(x); }

KERNEL_INLINE U operator&(U a, std::uint32_t b) { return hn::And(a, splat_bits(b)); }
KERNEL_INLINE U bit_xor(U a, U b) { return hn::Xor(a, b); }

// The low 32 bits of the product. Highway's scalar target would take the long way round for unsigned lanes.
KERNEL_INLINE U operator*(U a, std::uint32_t b) {
#if HWY_TARGET == HWY_SCALAR
  return splat_bits(hn::GetLane(a) * b);
#else
  return hn::Mul(a, splat_bits(b));
#endif
}

template <int kCount>
KERNEL_INLINE U shift_left(U bits) {
  return hn::ShiftLeft<kCount>(bits);
}
template <int kCount>
KERNEL_INLINE U shift_right(U bits) {
  return hn::ShiftRight<kCount>(bits);
}

// These three read or give the bits as a signed number.
KERNEL_INLINE U shift_right_signed(U bits, int count) {
#if HWY_ARCH_WASM
  // Clang 14 would spread the count over a vector ahead of the loop, and then shift one lane at a time.
  if (!__builtin_constant_p(count)) asm volatile("" : "+r"(count));
#endif
  return hn::BitCast(BitsTag(), hn::ShiftRightSame(hn::BitCast(IntTag(), bits), count));
}
KERNEL_INLINE F to_float(U bits) { return hn::ConvertTo(FloatTag(), hn::BitCast(IntTag(), bits)); }
// Rounds toward zero. Processors disagree on what does not fit, so it must.
KERNEL_INLINE U to_int(F x) {
  assert(none(!(abs(x) < splat(0x1p31F))));
  return hn::BitCast(BitsTag(), hn::ConvertTo(IntTag(), x));
}

KERNEL_INLINE F as_float(U bits) { return hn::BitCast(FloatTag(), bits); }
KERNEL_INLINE U as_bits(F x) { return hn::BitCast(BitsTag(), x); }
KERNEL_INLINE Mask is(U a, U b) { return hn::RebindMask(FloatTag(), hn::Eq(a, b)); }
KERNEL_INLINE std::uint32_t first_lane(U bits) { return hn::GetLane(bits); }

// For reading one lane at a time.
KERNEL_INLINE void spill(U bits, std::uint32_t (&lanes)[kLanes]) {
  store(bits, lanes);
#if HWY_ARCH_X86
  asm("" : "+m"(lanes));  // Or GCC would take each from the register, in three vector instructions.
#endif
}

// Reads four words at each lane's place, which is in bytes from `table`, and gives one vector for each word.
#if HWY_TARGET == HWY_SCALAR
KERNEL_INLINE void load_four_words(const std::byte* table, U places, U* words) {
  std::uint32_t read[4];
  std::memcpy(read, table + first_lane(places), sizeof read);
  for (std::size_t k = 0; k < 4; ++k) words[k] = splat_bits(read[k]);
}
#else
// Each block of four lanes holds the words at every fourth place.
template <typename Tag>
KERNEL_INLINE hn::Vec<Tag> load_blocks(Tag tag, const std::byte* table, const std::uint32_t* places) {
  if constexpr (hn::MaxLanes(Tag()) == 4) {
    return hn::LoadU(tag, reinterpret_cast<const std::uint32_t*>(table + *places));
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, load_blocks(half, table, places + hn::MaxLanes(half)), load_blocks(half, table, places));
  }
}
KERNEL_INLINE void load_four_words(const std::byte* table, U places, U* words) {
  const BitsTag tag;
  const hn::Repartition<std::uint64_t, BitsTag> pairs;
  alignas(sizeof(U)) std::uint32_t each[kLanes];
  spill(places, each);
  const U rows[] = {load_blocks(tag, table, each), load_blocks(tag, table, each + 1), load_blocks(tag, table, each + 2),
                    load_blocks(tag, table, each + 3)};
  const auto early_low = hn::BitCast(pairs, hn::InterleaveLower(tag, rows[0], rows[1]));
  const auto early_high = hn::BitCast(pairs, hn::InterleaveUpper(tag, rows[0], rows[1]));
  const auto late_low = hn::BitCast(pairs, hn::InterleaveLower(tag, rows[2], rows[3]));
  const auto late_high = hn::BitCast(pairs, hn::InterleaveUpper(tag, rows[2], rows[3]));
  words[0] = hn::BitCast(tag, hn::InterleaveLower(pairs, early_low, late_low));
  words[1] = hn::BitCast(tag, hn::InterleaveUpper(pairs, early_low, late_low));
  words[2] = hn::BitCast(tag, hn::InterleaveLower(pairs, early_high, late_high));
  words[3] = hn::BitCast(tag, hn::InterleaveUpper(pairs, early_high, late_high));
}
#endif

// Has the cache fetch each lane's place, which is in bytes from `table`. A port may do nothing.
KERNEL_INLINE void prefetch(const void* table, U places) {
  alignas(sizeof(U)) std::uint32_t each[kLanes];
  spill(places, each);
  for (const std::uint32_t place : each) __builtin_prefetch(static_cast<const std::byte*>(table) + place);
}

// A Packing moves the lanes that a mask chooses to consecutive floats, and back, where the other lanes become 0. Each
// move reads or writes a whole vector, at any address.
#if HWY_TARGET == HWY_SCALAR
using Packing = Mask;
KERNEL_INLINE Packing packing_of(Mask chosen) { return chosen; }
KERNEL_INLINE void pack(Packing, F value, float* to) { store(value, to); }
KERNEL_INLINE F unpack(Packing packing, const float* from) { return select_or_zero(packing, load(from)); }
#elif HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
using Packing = Mask;
KERNEL_INLINE Packing packing_of(Mask chosen) { return chosen; }
KERNEL_INLINE void pack(Packing packing, F value, float* to) {
  hn::StoreU(F{_mm512_maskz_compress_ps(packing.raw, value.raw)}, FloatTag(), to);
}
KERNEL_INLINE F unpack(Packing packing, const float* from) {
  return F{_mm512_maskz_expand_ps(packing.raw, hn::LoadU(FloatTag(), from).raw)};
}
#else
// For each mask's bits, where each part of a vector comes from. Highway 1.0 has no Expand. Only AVX2 can move whole
// lanes, and the others move bytes.
inline constexpr std::size_t kPartsPerLane = kLanes == 4 ? sizeof(float) : 1;
using Order = std::array<std::uint8_t, kLanes * kPartsPerLane>;
struct LaneOrders {
  Order packed;
  Order unpacked;
};
inline constexpr auto kLaneOrders = [] {
  std::array<LaneOrders, 1U << kLanes> orders{};
  for (std::size_t bits = 0; bits < orders.size(); ++bits) {
    for (std::uint8_t part = 0, place = 0; part < sizeof(Order); ++part) {
      if ((bits >> part / kPartsPerLane & 1) == 0) continue;
      orders[bits].packed[place] = part;
      orders[bits].unpacked[part] = place++;
    }
  }
  return orders;
}();

#if HWY_TARGET == HWY_AVX2
KERNEL_INLINE U load_order(const Order& order) {
  return hn::PromoteTo(BitsTag(), hn::LoadU(hn::Rebind<std::uint8_t, BitsTag>(), order.data()));
}
KERNEL_INLINE F reordered(F value, U order) {
  return hn::TableLookupLanes(value, hn::IndicesFromVec(FloatTag(), order));
}
#else
KERNEL_INLINE U load_order(const Order& order) {
  return hn::BitCast(BitsTag(), hn::LoadU(hn::Repartition<std::uint8_t, BitsTag>(), order.data()));
}
KERNEL_INLINE F reordered(F value, U order) {
#if HWY_ARCH_WASM
  return as_float(U{wasm_i8x16_swizzle(as_bits(value).raw, order.raw)});  // Highway 1.0 would move one byte at a time.
#else
  return as_float(hn::TableLookupBytes(as_bits(value), order));
#endif
}
#endif

struct Packing {
  Mask chosen;
  U packed;
  U unpacked;
};
KERNEL_INLINE Packing packing_of(Mask chosen) {
  const LaneOrders& orders = kLaneOrders[lane_bits(chosen)];
  return {chosen, load_order(orders.packed), load_order(orders.unpacked)};
}
KERNEL_INLINE void pack(const Packing& packing, F value, float* to) {
  hn::StoreU(reordered(value, packing.packed), FloatTag(), to);
}
KERNEL_INLINE F unpack(const Packing& packing, const float* from) {
  return select_or_zero(packing.chosen, reordered(hn::LoadU(FloatTag(), from), packing.unpacked));
}
#endif

}  // namespace orrery::KERNEL_NAMESPACE
KERNEL_END_TARGET();
