// Where a gas stays a gas, a liquid stays liquid and plants can grow. Drawn bodies keep to these limits, and a
// document's bodies are warned of them.
#pragma once

#include "procedural/system/system.h"

namespace orrery {

// Less than this counts as a vacuum.
inline constexpr double kThinnestAirPa = 0.1;
// As a mean, for the hotter side.
inline constexpr double kRockMeltsK = 1100;
// Tides this strong keep lakes of lava open on a cold world. Io has 2.5.
inline constexpr double kLavaLakesAboveWM2 = 4;
// Of `daylight_w_m2`. Spread over the globe and the day, about what the most frugal plants of a forest's floor get.
inline constexpr double kLeastDaylightForPlantsWM2 = 5;

// The pressure above which the gas condenses. Infinite past its critical point.
double vapor_pressure_pa(Gas gas, double temperature_k);

enum class Phase : std::uint8_t { solid, liquid, gas };
// What the body's liquid would be at its mean temperature and under its air. It must have one.
Phase phase_of_sea(const Body& body);

// The host stars' visible light, as the power of the sunlight that looks as bright. Earth has 1,361.
double daylight_at_one_au_w_m2(const System& system);
double daylight_w_m2(double at_one_au_w_m2, double distance_m);

}  // namespace orrery
