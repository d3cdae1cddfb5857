// Real stars, as a catalog lists them, and the systems that they make.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "procedural/galaxy/galaxy.h"

namespace orrery {

inline constexpr std::size_t kMaxCatalogStars = 4'000'000;
inline constexpr std::size_t kMaxNameBytes = 200;

struct CatalogStar {
  std::string id;           // Its system's id, if it is the primary.
  std::string name;         // The texts from here on may be empty.
  std::string designation;  // Bayer's or Flamsteed's.
  std::string other_ids;    // Such as "HD 48915; GJ 244A".
  std::string spectral_type;
  std::string group;  // Stars that share one are a system, if they lie at about one distance.
  double ra_deg = 0;
  double dec_deg = 0;
  double distance_pc = 0;
  std::optional<double> mag;
  std::optional<double> color_index;

  friend bool operator==(const CatalogStar&, const CatalogStar&) = default;
};

struct ValueRange {
  double low;
  double high;

  bool holds(double value) const { return value >= low && value <= high; }
};

inline constexpr ValueRange kRightAscensionsDeg = {0, 360};
inline constexpr ValueRange kDeclinationsDeg = {-90, 90};
inline constexpr ValueRange kDistancesPc = {0.001, 100'000};
inline constexpr ValueRange kCatalogMags = {-30, 40};
inline constexpr ValueRange kColorIndices = {-2, 10};

// Sorts the stars by id, which is their canonical order, and checks every value.
Failure make_canonical(std::vector<CatalogStar>& stars);

// One system's stars, the primary first, as indices into the catalog.
using Components = std::vector<std::uint32_t>;

// For a catalog in canonical order. The systems come in order of their primaries' ids.
std::vector<Components> group_into_systems(std::span<const CatalogStar> stars);

Vec3 position_ly_of(const CatalogStar& star);
// Its proper name, or else its designation, or else its id.
const std::string& display_name(const CatalogStar& star);

// How far and how faint the catalog still holds at least half of the stars that the real sky has.
Completeness estimate_completeness(std::span<const CatalogStar> stars);

}  // namespace orrery
