// Gradient noise, and stripes that follow a field of directions.
#pragma once

#include "procedural/terrain/kernel/corners.h"

KERNEL_BEGIN_TARGET();
namespace orrery::KERNEL_NAMESPACE {

// Each corner adds a tilted plane, times the cube of its falloff.
template <bool kWithGradient>
struct NoiseSum {
  struct Part {
    F value;
    F3 gradient;

    KERNEL_INLINE Part plus(const Part& other) const { return {value + other.value, gradient + other.gradient}; }
  };

  NoiseField& noise;
  float scale;

  KERNEL_INLINE Part of_corner(const F3& offset, U hash, std::size_t) const {
    const F3 tilt = vector_from(hash);
    const F falloff = falloff_at(offset);
    const F weight = square(falloff);
    const F height = dot(tilt, offset) * weight;
    // The gradient of falloff^3 is -6 falloff^2 offset.
    return {height * falloff, kWithGradient ? tilt * (weight * falloff) - offset * (height * 6.0F) : F3{}};
  }
  KERNEL_INLINE Part kept(std::size_t i) const { return {noise.value[i], kWithGradient ? noise.gradient[i] : F3{}}; }
  KERNEL_INLINE void keep(std::size_t i, const Part& sum) const {
    noise.value.set(i, sum.value);
    if constexpr (kWithGradient) noise.gradient.set(i, sum.gradient);
  }
  KERNEL_INLINE Part finished(const Part& sum) const { return {sum.value * scale, sum.gradient * scale}; }
};

// The strongest wavelength is about one cell.
template <bool kWithGradient>
KERNEL_NOINLINE void sample_noise(Tile& tile, const Lattice& lattice, NoiseField& noise) {
  constexpr float kScale = 40 * kPerSignedHash;  // Gives a deviation near 0.35, so that nearly all values lie within 1.
  const float scale = kScale * resolved_share(tile, lattice.cell_rad);
  if (scale > 0) {
    sum_corners(lattice, AllVectors{tile.count}, NoiseSum<kWithGradient>{noise, scale}, tile);
  } else if (tile.first_of_job) {
    noise = {};
  }
}

// Each corner starts a wave with a phase of its own.
struct StripeSum {
  struct Part {
    F cosine;
    F sine;

    KERNEL_INLINE Part plus(const Part& other) const { return {cosine + other.cosine, sine + other.sine}; }
  };

  Tile& tile;

  KERNEL_INLINE Part of_corner(const F3& offset, U hash, std::size_t i) const {
    const U angle = angle_of(dot(offset, tile.across[i])) + hash + tile.bend[i];
    const F weight = square(falloff_at(offset));
    return {unscaled_wave(angle + kQuarterTurn) * weight, unscaled_wave(angle) * weight};
  }
  KERNEL_INLINE Part kept(std::size_t i) const { return {tile.cosine[i], tile.sine[i]}; }
  KERNEL_INLINE void keep(std::size_t i, const Part& sum) const {
    tile.cosine.set(i, sum.cosine);
    tile.sine.set(i, sum.sine);
  }
  KERNEL_INLINE Part finished(const Part& sum) const { return {sum.cosine * kWaveScale, sum.sine * kWaveScale}; }
};

// Phasor noise (Tricard and others, 2019): the sum of the corners' waves forks and wanders. It reads `tile.across`, in
// turns a cell and at most 8 long, and leaves the phase in `tile.cosine` and `tile.sine`. The grain bends the stripes
// by up to `bend` turns.
KERNEL_NOINLINE void sample_stripes(const Lattice& lattice, Grain grain, float bend, const ActiveVectors& active,
                                    Tile& tile) {
  constexpr float kFork = 0.05F;  // Below this strength the wave fades, or its phase would spin without bound.
  if (active.count == 0) return;
  for (const std::size_t i : active) tile.bend.set(i, angle_of(tile.grain(grain, 0, i) * bend));
  sum_corners(lattice, active, StripeSum{tile}, tile);
  // A point near the unit circle, or nearer its centre where crests fork.
  for (const std::size_t i : active) {
    const F scale = 1.0F / sqrt(square(tile.cosine[i]) + square(tile.sine[i]) + kFork * kFork);
    tile.cosine.set(i, tile.cosine[i] * scale);
    tile.sine.set(i, tile.sine[i] * scale);
  }
}

}  // namespace orrery::KERNEL_NAMESPACE
KERNEL_END_TARGET();
