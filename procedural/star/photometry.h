// Magnitudes in the V band, colours, and what distance and dust do to them.
#pragma once

#include <array>
#include <cstdint>

namespace orrery {

// The absolute magnitude of whatever gives no visible light.
inline constexpr double kDarkMag = 50;

// To a thousandth.
double absolute_mag_of(double luminosity_w, double temperature_k);
double luminosity_w_at(double absolute_mag, double temperature_k);

double apparent_mag(double absolute_mag, double distance_ly, double extinction_mag);
// How far a star is seen to `to_mag` where there is no dust.
double reach_ly(double absolute_mag, double to_mag);

// B - V. Dust reddens as it dims.
double color_index_of(double temperature_k, double extinction_mag = 0);
double temperature_k_of_color(double color_index);
// The sRGB colour of a black body, with its strongest channel at 255.
std::array<std::uint8_t, 3> star_color(double temperature_k);

}  // namespace orrery
