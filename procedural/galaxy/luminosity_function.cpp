#include "procedural/galaxy/luminosity_function.h"

#include <algorithm>
#include <vector>

#include "procedural/base/rounding.h"
#include "procedural/galaxy/bands.h"
#include "procedural/star/evolution.h"
#include "procedural/star/main_sequence.h"
#include "procedural/star/photometry.h"

namespace orrery {
namespace {

constexpr int kMassSteps = 360;
// Across one step in mass, a dwarf's luminosity changes as this power of it. The scatter hides the steps.
constexpr double kLuminosityPerMass = 3.5;

// Spin, spots and helium, none of which a track knows.
constexpr double kTemperatureScatter = 0.018;
// The other white dwarfs are outshone by a companion, and are drawn as that star's.
constexpr double kWhiteDwarfPrimaryShare = 0.62;

// Kroupa 2001: stars per unit of log mass, in three power laws.
double kroupa(double mass_suns) {
  if (mass_suns < 0.08) return math::pow(mass_suns / 0.08, 0.7);
  if (mass_suns < 0.5) return math::pow(mass_suns / 0.08, -0.3);
  return math::pow(0.5 / 0.08, -0.3) * math::pow(mass_suns / 0.5, -1.3);
}

// Kroupa's function counts every star, and the light ones are often companions, which their systems draw. The share
// that is left as primaries is tuned to the census within 10 parsecs.
double primary_share(double mass_suns) {
  return math::lerp(0.25, 1, math::smoothstep(math::log(0.07), math::log(1.0), math::log(mass_suns)));
}

// The part of one stage of one track that lies within a band and within a population's ages.
struct LifeStretch {
  std::uint32_t stage;
  double from_progress;
  double to_progress;
};

struct BandTable {
  std::vector<LifeStretch> stretches;
  std::vector<double> sums;               // Of the weights up to and with each stretch.
  std::vector<std::uint32_t> thresholds;  // The same as shares of 2^32.
  double share = 0;
};

class LuminosityFunction {
 public:
  LuminosityFunction() {
    for (std::size_t band = 1; band < kBandCount; ++band) log_floors_[band] = math::log(kBandFloorsW[band]);
    log_floors_.front() = -1e3;
    log_floors_.back() = 1e3;
    brightest_mags.fill(kDarkMag);
    for (int step = 0; step < kMassSteps; ++step) {
      const double mass_suns = kLightestBodySuns * math::exp((step + 0.5) * log_mass_step);
      const double weight = kroupa(mass_suns) * primary_share(mass_suns);
      for (const Stage& stage : track_of(mass_suns))
        add(stage, stage.kind == StarKind::white_dwarf ? kWhiteDwarfPrimaryShare * weight : weight);
    }
    for (auto& population : tables) {
      double total = 0;
      for (const BandTable& table : population) total += table.share;
      for (BandTable& table : population) finish(table, total);
    }
  }

  const double log_mass_step = math::log(kHeaviestStarSuns / kLightestBodySuns) / kMassSteps;
  std::vector<Stage> stages;
  std::array<std::array<BandTable, kBandCount>, kPopulations.size()> tables;
  std::array<double, kBandCount> brightest_mags{};

 private:
  void add(const Stage& stage, double weight) {
    stages.push_back(stage);
    const double rise = stage.to_log_luminosity - stage.from_log_luminosity;
    const double slope = math::abs(rise) < 1e-9 ? 1e-9 : rise;
    for (std::size_t band = 0; band < kBandCount; ++band) {
      const double at_floor = (log_floors_[band] - stage.from_log_luminosity) / slope;
      const double at_ceiling = (log_floors_[band + 1] - stage.from_log_luminosity) / slope;
      const LifeStretch in_band = {static_cast<std::uint32_t>(stages.size() - 1),
                                   math::max(math::min(at_floor, at_ceiling), 0),
                                   math::min(math::max(at_floor, at_ceiling), 1)};
      if (in_band.from_progress >= in_band.to_progress) continue;
      note_brightness(stage, in_band, band);
      for (const Population population : kPopulations) add(population, band, in_band, weight);
    }
  }

  void add(Population population, std::size_t band, LifeStretch stretch, double weight) {
    const Stage& stage = stages[stretch.stage];
    const PopulationFacts& facts = facts_of(population);
    const double duration_yr = stage.to_yr - stage.from_yr;
    stretch.from_progress = math::max(stretch.from_progress, (facts.youngest_yr - stage.from_yr) / duration_yr);
    stretch.to_progress = math::min(stretch.to_progress, (facts.oldest_yr - stage.from_yr) / duration_yr);
    if (stretch.from_progress >= stretch.to_progress) return;
    const double time_yr = (stretch.to_progress - stretch.from_progress) * duration_yr;
    BandTable& table = tables[index_of(population)][band];
    table.share += weight * time_yr / (facts.oldest_yr - facts.youngest_yr);
    table.stretches.push_back(stretch);
    table.sums.push_back(table.share);
  }

  // A bound: the stretch's greatest luminosity, with its scatter, at the temperature that shows the most of it.
  void note_brightness(const Stage& stage, const LifeStretch& stretch, std::size_t band) {
    constexpr double kMostVisibleK = 7220;
    const double end =
        stage.to_log_luminosity > stage.from_log_luminosity ? stretch.to_progress : stretch.from_progress;
    const double log_luminosity = math::lerp(stage.from_log_luminosity, stage.to_log_luminosity, end);
    if (log_luminosity <= greatest_log_luminosities_[band]) return;
    greatest_log_luminosities_[band] = log_luminosity;
    brightest_mags[band] =
        absolute_mag_of(math::exp(log_luminosity + kLuminosityPerMass * log_mass_step), kMostVisibleK);
  }

  static void finish(BandTable& table, double total) {
    for (const double sum : table.sums)
      table.thresholds.push_back(static_cast<std::uint32_t>(sum / table.share * (0x1p32 - 1)));
    table.sums = {};
    table.share /= total;
  }

  std::array<double, kBandCount + 1> log_floors_{};
  std::array<double, kBandCount> greatest_log_luminosities_{};
};

const LuminosityFunction& luminosity_function() {
  static const LuminosityFunction function;
  return function;
}

// Just inside, so that rounding to a star's few digits cannot cross the edge.
double kept_in_band(double luminosity_w, int band) {
  const auto index = static_cast<std::size_t>(band);
  const double raised = math::max(luminosity_w, kBandFloorsW[index]);
  return band + 1 == kBandCount ? raised : math::min(raised, 0.9999 * kBandFloorsW[index + 1]);
}

}  // namespace

double band_share(Population population, int band) {
  return luminosity_function().tables[index_of(population)][static_cast<std::size_t>(band)].share;
}

double brightest_absolute_mag(int band) { return luminosity_function().brightest_mags[static_cast<std::size_t>(band)]; }

DrawnPrimary draw_primary(Stream& stream, Population population, int band, double metallicity) {
  const LuminosityFunction& function = luminosity_function();
  const BandTable& table = function.tables[index_of(population)][static_cast<std::size_t>(band)];
  const auto chosen = std::lower_bound(table.thresholds.begin(), table.thresholds.end(), stream.next());
  const LifeStretch& stretch = table.stretches[static_cast<std::size_t>(chosen - table.thresholds.begin())];
  const Stage& stage = function.stages[stretch.stage];
  const double progress = stream.uniform(stretch.from_progress, stretch.to_progress);
  const double extra_mass = stream.uniform(-0.5, 0.5) * function.log_mass_step;

  const double warming = stream.uniform(-1, 1) * kTemperatureScatter;
  const double scatter = stage.kind == StarKind::main_sequence ? kLuminosityPerMass * extra_mass : 0;
  const double luminosity_w =
      math::exp(math::lerp(stage.from_log_luminosity, stage.to_log_luminosity, progress) + scatter);
  return {star_in(stage, progress, stage.mass_suns * (1 + extra_mass), kept_in_band(luminosity_w, band),
                  metal_warming(stage, metallicity) + warming),
          significant(math::lerp(stage.from_yr, stage.to_yr, progress), 4)};
}

}  // namespace orrery
