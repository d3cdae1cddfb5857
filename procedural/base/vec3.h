// Arithmetic on vectors.
#pragma once

#include "procedural/base/math.h"
#include "procedural/base/vec3_type.h"

namespace orrery {

constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Vec3 operator-(Vec3 a) { return {-a.x, -a.y, -a.z}; }
constexpr Vec3 operator*(Vec3 a, double k) { return {a.x * k, a.y * k, a.z * k}; }
constexpr Vec3 operator/(Vec3 a, double k) { return {a.x / k, a.y / k, a.z / k}; }
constexpr double dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr Vec3 cross(Vec3 a, Vec3 b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
inline double length(Vec3 a) { return math::sqrt(dot(a, a)); }
inline Vec3 normalized(Vec3 a) { return a / length(a); }
inline bool is_finite(Vec3 a) { return math::isfinite(a.x) && math::isfinite(a.y) && math::isfinite(a.z); }

// Longitude counts toward the east.
inline Vec3 direction_at(double latitude_rad, double longitude_rad) {
  const math::SinCos latitude = math::sin_cos(latitude_rad);
  const math::SinCos longitude = math::sin_cos(longitude_rad);
  return {latitude.cos * longitude.cos, latitude.sin, -latitude.cos * longitude.sin};
}
inline double latitude_rad_of(Vec3 a) { return math::atan2(a.y, math::sqrt(a.x * a.x + a.z * a.z)); }
inline double longitude_rad_of(Vec3 a) { return math::atan2(-a.z, a.x); }

// A unit vector at right angles to the unit vector `a`: east, except at the poles.
inline Vec3 east_of(Vec3 a) { return a.x * a.x + a.z * a.z < 1e-24 ? Vec3{0, 0, -1} : normalized({a.z, 0, -a.x}); }

}  // namespace orrery
