// A star as it is today.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace orrery {

enum class StarKind : std::uint8_t { main_sequence, giant, white_dwarf, brown_dwarf, neutron_star, black_hole };

inline constexpr std::array<std::string_view, 6> kStarKindNames = {"main_sequence", "giant",        "white_dwarf",
                                                                   "brown_dwarf",   "neutron_star", "black_hole"};

inline std::string_view name_of(StarKind kind) { return kStarKindNames[static_cast<std::size_t>(kind)]; }

struct StarState {
  StarKind kind = StarKind::main_sequence;
  double mass_kg = 0;
  double radius_m = 0;
  double temperature_k = 0;
  double luminosity_w = 0;  // Over all wavelengths.
  double absolute_mag = 0;  // In the V band.
};

// Rounds what it is given, and works out the radius and the magnitude. Not for a black hole.
StarState shining_star(StarKind kind, double mass_kg, double luminosity_w, double temperature_k);
StarState black_hole(double mass_kg);

double luminosity_w_of(double radius_m, double temperature_k);
double white_dwarf_radius_m(double mass_kg);

}  // namespace orrery
