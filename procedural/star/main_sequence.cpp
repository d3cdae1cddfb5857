#include "procedural/star/main_sequence.h"

#include "procedural/star/table.h"

namespace orrery {
namespace {

struct DwarfRow {
  double log_mass;
  double log_luminosity;
  double temperature_k;
  double log_lifetime_yr;
};

// Logarithms are to base 10. Mass, luminosity and temperature are smoothed from Pecaut and Mamajek 2013; lifetimes are
// round figures for solar metallicity.
constexpr std::array<DwarfRow, 23> kDwarfs = {{
    {-1.125, -3.6, 2330, 12.8},  {-0.99, -2.98, 2810, 12.6}, {-0.79, -2.52, 3060, 12.2},  {-0.64, -2.14, 3210, 11.9},
    {-0.43, -1.79, 3430, 11.4},  {-0.36, -1.54, 3560, 11.2}, {-0.244, -1.16, 3850, 10.9}, {-0.155, -0.76, 4440, 10.58},
    {-0.056, -0.3, 5270, 10.21}, {0, 0, 5772, 10},           {0.053, 0.22, 6050, 9.81},   {0.124, 0.56, 6550, 9.57},
    {0.207, 0.86, 7220, 9.32},   {0.274, 1.15, 8100, 9.13},  {0.37, 1.55, 9700, 8.87},    {0.53, 2.19, 12300, 8.42},
    {0.672, 2.77, 15700, 8.06},  {0.863, 3.43, 20600, 7.64}, {1.072, 4.13, 26000, 7.24},  {1.248, 4.65, 31400, 7},
    {1.447, 5.09, 37100, 6.8},   {1.77, 5.82, 44900, 6.57},  {2, 6.2, 48000, 6.48},
}};

double ten_to(double exponent) { return math::exp(exponent * math::kLn10); }

}  // namespace

Dwarf dwarf_of_mass(double mass_suns) {
  const double log_mass = math::log10(mass_suns);
  const auto column = [log_mass](double DwarfRow::*wanted) {
    return look_up(kDwarfs, &DwarfRow::log_mass, log_mass, wanted);
  };
  return {ten_to(column(&DwarfRow::log_luminosity)), column(&DwarfRow::temperature_k),
          ten_to(column(&DwarfRow::log_lifetime_yr))};
}

double dwarf_mass_at_luminosity(double luminosity_suns) {
  return ten_to(look_up(kDwarfs, &DwarfRow::log_luminosity, math::log10(luminosity_suns), &DwarfRow::log_mass));
}

double dwarf_mass_at_temperature(double temperature_k) {
  return ten_to(look_up(kDwarfs, &DwarfRow::temperature_k, temperature_k, &DwarfRow::log_mass));
}

}  // namespace orrery
