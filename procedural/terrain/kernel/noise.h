// Noise on the body-centred cubic lattice, where a sample lies in a tetrahedron and hears only its four corners.
#pragma once

#include "procedural/terrain/kernel/tile.h"

HWY_BEFORE_NAMESPACE();
namespace orrery::HWY_NAMESPACE {

// Odd numbers with well-mixed bits, one for each axis of a lattice.
inline constexpr std::uint32_t kStrideX = 0x8da6b343;
inline constexpr std::uint32_t kStrideY = 0xd8163841;
inline constexpr std::uint32_t kStrideZ = 0xcb1ab31f;

HWY_INLINE U key_of_cell(const U3& place, const Lattice& lattice) {
  return shifted_down(place.x, lattice.shift) * kStrideX + shifted_down(place.y, lattice.shift) * kStrideY +
         shifted_down(place.z, lattice.shift) * kStrideZ + lattice.seed;
}

HWY_INLINE F3 place_in_cell(const U3& place, const Lattice& lattice) {
  return to_float(place & ((1U << lattice.shift) - 1)) * lattice.per_unit;
}

HWY_INLINE U scrambled(U key) { return hn::Xor(key, hn::ShiftRight<15>(key)) * 0x2c1b3c6dU; }

// A vector in the cube of side 2^32.
HWY_INLINE F3 vector_from(U hash) {
  return {to_float(hash), to_float(shifted_up<10>(hash)), to_float(shifted_up<20>(hash))};
}

struct Corner {
  F3 offset;  // From the corner to the sample, in cells and in the body's axes.
  U hash;
  F nearness;  // 1/2 at the corner, and 0 from where the next tetrahedron would not have it.
};

struct Tetrahedron {
  Corner corners[4];
};

HWY_INLINE Corner corner_at(const F3& offset, U key) {
  return {offset, scrambled(key), positive(0.5F - dot(offset, offset))};
}

HWY_INLINE F one_of(Mask first, Mask second, float a, float b, float c) {
  return select(first, all(a), select(second, all(b), all(c)));
}

HWY_INLINE F3 one_step(Mask first, Mask second, const Lattice& lattice) {
  const auto& [a, b, c] = lattice.steps;
  return {one_of(first, second, a.x, b.x, c.x), one_of(first, second, a.y, b.y, c.y),
          one_of(first, second, a.z, b.z, c.z)};
}

HWY_INLINE U one_stride(Mask first, Mask second) {
  return hn::IfThenElse(hn::RebindMask(BitsTag(), first), all_bits(kStrideX),
                        hn::IfThenElse(hn::RebindMask(BitsTag(), second), all_bits(kStrideY), all_bits(kStrideZ)));
}

// The corners lie along a path across the cell: first the step along which the sample has come farthest, and last the
// one along which it has come least.
HWY_INLINE Tetrahedron tetrahedron_at(const Tile& tile, std::size_t i, const Lattice& lattice) {
  const U3 square = tile.frames[static_cast<std::size_t>(lattice.frame)][i];
  const U3 place = {square.y + square.z, square.x + square.z, square.x + square.y};
  const F3 part = place_in_cell(place, lattice);
  const Mask x_over_y = part.x > part.y;
  const Mask x_over_z = part.x > part.z;
  const Mask y_over_z = part.y > part.z;
  const Mask x_first = hn::And(x_over_y, x_over_z);
  const Mask z_not_last = hn::Not(y_over_z);
  const Mask x_last = hn::Not(hn::Or(x_over_y, x_over_z));
  const auto& [a, b, c] = lattice.steps;
  const F3 near = all(a) * part.x + all(b) * part.y + all(c) * part.z;
  const F3 far = near - all(Float3{a.x + b.x + c.x, a.y + b.y + c.y, a.z + b.z + c.z});
  const U near_key = key_of_cell(place, lattice);
  const U far_key = near_key + (kStrideX + kStrideY + kStrideZ);
  return {{corner_at(near, near_key),
           corner_at(near - one_step(x_first, y_over_z, lattice), near_key + one_stride(x_first, y_over_z)),
           corner_at(far + one_step(x_last, z_not_last, lattice), far_key - one_stride(x_last, z_not_last)),
           corner_at(far, far_key)}};
}

// Gives values with a deviation near 0.35, nearly all within 1.
inline constexpr float kNoiseScale = 40 * 0x1p-31F;

HWY_NOINLINE inline void sample_noise(const Tile& tile, const Lattice& shared_lattice, NoiseField& noise) {
  const Lattice lattice = shared_lattice;
  for (std::size_t i = 0; i < tile.count; i += kLanes) {
    const Tetrahedron tetrahedron = tetrahedron_at(tile, i, lattice);
    F value = all(0.0F);
    F3 gradient = {value, value, value};
    HWY_UNROLL(4)
    for (const Corner& corner : tetrahedron.corners) {
      const F3 tilt = vector_from(corner.hash);
      const F weight = squared(corner.nearness);
      const F height = dot(tilt, corner.offset) * weight;
      value = value + height * corner.nearness;
      gradient = gradient + (tilt * (weight * corner.nearness) - corner.offset * (height * 6.0F));
    }
    noise.value.set(i, value * kNoiseScale);
    noise.gradient.set(i, gradient * kNoiseScale);
  }
}

// Where a sample is in a wave: a point near the unit circle, or nearer its centre where crests fork.
struct Phase {
  F cosine;
  F sine;
};

// Stripes that follow a field of directions (phasor noise: Tricard and others, 2019). Each corner starts a wave with a
// phase of its own, and their blend forks and wanders. `across` is in turns a cell, and at most 8 long.
HWY_INLINE Phase stripes_at(const Tile& tile, std::size_t i, const Lattice& lattice, const F3& across, U bend) {
  const Tetrahedron tetrahedron = tetrahedron_at(tile, i, lattice);
  F cosine = all(0.0F);
  F sine = cosine;
  HWY_UNROLL(4)
  for (const Corner& corner : tetrahedron.corners) {
    const U angle = angle_of(dot(corner.offset, across)) + corner.hash + bend;
    const F weight = squared(corner.nearness);
    cosine = cosine + wave(angle + kQuarterTurn) * weight;
    sine = sine + wave(angle) * weight;
  }
  constexpr float kFork = 0.05F;  // Below this strength the wave fades, or its phase would spin without bound.
  const F scale = 1.0F / root(squared(cosine) + squared(sine) + kFork * kFork);
  return {cosine * scale, sine * scale};
}

}  // namespace orrery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
