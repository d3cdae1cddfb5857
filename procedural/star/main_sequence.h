// Stars that burn hydrogen in their cores, as they are found near Sol. Masses and luminosities are in the Sun's.
#pragma once

namespace orrery {

// The lightest star. Anything lighter is a brown dwarf.
inline constexpr double kHydrogenLimitSuns = 0.075;

struct Dwarf {
  double luminosity_suns;
  double temperature_k;
  double lifetime_yr;
};

Dwarf dwarf_of_mass(double mass_suns);
double dwarf_mass_at_luminosity(double luminosity_suns);
double dwarf_mass_at_temperature(double temperature_k);

}  // namespace orrery
