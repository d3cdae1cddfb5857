#include "sim/transplant.h"

#include "procedural/atlas.h"
#include "procedural/base/text.h"
#include "procedural/terrain/props.h"
#include "sim/geometry.h"
#include "sim/ground.h"
#include "sim/rails.h"

namespace orrery::sim {
namespace {

// Less than this is the rounding of a direction, and no change in the ground.
constexpr double kLeastMoveM = 1e-3;
// What is lifted out of new ground starts this far above it.
constexpr double kClearanceM = 1;

void reseat(const std::string& id, TrackedEntity& entity, Tick now, std::vector<Moved>& moved) {
  const GroundPlace before = *entity.ground;
  const SurfacePoint point = entity.frame->surface().under(before.position_m);
  const double rise_m = length(point.position_m) - length(before.position_m);
  if (math::abs(rise_m) < kLeastMoveM && entity.landed == entity.frame->surface().solid()) {
    entity.afloat = point.on_sea;
    return follow_ground(entity, now);
  }
  settle(entity, point, before.orientation, now);
  moved.push_back({id, rise_m, point.on_sea ? "put back on the sea" : "put back on the ground"});
}

void keep_flying(const std::string& id, TrackedEntity& entity, Tick now, std::vector<Moved>& moved) {
  // Under another mass the epoch leads somewhere else, and the next tick makes a new one.
  if (entity.rails) {
    TrackedEntity followed = entity;
    follow_rails(followed, now);
    if (followed.position_m != entity.position_m || followed.velocity_m_s != entity.velocity_m_s ||
        followed.orientation != entity.orientation) {
      entity.rails.reset();
      entity.spin.reset();
    }
  }
  const Vec3 place_m = place_over_ground(entity, now).position_m;
  const Vec3 ground_m = entity.frame->surface().under(place_m).position_m;
  const double depth_m = length(ground_m) - length(place_m);
  if (depth_m <= 0) return;
  entity.position_m = flushed(rotated(entity.frame->turn_at(now), ground_m + normalized(ground_m) * kClearanceM));
  entity.rails.reset();
  entity.spin.reset();
  moved.push_back({id, depth_m + kClearanceM, "lifted out of the ground, still flying"});
}

Failure find_prop(const Universe& universe, const std::string& prop) {
  const Address address = *parse_address(prop);
  const Result<std::shared_ptr<const Terrain>> terrain = universe.terrain(address);
  if (!terrain) return terrain.error();
  const Result<std::vector<Prop>> props = generate_props(**terrain, universe.atlas().root(), address);
  return props ? Failure() : props.error();
}

}  // namespace

Result<Transplanted> transplant(std::shared_ptr<const Universe> universe, const Json& json) {
  Result<State> state = read_state_outline(json);
  if (!state) return state.error();
  state->stamp = universe->stamp();
  const Frames frames(universe);
  std::vector<Moved> moved;
  std::vector<Lost> lost;

  for (const auto& [id, fields] : *json["entities"].as_object()) {
    Result<TrackedEntity> entity = read_entity(frames, id, fields, state->tick);
    if (!entity && entity.error().code != ErrorCode::not_found) return entity.error();
    if (!entity) {
      lost.push_back({id, frames.at(*fields["frame"].as_string()).error().message});
    } else if (entity->landed && !entity->frame->surface().solid()) {
      lost.push_back({id, "it stood on " + entity->frame->text() + ", which is now a giant planet with no ground"});
    } else {
      entity->ground ? reseat(id, *entity, state->tick, moved) : keep_flying(id, *entity, state->tick, moved);
      state->entities.emplace(id, *std::move(entity));
    }
  }
  for (const auto& [prop, taker] : *json["taken"].as_object()) {
    if (Failure failure = check_taken(prop, taker)) return *failure;
    if (const Failure missing = find_prop(*universe, prop)) {
      lost.push_back({prop, missing->message});
    } else {
      state->taken.emplace(prop, *taker.as_string());
    }
  }

  // Through its text, so that the result is known to load.
  Result<World> world = World::restore(std::move(universe), *parse_json(state_text(*state)));
  if (!world) return world.error();
  return Transplanted{*std::move(world), std::move(moved), std::move(lost)};
}

}  // namespace orrery::sim
