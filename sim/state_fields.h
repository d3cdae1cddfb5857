// The one description of an entity's fields, which the hash, the save and the wire all come from. Keys are in RFC
// 8785's order. Each description first binds every member by name, so one that is added and left out does not compile.
#pragma once

#include "sim/entity.h"
#include "sim/fields.h"

namespace orrery::sim {

// Wider than anything that intents within their limits can bring about.
inline constexpr Range kStatePositionRange = within(1e30);
inline constexpr Range kStateVelocityRange = within(1e13);
inline constexpr Range kStateRotationRange = {1 - 1e-9, 1 + 1e-9};

void describe(Like<Control> auto& control, auto& field) {
  auto& [thrust, torque, assist, kill_rotation, brake] = control;
  field("assist", assist);
  field("brake", brake);
  field("kill_rotation", kill_rotation);
  field("thrust", thrust, within(1));
  field("torque", torque, within(1));
}

void describe(Like<Gait> auto& gait, auto& field) {
  auto& [forward_m_s, right_m_s] = gait;
  field("forward_m_s", forward_m_s, within(kMaxWalkMS));
  field("right_m_s", right_m_s, within(kMaxWalkMS));
}

void describe(Like<Build> auto& build, auto& field) {
  auto& [max_thrust_m_s2, max_torque_rad_s2, drag_m2_kg, crash_speed_m_s] = build;
  field("crash_speed_m_s", crash_speed_m_s, Range{0, kMaxSpeedMS});
  field("drag_m2_kg", drag_m2_kg, Range{0, kMaxDragM2Kg});
  field("max_thrust_m_s2", max_thrust_m_s2, Range{0, kMaxThrustMS2});
  field("max_torque_rad_s2", max_torque_rad_s2, Range{0, kMaxTorqueRadS2});
}

void describe(Like<GroundPlace> auto& place, auto& field) {
  auto& [position_m, orientation] = place;
  field("orientation", orientation, kStateRotationRange);
  field("position_m", position_m, kStatePositionRange);
}

void describe(Like<RailsEpoch> auto& epoch, auto& field) {
  auto& [tick, position_m, velocity_m_s] = epoch;
  field("position_m", position_m, kStatePositionRange);
  field("tick", tick, kTickRange);
  field("velocity_m_s", velocity_m_s, kStateVelocityRange);
}

void describe(Like<SpinEpoch> auto& epoch, auto& field) {
  auto& [tick, orientation] = epoch;
  field("orientation", orientation, kStateRotationRange);
  field("tick", tick, kTickRange);
}

void describe(Like<Entity> auto& entity, auto& field) {
  auto& [frame, position_m, velocity_m_s, orientation, angular_velocity_rad_s, control, gait, build, landed, afloat,
         crashed, ground, rails, spin] = entity;
  field("afloat", afloat);
  field("angular_velocity_rad_s", angular_velocity_rad_s, kStateVelocityRange);
  field("build", build);
  field("control", control);
  field("crashed", crashed);
  field("frame", frame);
  field("gait", gait);
  field("ground", ground);
  field("landed", landed);
  field("orientation", orientation, kStateRotationRange);
  field("position_m", position_m, kStatePositionRange);
  field("rails", rails);
  field("spin", spin);
  field("velocity_m_s", velocity_m_s, kStateVelocityRange);
}

}  // namespace orrery::sim
