#include "procedural/galaxy/catalog_star.h"

#include "procedural/base/random.h"
#include "procedural/galaxy/bands.h"
#include "procedural/rounding.h"
#include "procedural/star/main_sequence.h"
#include "procedural/star/photometry.h"
#include "procedural/star/spectral_type.h"

namespace orrery {
namespace {

constexpr double kUnknownStarK = 3100;  // A near star with neither light nor type on record is most likely a red dwarf.
constexpr double kWhiteDwarfSuns = 0.6;
constexpr double kBrownDwarfSuns = 0.05;
// A wrong distance can make a star seem far brighter or fainter than any that exists.
constexpr ValueRange kBelievableSuns = {1e-8, 1e7};

double dwarf_suns_at(double temperature_k) {
  return dwarf_of_mass(dwarf_mass_at_temperature(temperature_k)).luminosity_suns;
}

// That of the dwarf which has this magnitude.
double dwarf_temperature_k(double absolute_mag) {
  double temperature_k = kSunTemperatureK;
  for (int step = 0; step < 6; ++step) {
    const double suns = luminosity_w_at(absolute_mag, temperature_k) / kSunLuminosityW;
    temperature_k = dwarf_of_mass(dwarf_mass_at_luminosity(suns)).temperature_k;
  }
  return temperature_k;
}

StarKind kind_by_size(double suns, double temperature_k) {
  const double over_dwarf = significant(suns / dwarf_suns_at(temperature_k), 3);
  if (over_dwarf > 10 && suns > 8) return StarKind::giant;
  return over_dwarf < 0.005 && temperature_k > 4500 ? StarKind::white_dwarf : StarKind::main_sequence;
}

double mass_suns_of(StarKind kind, double suns, double temperature_k) {
  if (kind == StarKind::white_dwarf) return kWhiteDwarfSuns;
  if (kind == StarKind::brown_dwarf) return kBrownDwarfSuns;
  if (kind == StarKind::main_sequence) return dwarf_mass_at_luminosity(suns);
  // A hot giant is about twice as bright as it was. A cool one may be a light star far up its branch.
  const bool on_branch = temperature_k < 5200 && suns < 1e4;
  return on_branch ? math::max(1.1, 0.8 * math::pow(suns, 0.16)) : dwarf_mass_at_luminosity(suns / 2);
}

// Across the line of sight. Along it, a catalog's errors are far larger than any orbit.
double separation_m(const CatalogStar& primary, CatalogStar companion) {
  companion.distance_pc = primary.distance_pc;
  return length(position_ly_of(companion) - position_ly_of(primary)) * kLightYearM;
}

}  // namespace

Star star_of(const CatalogStar& star, Vec3 position_ly, const GalaxyField& field) {
  const double extinction_mag = field.extinction_mag(kSolPositionLy, position_ly);
  const double dimming_mag = apparent_mag(0, length(position_ly - kSolPositionLy), extinction_mag);
  const std::optional<SpectralReading> reading = read_spectral_type(star.spectral_type);

  double temperature_k = kUnknownStarK;
  if (reading) {
    temperature_k = reading->temperature_k;
  } else if (star.color_index) {
    temperature_k = temperature_k_of_color(*star.color_index - (color_index_of(1, extinction_mag) - color_index_of(1)));
  } else if (star.mag) {
    temperature_k = dwarf_temperature_k(*star.mag - dimming_mag);
  }
  std::optional<StarKind> kind = reading ? reading->kind : std::nullopt;
  // At one class, a cool giant is cooler than a dwarf.
  if (kind == StarKind::giant && temperature_k > 4000 && temperature_k < 5800) temperature_k *= 0.91;
  temperature_k = math::floor(temperature_k + 0.5);

  double luminosity_w = 0;
  if (star.mag) {
    luminosity_w = luminosity_w_at(*star.mag - dimming_mag, temperature_k);
  } else if (kind == StarKind::white_dwarf) {
    luminosity_w = luminosity_w_of(white_dwarf_radius_m(kWhiteDwarfSuns * kSunMassKg), temperature_k);
  } else if (kind == StarKind::brown_dwarf) {
    luminosity_w = luminosity_w_of(0.1 * kSunRadiusM, temperature_k);
  } else {
    luminosity_w = math::max(dwarf_suns_at(temperature_k), kind == StarKind::giant ? 60 : 0) * kSunLuminosityW;
  }
  const double suns = math::clamp(luminosity_w / kSunLuminosityW, kBelievableSuns.low, kBelievableSuns.high);
  if (!kind) kind = kind_by_size(suns, temperature_k);
  return {
      shining_star(*kind, mass_suns_of(*kind, suns, temperature_k) * kSunMassKg, suns * kSunLuminosityW, temperature_k),
      star.name, reading ? reading->type : ""};
}

void draw_history(System& system, const GalaxyField& field, Seed system_seed) {
  Stream stream(system_seed.child("history"));
  const Star& primary = system.stars.front();
  const bool burns = primary.kind == StarKind::main_sequence || primary.kind == StarKind::giant;
  const double lifetime_yr = burns ? dwarf_of_mass(primary.mass_kg / kSunMassKg).lifetime_yr : 1e13;
  const double share = stream.uniform(0.1, 0.95);
  const double oldest_yr = facts_of(Population::thin_disc).oldest_yr;
  system.age_yr = significant(primary.kind == StarKind::giant ? math::min(1.1 * lifetime_yr, oldest_yr)
                                                              : share * math::min(lifetime_yr, oldest_yr),
                              4);
  for (const Population population : {Population::thin_disc, Population::young_disc, Population::arms}) {
    if (system.age_yr <= facts_of(population).oldest_yr) system.population = population;
  }
  const double mean = math::max(field.mean_metallicity(system.population, system.position_ly), -1);
  system.metallicity = to_places(stream.gaussian(mean, facts_of(system.population).metallicity_spread), 3);
}

SystemOutline outline_of(std::span<const CatalogStar> stars, const Components& components, const GalaxyField& field,
                         Seed system_seed) {
  const CatalogStar& primary = stars[components.front()];
  SystemOutline outline;
  outline.known.id = SystemId::named(primary.id);
  outline.known.name = display_name(primary);
  outline.known.position_ly = position_ly_of(primary);
  for (const std::uint32_t index : components) {
    Star star = star_of(stars[index], outline.known.position_ly, field);
    if (index != components.front()) {
      outline.separations_m.push_back(separation_m(primary, stars[index]));
      if (star.name == outline.known.name) star.name.clear();
    }
    outline.known.stars.push_back(std::move(star));
  }
  draw_history(outline.known, field, system_seed);
  return outline;
}

}  // namespace orrery
