// The terrain's gradient noise on its own, over the sphere of directions.
#pragma once

#include "procedural/base/seed.h"
#include "procedural/base/simd.h"
#include "procedural/base/vec3.h"

namespace orrery {

// One octave whose cells are about `cell_rad` across, from 1e-8 to 2. It has a mean of 0 and a deviation near 0.35.
float noise_at(Seed seed, double cell_rad, Vec3 direction, Simd simd);

// Fractional Brownian motion: `octaves` of noise, each with cells and a weight of half the one before.
float fbm_at(Seed seed, double cell_rad, int octaves, Vec3 direction, Simd simd);

}  // namespace orrery
