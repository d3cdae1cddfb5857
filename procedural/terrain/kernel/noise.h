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

struct StripeSum {
  F3 across;
  U bend;
  F cosine;
  F sine;

  HWY_INLINE void hear(const F3& offset, U hash) {
    const U angle = shifted_up<8>(truncated(dot(offset, across))) + hash + bend;
    const F weight = squared(nearness_of(offset));
    cosine = cosine + unscaled_wave(angle + kQuarterTurn) * weight;
    sine = sine + unscaled_wave(angle) * weight;
  }
};

// Phasor noise (Tricard and others, 2019). Each corner starts a wave with a phase of its own, and their blend forks and
// wanders. It reads `tile.across`, in turns a cell and at most 8 long, and leaves the phase in `tile.cosine` and
// `tile.sine`. The grain bends the stripes by up to `bend` turns.
HWY_NOINLINE inline void sample_stripes(const Lattice& lattice, Grain grain, float bend, const Reached& reached,
                                        Tile& tile) {
  constexpr float kFork = 0.05F;  // Below this strength the wave fades, or its phase would spin without bound.
  if (reached.count == 0) return;
  LatticeView view;
  view_lattice(tile, lattice, view);
  for (const std::size_t i : reached) {
    StripeSum stripes = {tile.across[i] * 0x1p24F, angle_of(tile.grain(grain, 0, i) * bend), all(0.0F), all(0.0F)};
    hear_corners(view, i, stripes);
    tile.cosine.set(i, stripes.cosine * kWaveScale);
    tile.sine.set(i, stripes.sine * kWaveScale);
  }
  // A point near the unit circle, or nearer its centre where crests fork.
  for (const std::size_t i : reached) {
    const F scale = 1.0F / root(squared(tile.cosine[i]) + squared(tile.sine[i]) + kFork * kFork);
    tile.cosine.set(i, tile.cosine[i] * scale);
    tile.sine.set(i, tile.sine[i] * scale);
  }
}

// The vectors in which `field` is above 0 anywhere.
HWY_INLINE Reached reached_by(const Tile& tile, const Field& field) {
  Reached reached;
  for (std::size_t i = 0; i < tile.count; i += kLanes) reached.note(tile, i, field[i] > 0.0F);
  return reached;
}

}  // namespace orrery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
