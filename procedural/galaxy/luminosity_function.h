// Which primaries a population has in each band: Kroupa's masses, the population's ages, and the tracks that they give.
#pragma once

#include "procedural/base/random.h"
#include "procedural/galaxy/populations.h"
#include "procedural/star/star_state.h"

namespace orrery {

// The share of a population's systems that are in a band. A population's shares sum to 1.
double band_share(Population population, int band);

// No generated primary in the band is brighter.
double brightest_absolute_mag(int band);

struct DrawnPrimary {
  StarState star;
  double age_yr;
};

// Takes four draws. The band's share must not be 0.
DrawnPrimary draw_primary(Stream& stream, Population population, int band, double metallicity);

}  // namespace orrery
