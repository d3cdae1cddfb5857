// A star's life as a track: a chain of stages, along each of which the logarithms of its luminosity and temperature
// change evenly with time. Because stages are straight, the time that a star spends within any range of luminosity can
// be read off, which is what lets a cell draw only the stars of its band.
#pragma once

#include <vector>

#include "procedural/star/star_state.h"

namespace orrery {

inline constexpr double kLightestBodySuns = 0.013;  // Lighter things are planets.
inline constexpr double kHeaviestStarSuns = 100;
inline constexpr double kOldestStarYr = 13.5e9;

struct Stage {
  StarKind kind;
  double mass_suns;  // During the stage. A remnant has less than the star was born with.
  double from_yr;
  double to_yr;
  // Natural logarithms, of watts and of kelvins, at the two ends.
  double from_log_luminosity;
  double to_log_luminosity;
  double from_log_temperature;
  double to_log_temperature;
};

// From birth to at least `kOldestStarYr`, without a gap.
std::vector<Stage> track_of(double birth_mass_suns);

// What a metallicity, [Fe/H], adds to the logarithm of the temperature.
double metal_warming(const Stage& stage, double metallicity);

// `progress` runs from 0 to 1 along the stage. The rest is given, since the caller may scatter or bound it.
StarState star_in(const Stage& stage, double progress, double mass_suns, double luminosity_w, double warming);

StarState evolved_star(double birth_mass_suns, double age_yr, double metallicity);

}  // namespace orrery
