#include "driver/driver.h"

#include <algorithm>

#include "procedural/base/json_writer.h"

namespace orrery {
namespace {

void tick_with(sim::World& world, std::span<sim::Actor* const> actors, FrameReport& report) {
  sim::Batch batch(world);
  for (sim::Actor* actor : actors) {
    if (actor->wake_tick() > world.now()) continue;
    for (const sim::Intent& intent : actor->act(world)) {
      if (Failure failure = batch.add(intent)) report.refused.push_back(*std::move(failure));
    }
  }
  world.tick(std::move(batch));
}

// The tick up to which nothing needs stepping and nobody needs asking.
sim::Tick idle_until(const sim::World& world, std::span<sim::Actor* const> actors) {
  sim::Tick until = sim::kMaxTick;
  for (const sim::Actor* actor : actors) until = std::min(until, actor->wake_tick());
  return until <= world.now() ? until : std::min(until, world.quiet_until());
}

}  // namespace

Driver::Driver(sim::World& world, DriverLimits limits) : world_(&world), limits_(limits) { view_.capture(world); }

Failure Driver::set_warp(double warp) {
  if (!(warp >= 0 && warp <= kMaxWarp))
    return Error{ErrorCode::bad_message, "the time warp must be from 0 to " + number_text(kMaxWarp)};
  warp_ = warp;
  return std::nullopt;
}

FrameReport Driver::run_frame(double elapsed_s, std::span<sim::Actor* const> actors, sim::Tick last_tick) {
  sim::World& world = *world_;
  FrameReport report;
  report.fell_behind = elapsed_s > limits_.max_frame_s;
  // A clock that went back, or gave NaN, brings nothing due.
  if (elapsed_s > 0) owed_ticks_ += math::min(elapsed_s, limits_.max_frame_s) * warp_ * sim::kTicksPerSecond;
  const double due = math::min(math::floor(owed_ticks_), sim::kMaxTick);
  owed_ticks_ = due < sim::kMaxTick ? owed_ticks_ - due : 0;

  const sim::Tick first = world.now();
  const sim::Tick end = std::min({first + static_cast<sim::Tick>(due), last_tick, sim::kMaxTick});
  stopped_ = first >= std::min(last_tick, sim::kMaxTick);
  if (end <= first) return report;
  // The last tick is always stepped by itself, so that the view has both sides of it.
  for (int steps = 1; world.now() < end - 1 && steps < limits_.max_steps; ++steps) {
    const sim::Tick idle = std::min(idle_until(world, actors), end - 1);
    if (idle > world.now()) {
      world.advance(idle);
    } else {
      tick_with(world, actors, report);
    }
  }
  view_.capture(world);
  tick_with(world, actors, report);
  view_.capture(world);
  report.ticks = world.now() - first;
  report.fell_behind = report.fell_behind || world.now() < end;
  return report;
}

}  // namespace orrery
