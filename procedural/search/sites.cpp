#include "procedural/search/sites.h"

#include <algorithm>

#include "procedural/base/merge_sort.h"
#include "procedural/base/rounding.h"
#include "procedural/search/site_candidates.h"
#include "procedural/terrain/terrain.h"

namespace orrery {
namespace {

constexpr double kUsualSiteWidthM = 100;  // Over which the slope is taken where no width is asked for.
constexpr double kFlatSlopeDeg = 2;

// A round of looking at each site: more closely each time, and at fewer.
struct Round {
  std::size_t sites;
  std::size_t rim_samples;
  std::size_t inner_samples;
};
constexpr std::array<Round, 3> kSearchRounds = {{{8192, 5, 0}, {1024, 16, 24}, {160, 96, 320}}};

struct RankedSpot {
  Spot spot;
  double relief_m = 0;
  double cost = 0;  // The least is the best.
};

class SiteSearch {
 public:
  SiteSearch(const Terrain& terrain, const SiteQuery& query, const ShouldStop& should_stop)
      : query_(query),
        should_stop_(should_stop),
        surveyor_(terrain, query.where),
        width_m_(query.flat_m.value_or(kUsualSiteWidthM)),
        candidates_(site_candidates(terrain, query, surveyor_)) {}

  Result<SiteList> run() {
    // Their list runs across the region, and all of that must keep its share.
    const std::vector<Spot>& spots = candidates_.spots;
    ranked_.resize(query_.summit ? spots.size() : std::min(spots.size(), query_.share_of(kSearchRounds.front().sites)));
    for (std::size_t i = 0; i < ranked_.size(); ++i) ranked_[i].spot = spots[i * spots.size() / ranked_.size()];
    if (query_.summit) climb();
    for (const Round& round : kSearchRounds) {
      const std::size_t count = query_.share_of(round.sites);
      &round == &kSearchRounds.back() ? choose_finalists(count) : keep_best(count);
      look_closer(round);
      sort();
      if (should_stop_ && should_stop_()) return Error{ErrorCode::cancelled, "the search for sites was cancelled"};
    }
    SiteList list = {{}, surveyor_.samples_taken() + candidates_.river_samples};
    assert(list.samples <= kMaxSiteSamples);
    for (const RankedSpot& one : std::span(ranked_).first(std::min(ranked_.size(), query_.limit))) {
      const Coordinates at(one.spot.direction);
      list.sites.push_back(
          {at.latitude_deg, at.longitude_deg, one.spot.ground, one.relief_m, to_places(slope_deg(one.relief_m), 3)});
    }
    return list;
  }

 private:
  double slope_deg(double relief_m) const { return math::atan2(relief_m, width_m_) / math::kRadiansPerDegree; }

  void sort() {
    for (RankedSpot& one : ranked_) one.cost = query_.summit ? -one.spot.ground.elevation_m : one.relief_m;
    merge_sort(ranked_.begin(), ranked_.end(),
               [](const RankedSpot& a, const RankedSpot& b) { return a.cost < b.cost; });
  }

  void keep_best(std::size_t count) { ranked_.resize(std::min(count, ranked_.size())); }

  // The highest spots each move to the highest of a ring around them, and the ring shrinks.
  void climb() {
    constexpr std::size_t kClimbers = 160;
    constexpr std::size_t kRing = 12;
    constexpr int kSteps = 56;
    sort();
    keep_best(query_.share_of(kClimbers));
    const double last_chord = surveyor_.cap_around(surveyor_.region().centre, 0.25).chord;
    const double shrink = math::pow(math::min(last_chord / candidates_.spacing, 1), 1.0 / kSteps);
    double chord = candidates_.spacing;
    std::vector<Spot> rings;
    for (int step = 0; step < kSteps; ++step, chord *= shrink) {
      rings.resize(ranked_.size() * kRing);
      for (std::uint32_t i = 0; i < rings.size(); ++i) {
        const DirectionCap cap = {ranked_[i / kRing].spot.direction, chord};
        rings[i] = {cap.seed(i % kRing + kRing * static_cast<std::size_t>(step % 2), 2 * kRing),
                    i / std::uint32_t{kRing}};
      }
      surveyor_.sample(rings);
      // A slope that runs out of the region or the rule has its summit at that edge.
      surveyor_.keep_allowed(rings);
      for (const Spot& higher : rings) {
        Spot& spot = ranked_[higher.ordinal].spot;
        if (higher.ground.elevation_m > spot.ground.elevation_m) spot = {higher.direction, spot.ordinal, higher.ground};
      }
    }
    sort();
  }

  bool is_near_water(const Spot& spot, const Nearness& nearness) {
    constexpr std::size_t kSamplesBeforeLastRound = kMaxSiteSamples - 70'000;
    const double distance_m = distance_allowed_m(query_, nearness);
    const DirectionCap near = surveyor_.cap_around(spot.direction, distance_m);
    const Shore& shore = candidates_.shores[spot.ordinal];
    if ((nearness.kinds & water_kinds(shore.kind)) != 0 && near.holds(shore.water)) return true;
    if ((nearness.kinds & water_kinds(WaterKind::sea)) != 0 && shore.mouth && near.holds(*shore.mouth)) return true;
    // Samples cannot tell a river's size.
    if (&nearness == &kNearnesses.front()) return false;
    return surveyor_.samples_taken() + candidates_.river_samples < query_.share_of(kSamplesBeforeLastRound) &&
           surveyor_.finds_water(spot.direction, nearness.kinds, distance_m);
  }

  // The best that lie apart and by the water that was asked for, each at the coordinates that will be printed.
  void choose_finalists(std::size_t count) {
    constexpr double kUsualApartShare = 1.0 / 50;  // Of the region's radius.
    std::vector<RankedSpot> finalists;
    for (RankedSpot one : ranked_) {
      one.spot.direction = Coordinates(one.spot.direction).direction;
      DirectionCap own = surveyor_.cap_around(one.spot.direction, query_.apart_m.value_or(width_m_));
      if (!query_.apart_m) own.chord = math::max(own.chord, kUsualApartShare * math::min(surveyor_.region().chord, 1));
      const auto crowds_it = [&](const RankedSpot& other) { return own.holds(other.spot.direction); };
      const auto is_met = [&](const Nearness& nearness) {
        return !(query_.where.*nearness.distance_m) || is_near_water(one.spot, nearness);
      };
      if (std::any_of(finalists.begin(), finalists.end(), crowds_it) ||
          !std::all_of(kNearnesses.begin(), kNearnesses.end(), is_met))
        continue;
      finalists.push_back(one);
      if (finalists.size() == count) break;
    }
    ranked_ = std::move(finalists);
  }

  void look_closer(const Round& round) {
    const GroundRule& rule = query_.where;
    const double steepest_deg = rule.max_slope_deg.value_or(query_.flat_m ? kFlatSlopeDeg : 90);
    const std::size_t each = 1 + round.rim_samples + round.inner_samples;
    std::vector<Vec3> directions;
    for (const RankedSpot& one : ranked_) {
      const DirectionCap site = surveyor_.cap_around(one.spot.direction, width_m_ / 2);
      directions.push_back(site.centre);
      for (std::size_t i = 0; i < round.rim_samples; ++i)
        directions.push_back(site.at(1, static_cast<double>(i) / static_cast<double>(round.rim_samples)));
      for (std::size_t i = 0; i < round.inner_samples; ++i) directions.push_back(site.seed(i, round.inner_samples));
    }
    const std::vector<GroundSample> ground = surveyor_.sample(directions);
    std::size_t kept = 0;
    for (std::size_t n = 0; n < ranked_.size(); ++n) {
      RankedSpot one = ranked_[n];
      one.spot.ground = ground[n * each];
      bool fits = rule.allows(one.spot.ground);
      double low_m = kMaxElevationM;
      double high_m = -kMaxElevationM;
      for (const GroundSample& sample : std::span(ground).subspan(n * each, each)) {
        low_m = math::min(low_m, sample.elevation_m);
        high_m = math::max(high_m, sample.elevation_m);
        if (query_.flat_m && (sample.water.kind != WaterKind::none) != rule.underwater) fits = false;
      }
      one.relief_m = high_m - low_m;
      const double slope = slope_deg(one.relief_m);
      if (fits && slope <= steepest_deg && slope >= rule.min_slope_deg.value_or(0)) ranked_[kept++] = one;
    }
    ranked_.resize(kept);
  }

  const SiteQuery& query_;
  const ShouldStop& should_stop_;
  Surveyor surveyor_;
  double width_m_;
  SiteCandidates candidates_;
  std::vector<RankedSpot> ranked_;
};

}  // namespace

std::size_t SiteQuery::share_of(std::size_t count) const {
  return static_cast<std::size_t>(math::ceil(effort * static_cast<double>(count)));
}

Result<SiteList> find_sites(const Terrain& terrain, const SiteQuery& query, const ShouldStop& should_stop) {
  return SiteSearch(terrain, query, should_stop).run();
}

}  // namespace orrery
