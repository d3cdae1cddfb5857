// The galaxy as smooth functions of place: how many systems each population has there, their metals, and the dust.
#pragma once

#include <array>

#include "procedural/base/address.h"
#include "procedural/base/vec3.h"
#include "procedural/galaxy/populations.h"

namespace orrery {

// What a universe document may tune.
struct GalaxyShape {
  double density = 1;  // These three multiply all systems, the bulge's, and the dust.
  double bulge = 1;
  double dust = 1;
  double arms = 4;
  double arm_pitch_deg = 13.1;               // Vallée 2015.
  double bar_angle_deg = 27;                 // From the line toward Sol, in the direction in which the galaxy turns.
  double disc_length_ly = 2600 * kParsecLy;  // Of the thin disc, from Jurić and others 2008. The other discs follow.
  double disc_height_ly = 300 * kParsecLy;
};

// Falls off exponentially from the axis and from the plane.
struct Disc {
  double local;  // In the plane, between the arms, at Sol's distance from the centre.
  double length_ly;
  double height_ly;
  double arm_gain;  // How many times denser an arm's ridge is.
  double arm_lead;  // How far its ridges lie inside those of the stars, as a share of the arms' spacing.
  bool hollow;      // Whether it is missing where the bar has swept up the gas.
};

// Flat at the centre.
struct Spheroid {
  double central;
  Vec3 core_ly;  // For the bulge, X is along the bar.
};

inline constexpr double kHaloSlope = 2.8;  // Jurić and others 2008.
inline constexpr double kDiscCoreLy = 3000;
inline constexpr double kDiscHollowFromLy = 6000;
inline constexpr double kDiscHollowToLy = 15000;
inline constexpr double kDiscFadesFromLy = 45000;
inline constexpr double kArmHalfWidth = 0.36;  // Of the spacing between arms.

// A cell draws its candidates from a density that is simple and nowhere below the true one, and keeps each with the
// ratio of the two. So the stars follow the field even where a cell is far larger than an arm is wide.
struct Envelope {
  double systems = 0;  // Candidates that are expected in the cell, in all bands together.
  double peak = 0;
  double falloff = 0;  // For a disc, the share by which it thins out across the cell's height.
};

class GalaxyField {
 public:
  GalaxyField(const GalaxyShape& shape, Seed galaxy_seed);

  // In systems per cubic light year.
  double density(Population population, Vec3 position_ly) const;
  double density(Vec3 position_ly) const;
  double mean_metallicity(Population population, Vec3 position_ly) const;
  // In magnitudes per light year, in the V band.
  double dust(Vec3 position_ly) const;
  double extinction_mag(Vec3 from_ly, Vec3 to_ly) const;

  Envelope envelope(Population population, CellId cell) const;
  // A candidate's place from the cell's bottom (0) to its top (1), given a uniform share.
  double candidate_height(Population population, CellId cell, const Envelope& envelope, double share) const;
  double keep_chance(Population population, const Envelope& envelope, Vec3 position_ly) const;

  const GalaxyShape& shape() const { return shape_; }
  const Disc& disc(Population population) const { return discs_[index_of(population)]; }
  const Disc& dust_disc() const { return dust_; }
  const Spheroid& halo() const { return halo_; }
  const Spheroid& bulge() const { return bulge_; }
  // The unit vector toward the bar's near end.
  Vec3 bar_direction() const { return bar_; }

 private:
  double in_plane(const Disc& disc, double x_ly, double z_ly) const;
  double arm_strength(double x_ly, double z_ly, double radius_ly, double lead) const;
  double bulge_radius(Vec3 position_ly) const;

  GalaxyShape shape_;
  std::array<Disc, 4> discs_;
  Disc dust_;
  Spheroid halo_;
  Spheroid bulge_;
  Vec3 bar_;
  double arm_winding_;  // Radians of azimuth for each e-fold in radius.
  std::uint32_t clump_seed_;
};

}  // namespace orrery
