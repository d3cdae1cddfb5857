// Gradient noise, and stripes that follow a field of directions.
#pragma once

#include "procedural/terrain/kernel/cells.h"

HWY_BEFORE_NAMESPACE();
namespace orrery::HWY_NAMESPACE {

// Each corner adds a tilted plane, which fades with the cube of its nearness.
template <bool kWithGradient>
struct NoiseSum {
  F value;
  F3 gradient;

  HWY_INLINE void hear(const F3& offset, U hash) {
    const F nearness = nearness_of(offset);
    const F3 tilt = vector_from(hash);
    const F weight = squared(nearness);
    const F height = dot(tilt, offset) * weight;
    value = value + height * nearness;
    if constexpr (kWithGradient) gradient = gradient + (tilt * (weight * nearness) - offset * (height * 6.0F));
  }
};

// The values have a deviation near 0.35, and nearly all lie within 1. The strongest wavelength is about one cell.
template <bool kWithGradient>
HWY_NOINLINE void sample_noise(const Tile& tile, const Lattice& lattice, NoiseField& noise) {
  constexpr float kScale = 40 * 0x1p-31F;
  LatticeView view;
  view_lattice(tile, lattice, view);
  const std::size_t count = tile.count;
  for (std::size_t i = 0; i < count; i += kLanes) {
    NoiseSum<kWithGradient> sum = {all(0.0F), all(Float3{})};
    hear_corners(view, i, sum);
    noise.value.set(i, sum.value * kScale);
    if constexpr (kWithGradient) noise.gradient.set(i, sum.gradient * kScale);
  }
}

// Where a sample is in a wave: a point near the unit circle, or nearer its centre where crests fork.
struct Phase {
  F cosine;
  F sine;
};

struct StripeSum {
  F3 across;
  U bend;
  Phase sum;

  HWY_INLINE void hear(const F3& offset, U hash) {
    const U angle = shifted_up<8>(truncated(dot(offset, across))) + hash + bend;
    const F weight = squared(nearness_of(offset));
    sum.cosine = sum.cosine + unscaled_wave(angle + kQuarterTurn) * weight;
    sum.sine = sum.sine + unscaled_wave(angle) * weight;
  }
};

// Phasor noise (Tricard and others, 2019). Each corner starts a wave with a phase of its own, and their blend forks and
// wanders. `across` is in turns a cell, and at most 8 long.
HWY_INLINE Phase stripes_at(const LatticeView& view, std::size_t i, const F3& across, U bend) {
  constexpr float kFork = 0.05F;  // Below this strength the wave fades, or its phase would spin without bound.
  StripeSum stripes = {across * 0x1p24F, bend, {all(0.0F), all(0.0F)}};
  hear_corners(view, i, stripes);
  const Phase sum = {stripes.sum.cosine * kWaveScale, stripes.sum.sine * kWaveScale};
  const F scale = 1.0F / root(squared(sum.cosine) + squared(sum.sine) + kFork * kFork);
  return {sum.cosine * scale, sum.sine * scale};
}

}  // namespace orrery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
