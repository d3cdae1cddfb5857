#include "procedural/galaxy/catalog.h"

#include <algorithm>
#include <utility>

#include "procedural/base/prefetch.h"
#include "procedural/base/text.h"
#include "procedural/galaxy/bands.h"
#include "procedural/galaxy/equatorial.h"
#include "procedural/rounding.h"
#include "procedural/system/sol.h"

namespace orrery {
namespace {

// Catalogs measure components apart, so their distances differ by their errors. A chance pair differs by far more.
constexpr double kSameDistanceShare = 0.1;
constexpr double kSameDirectionDeg = 3;

constexpr double kRealStarsPerPc3 = 0.08;  // Golovin and others 2023.
constexpr double kRealStarsToMag6 = 5000;

std::optional<std::string> complaint_about(const CatalogStar& star) {
  if (!is_valid_system_name(star.id)) return "an id is 1 to 64 letters, digits and + - . _";
  if (star.id == kSolId) return "that id belongs to the built-in Solar System";
  for (const std::string* text : {&star.name, &star.designation, &star.other_ids, &star.spectral_type, &star.group}) {
    if (text->size() > kMaxNameBytes || find_invalid_utf8(*text))
      return "a text is at most " + std::to_string(kMaxNameBytes) + " bytes of UTF-8";
  }
  if (!kRightAscensionsDeg.holds(star.ra_deg)) return "the right ascension is out of range";
  if (!kDeclinationsDeg.holds(star.dec_deg)) return "the declination is out of range";
  if (!kDistancesPc.holds(star.distance_pc)) return "the distance is out of range";
  if (!kCatalogMags.holds(star.mag.value_or(0))) return "the magnitude is out of range";
  if (!kColorIndices.holds(star.color_index.value_or(0))) return "the colour index is out of range";
  return std::nullopt;
}

// A large catalog outgrows the CPU's caches, and its stars are moved in no order.
constexpr int kStarsAhead = 8;

// Stars are large, so small keys are sorted, and each star is then moved once, along the cycles of the order.
void sort_by_id(std::vector<CatalogStar>& stars) {
  struct Key {
    std::uint64_t head;  // The id's first bytes, which settle most comparisons.
    std::size_t index;
  };
  std::vector<Key> keys(stars.size());
  for (std::size_t i = 0; i < stars.size(); ++i) {
    keys[i].index = i;
    for (std::size_t at = 0; at < sizeof(Key::head); ++at)
      keys[i].head = keys[i].head << 8 | (at < stars[i].id.size() ? static_cast<unsigned char>(stars[i].id[at]) : 0U);
  }
  std::stable_sort(keys.begin(), keys.end(), [&](const Key& a, const Key& b) {
    return a.head != b.head ? a.head < b.head : stars[a.index].id < stars[b.index].id;
  });
  for (std::size_t start = 0; start < stars.size(); ++start) {
    if (keys[start].index == start) continue;
    CatalogStar first = std::move(stars[start]);
    std::size_t hole = start;
    std::size_t ahead = start;
    for (int step = 0; step < kStarsAhead; ++step) ahead = keys[ahead].index;
    for (; keys[hole].index != start; hole = std::exchange(keys[hole].index, hole)) {
      prefetch(stars[ahead = keys[ahead].index]);
      stars[hole] = std::move(stars[keys[hole].index]);
    }
    keys[hole].index = hole;
    stars[hole] = std::move(first);
  }
}

Vec3 equatorial_direction(const CatalogStar& star) {
  return direction_at(star.dec_deg * math::kRadiansPerDegree, star.ra_deg * math::kRadiansPerDegree);
}

bool belong_together(const CatalogStar& primary, const CatalogStar& other) {
  return math::abs(other.distance_pc - primary.distance_pc) <= kSameDistanceShare * primary.distance_pc &&
         length(equatorial_direction(other) - equatorial_direction(primary)) <=
             kSameDirectionDeg * math::kRadiansPerDegree;
}

// By group. Within one, the star that the group is named after comes first, and then the brighter.
bool comes_before(const CatalogStar& a, const CatalogStar& b) {
  if (a.group != b.group) return a.group < b.group;
  if ((a.id == a.group) != (b.id == b.group)) return a.id == a.group;
  return a.mag.value_or(kCatalogMags.high) < b.mag.value_or(kCatalogMags.high);
}

// The value up to which the catalog's count leads half of the expected count by the most. Past it, the catalog gains
// stars at under half the real rate.
template <typename Expected>
std::optional<double> last_complete_value(std::vector<double> values, Expected expected_count) {
  std::stable_sort(values.begin(), values.end());
  std::optional<double> best;
  std::int64_t best_lead = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (i + 1 < values.size() && values[i + 1] == values[i]) continue;
    const auto half = static_cast<std::int64_t>(math::min(expected_count(values[i]) / 2, 1e15));
    const std::int64_t lead = static_cast<std::int64_t>(i + 1) - half;
    if (lead > best_lead) best = values[i];
    best_lead = std::max(best_lead, lead);
  }
  return best;
}

}  // namespace

Failure make_canonical(std::vector<CatalogStar>& stars) {
  if (stars.size() > kMaxCatalogStars) {
    return Error{ErrorCode::too_large, "the catalog has " + std::to_string(stars.size()) + " stars; the limit is " +
                                           std::to_string(kMaxCatalogStars)};
  }
  sort_by_id(stars);
  for (std::size_t i = 0; i < stars.size(); ++i) {
    const std::optional<std::string> complaint =
        i > 0 && stars[i - 1].id == stars[i].id ? "two stars have this id" : complaint_about(stars[i]);
    if (complaint) return Error{ErrorCode::bad_message, "catalog star " + in_quotes(stars[i].id) + ": " + *complaint};
  }
  return std::nullopt;
}

std::vector<Components> group_into_systems(std::span<const CatalogStar> stars) {
  std::vector<Components> systems;
  systems.reserve(stars.size());
  std::vector<std::uint32_t> grouped;
  for (std::uint32_t i = 0; i < stars.size(); ++i) {
    if (stars[i].group.empty()) {
      systems.push_back({i});
    } else {
      grouped.push_back(i);
    }
  }
  std::stable_sort(grouped.begin(), grouped.end(),
                   [&](std::uint32_t a, std::uint32_t b) { return comes_before(stars[a], stars[b]); });

  // Looking only at a group's first few systems keeps a group of a million stars linear.
  constexpr std::size_t kSystemsTried = 16;
  const auto lone_stars = static_cast<std::ptrdiff_t>(systems.size());
  std::size_t group_start = systems.size();
  for (const std::uint32_t index : grouped) {
    if (group_start < systems.size() && stars[systems[group_start].front()].group != stars[index].group)
      group_start = systems.size();
    const auto first = systems.begin() + static_cast<std::ptrdiff_t>(group_start);
    const auto last = first + static_cast<std::ptrdiff_t>(std::min(systems.size() - group_start, kSystemsTried));
    const auto home = std::find_if(first, last, [&](const Components& system) {
      return system.size() < kMaxStars && belong_together(stars[system.front()], stars[index]);
    });
    if (home != last) {
      home->push_back(index);
    } else {
      systems.push_back({index});
    }
  }
  const auto by_primary = [](const Components& a, const Components& b) { return a[0] < b[0]; };
  std::stable_sort(systems.begin() + lone_stars, systems.end(), by_primary);
  std::inplace_merge(systems.begin(), systems.begin() + lone_stars, systems.end(), by_primary);
  return systems;
}

Vec3 position_ly_of(const CatalogStar& star) {
  static const Quat kToGalaxy = equatorial_to_galaxy();
  const Vec3 place = kSolPositionLy + rotated(kToGalaxy, equatorial_direction(star)) * (star.distance_pc * kParsecLy);
  return {to_places(place.x, 6), to_places(place.y, 6), to_places(place.z, 6)};
}

const std::string& display_name(const CatalogStar& star) {
  return !star.name.empty() ? star.name : !star.designation.empty() ? star.designation : star.id;
}

Completeness estimate_completeness(std::span<const CatalogStar> stars) {
  const auto real_stars_within = [](double pc) { return kRealStarsPerPc3 * 4 / 3 * math::kPi * math::cube(pc); };
  std::vector<double> distances_pc;
  std::vector<double> mags;
  for (const CatalogStar& star : stars) {
    // Most stars lie so far out that even the whole catalog would be under half of the real count.
    if (real_stars_within(star.distance_pc) / 2 < static_cast<double>(stars.size()))
      distances_pc.push_back(star.distance_pc);
    if (star.mag) mags.push_back(*star.mag);
  }
  const std::optional<double> distance_pc = last_complete_value(std::move(distances_pc), real_stars_within);
  // Counts triple with each magnitude near the sixth, and grow more slowly past it as the disc runs out.
  const std::optional<double> mag = last_complete_value(std::move(mags), [](double to_mag) {
    const double past = to_mag - 6;
    return kRealStarsToMag6 * math::exp(math::kLn10 * (0.49 * past - 0.006 * math::square(math::max(past, 0))));
  });
  return {significant(distance_pc.value_or(0) * kParsecLy), mag};
}

}  // namespace orrery
