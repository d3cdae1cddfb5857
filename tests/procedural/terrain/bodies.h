// Bodies for the terrain's tests: Sol's by name, and generated ones.
#pragma once

#include <gtest/gtest.h>
#include <algorithm>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "procedural/base/random.h"
#include "procedural/system/system.h"
#include "procedural/terrain/cube_sphere.h"
#include "procedural/terrain/terrain.h"
#include "procedural/universe.h"

namespace orrery {

inline const Universe& default_universe() {
  static const std::shared_ptr<const Universe> kUniverse = *Universe::create({});
  return *kUniverse;
}

inline Address sol_body(const std::string& indices) { return *parse_address("g:milky-way/s:SOL/b:" + indices); }
inline std::shared_ptr<const Terrain> terrain_at(const Address& body) { return *default_universe().terrain(body); }
inline Seed seed_at(const Address& address) { return seed_of(Seed::root(kDefaultSeed), address); }

// The Moon, Earth, Mars, Europa, Mercury and Titan.
inline std::vector<Address> landing_bodies() {
  return {sol_body("2.0"), sol_body("2"), sol_body("3"), sol_body("4.1"), sol_body("0"), sol_body("5.5")};
}

inline std::vector<Address> solid_bodies_of(const Address& system) {
  std::vector<Address> solid;
  const std::shared_ptr<const System> found = *default_universe().system(system);
  for (const Body& body : found->bodies) {
    const Address address = Address::of_body(system.system, body.id);
    if (default_universe().terrain(address)) solid.push_back(address);
  }
  return solid;
}

// From systems near Sol. Small bodies are most of what there is, so only a few of them are kept.
inline std::vector<Address> generated_bodies(std::size_t count) {
  std::vector<Address> bodies;
  for (int x = -1329; bodies.size() < count; ++x) {
    const Json cell = *parse_json(*default_universe().bytes(Address::of_cell({0, x, 3, 0})));
    for (const Json& entry : *cell["systems"].as_array()) {
      int small = 0;
      for (const Address& body : solid_bodies_of(*parse_address(*entry["address"].as_string()))) {
        if (terrain_at(body)->facts().radii_m.x > 4e5 || small++ == 0) bodies.push_back(body);
      }
      if (bodies.size() >= count) break;
    }
  }
  bodies.resize(count);
  return bodies;
}

inline std::vector<Vec3> random_directions(std::size_t count, const std::string& seed = "directions") {
  Stream stream(Seed::root(seed));
  std::vector<Vec3> directions(count);
  for (Vec3& direction : directions) direction = stream.direction();
  return directions;
}

inline std::vector<GroundSample> samples_at(const Terrain& terrain, const std::vector<Vec3>& directions) {
  std::vector<GroundSample> samples(directions.size());
  EXPECT_FALSE(terrain.sample(directions, samples));
  return samples;
}

inline std::unique_ptr<Patch> patch_at(const Terrain& terrain, PatchId id) {
  auto patch = std::make_unique<Patch>();
  terrain.generate(id, *patch);
  return patch;
}

// Columns and rows count from the patch's corner, so the border's are -2 and -1, and 65 and 66.
inline float elevation_in(const Patch& patch, int column, int row) {
  return patch.elevation_m[elevation_index_at(column, row)];
}
inline Cover cover_in(const Patch& patch, int column, int row) {
  return patch.cover[static_cast<std::size_t>(row * kCoverSide + column)];
}

// Earth, under another seed and with other facts.
inline std::unique_ptr<Terrain> another_earth(const std::string& seed,
                                              const std::function<void(GroundFacts&)>& change = {}) {
  GroundFacts facts = terrain_at(sol_body("2"))->facts();
  if (change) change(facts);
  return std::make_unique<Terrain>(facts, Seed::root(seed), supported_simd().back());
}

inline double rain_mm_yr_of(const GroundSample& sample) {
  return math::square(sample.climate.rain_steps) / kRainSquaredStepsPerMillimetre;
}
inline double temperature_k_of(const GroundSample& sample) {
  return 1.0 * sample.climate.temperature_steps / kTemperatureStepsPerKelvin;
}

// `side` by `side` directions, `step_m` apart, row by row.
inline std::vector<Vec3> square_around(const Terrain& terrain, Vec3 centre, int side, double step_m) {
  const Vec3 east = east_of(centre) * (step_m / terrain.facts().radii_m.x);
  std::vector<Vec3> directions;
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column)
      directions.push_back(centre + east * (column - side / 2.0) + cross(centre, east) * (row - side / 2.0));
  }
  return directions;
}

// Up to `most` of many random directions, whose samples pass.
inline std::vector<Vec3> places_where(const Terrain& terrain, std::size_t most,
                                      const std::function<bool(const GroundSample&)>& passes,
                                      std::size_t among = 20'000) {
  const std::vector<Vec3> directions = random_directions(among);
  const std::vector<GroundSample> samples = samples_at(terrain, directions);
  std::vector<Vec3> places;
  for (std::size_t i = 0; i < among && places.size() < most; ++i) {
    if (passes(samples[i])) places.push_back(directions[i]);
  }
  return places;
}

inline double quantile_of(std::vector<double> values, double share) {
  const auto place = values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

// The height differences between each direction and a point `distance_m` east of it.
inline std::vector<double> differences_m(const Terrain& terrain, const std::vector<Vec3>& directions,
                                         double distance_m) {
  std::vector<Vec3> moved;
  moved.reserve(directions.size());
  const math::SinCos turn = math::sin_cos(distance_m / terrain.facts().radii_m.x);
  for (const Vec3 direction : directions) moved.push_back(direction * turn.cos + east_of(direction) * turn.sin);
  const std::vector<GroundSample> here = samples_at(terrain, directions);
  const std::vector<GroundSample> there = samples_at(terrain, moved);
  std::vector<double> differences(directions.size());
  for (std::size_t i = 0; i < here.size(); ++i) differences[i] = std::abs(there[i].elevation_m - here[i].elevation_m);
  return differences;
}

}  // namespace orrery
