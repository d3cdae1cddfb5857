// A rotation as a unit quaternion. Records write it as [x, y, z, w].
#pragma once

#include "procedural/base/vec3.h"

namespace orrery {

struct Quat {
  double x = 0;
  double y = 0;
  double z = 0;
  double w = 1;

  friend constexpr bool operator==(const Quat&, const Quat&) = default;
};

// The rotation `b` followed by `a`.
constexpr Quat operator*(Quat a, Quat b) {
  return {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
          a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

constexpr Quat inverse(Quat q) { return {-q.x, -q.y, -q.z, q.w}; }

constexpr Vec3 rotated(Quat q, Vec3 v) {
  const Vec3 axis = {q.x, q.y, q.z};
  const Vec3 twice = cross(axis, v) * 2;
  return v + twice * q.w + cross(axis, twice);
}

inline Quat normalized(Quat q) {
  const double size = math::sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
  return {q.x / size, q.y / size, q.z / size, q.w / size};
}

inline Quat rotation_about(Vec3 unit_axis, double angle_rad) {
  const math::SinCos half = math::sin_cos(angle_rad / 2);
  return {unit_axis.x * half.sin, unit_axis.y * half.sin, unit_axis.z * half.sin, half.cos};
}

// The shortest rotation that takes one unit vector to another.
inline Quat rotation_between(Vec3 from, Vec3 to) {
  const double w = 1 + dot(from, to);
  const Vec3 axis = w < 1e-12 ? east_of(from) : cross(from, to);
  return normalized(Quat{axis.x, axis.y, axis.z, w < 1e-12 ? 0 : w});
}

}  // namespace orrery
