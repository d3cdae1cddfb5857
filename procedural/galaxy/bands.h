// Bands and the geometry of cells. A band holds the systems whose primary star lies in one range of luminosity: the
// brighter and rarer the stars, the larger the cells.
#pragma once

#include <array>
#include <cstdint>
#include <functional>

#include "procedural/base/address.h"
#include "procedural/base/vec3.h"

namespace orrery {

inline constexpr int kBandCount = 8;
// The least luminosity of each band. The edges keep the cells at the galaxy's centre to a few thousand systems.
inline constexpr std::array<double, kBandCount> kBandFloorsW = {0, 4e25, 6e26, 5e27, 4e28, 3e29, 2.5e30, 2e31};

inline constexpr Vec3 kSolPositionLy = {-26580, 68, 0};
// No system is generated farther than these from the galaxy's axis and from its plane.
inline constexpr double kGalaxyRadiusLy = 81920;
inline constexpr double kGalaxyHalfHeightLy = 51200;

constexpr double cell_size_ly(int band) { return static_cast<double>(std::int64_t{20} << band); }
int band_of(double luminosity_w);

// The corner with the least coordinates.
Vec3 cell_corner_ly(CellId cell);
CellId cell_holding(int band, Vec3 position_ly);
// To the cell's nearest point, so 0 inside it.
double distance_to_cell_ly(CellId cell, Vec3 position_ly);

// Visits, in a fixed order, each cell of a band that reaches into both the sphere and the galaxy, for as long as
// `visit` returns true. Gives whether it got to the end.
bool for_each_cell_within(int band, Vec3 center_ly, double radius_ly, const std::function<bool(CellId)>& visit);

}  // namespace orrery
