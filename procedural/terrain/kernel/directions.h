// Turns directions into the integers that everything else starts from. This is the kernel's only work in doubles. It is
// written as plain loops, which the compiler may vectorize, since Highway has no doubles on WebAssembly.
#pragma once

#include <algorithm>
#include <bit>

#include "procedural/terrain/kernel/tile.h"

HWY_BEFORE_NAMESPACE();
namespace orrery::HWY_NAMESPACE {

// Directions of any length, one array an axis.
struct Rays {
  alignas(64) double x[kTileSamples];
  alignas(64) double y[kTileSamples];
  alignas(64) double z[kTileSamples];
};

// Adding this pushes the fraction out of a double, which rounds to the nearest integer and leaves it in the low bits.
inline constexpr double kRounder = 0x1.8p52;
HWY_INLINE std::uint32_t low_bits(double rounded) {
  return static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(rounded));
}

struct Extent {
  double middle;
  double half;
};

HWY_INLINE Extent extent_of(const BitsField& field, std::size_t count) {
  auto low = static_cast<std::int32_t>(field.values[0]);
  std::int32_t high = low;
  for (std::size_t i = 0; i < count; ++i) {
    const auto value = static_cast<std::int32_t>(field.values[i]);
    low = value < low ? value : low;
    high = value > high ? value : high;
  }
  return {(0.5 * high + 0.5 * low) / kDirectionScale, (0.5 * high - 0.5 * low) / kDirectionScale};
}

HWY_INLINE void project(const Rays& HWY_RESTRICT rays, std::size_t count, Vec3 row, BitsField& HWY_RESTRICT field) {
  for (std::size_t i = 0; i < count; ++i)
    field.values[i] = low_bits((rays.x[i] * row.x + rays.y[i] * row.y + rays.z[i] * row.z) + kRounder);
}

// Leaves the rounded directions in `rays`.
HWY_NOINLINE inline void place_samples(const Frames& frames, Rays& HWY_RESTRICT rays, Tile& HWY_RESTRICT tile) {
  const std::size_t count = tile.count;
  for (std::size_t i = 0; i < count; ++i) {
    const double scale =
        kDirectionScale / math::sqrt(rays.x[i] * rays.x[i] + rays.y[i] * rays.y[i] + rays.z[i] * rays.z[i]);
    const double x = rays.x[i] * scale + kRounder;
    const double y = rays.y[i] * scale + kRounder;
    const double z = rays.z[i] * scale + kRounder;
    tile.direction.x.values[i] = low_bits(x);
    tile.direction.y.values[i] = low_bits(y);
    tile.direction.z.values[i] = low_bits(z);
    rays.x[i] = x - kRounder;
    rays.y[i] = y - kRounder;
    rays.z[i] = z - kRounder;
  }
  for (std::size_t f = 0; f < frames.size(); ++f) {
    project(rays, count, frames[f][0], tile.frames[f].x);
    project(rays, count, frames[f][1], tile.frames[f].y);
    project(rays, count, frames[f][2], tile.frames[f].z);
  }
  for (std::size_t i = 0; i < count; i += kLanes) tile.up.set(i, to_float(tile.direction[i]) * 0x1p-30F);

  const Extent x = extent_of(tile.direction.x, count);
  const Extent y = extent_of(tile.direction.y, count);
  const Extent z = extent_of(tile.direction.z, count);
  tile.centre = {x.middle, y.middle, z.middle};
  tile.spread = length({x.half, y.half, z.half});
}

}  // namespace orrery::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
