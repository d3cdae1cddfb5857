// The stars that are seen from a system.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "procedural/base/address.h"
#include "procedural/base/json_writer.h"
#include "procedural/search/query.h"

namespace orrery {

class Universe;

inline constexpr double kMinSkyMag = -30;
inline constexpr double kMaxSkyMag = 9;

struct SkyQuery {
  Address from;  // A system, or anything in one.
  double to_mag = 6;
};

// A sky that would pass either is refused as `too_large`, with advice.
struct SkyLimits {
  std::uint64_t max_work = 60'000'000;  // Systems looked at.
  std::size_t max_stars = 1'000'000;
};

// A system, by the light of its primary.
struct SkyStar {
  SystemId system;
  std::string name;
  double mag = 0;          // Apparent, in the V band, after dust.
  double color_index = 0;  // B - V, after dust.
  double temperature_k = 0;
  double distance_ly = 0;
  Vec3 direction;  // In the galaxy's axes.
};

// Reads `from` and `to_mag`. Any other name is `bad_message`.
Result<SkyQuery> sky_query_from(const QueryParameters& parameters);

// The brightest first, without the system that it is seen from.
Result<std::vector<SkyStar>> sky(const Universe& universe, const SkyQuery& query, const SkyLimits& limits = {},
                                 const ShouldStop& should_stop = {});

void write_json(JsonWriter& json, const SkyStar& star);
// {"from", "stars": [...], "to_mag"}, canonical.
std::string sky_record(const SkyQuery& query, const std::vector<SkyStar>& stars);

}  // namespace orrery
