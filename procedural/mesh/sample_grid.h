// Where a patch's samples lie on its body.
#pragma once

#include "procedural/terrain/cube_sphere.h"
#include "procedural/terrain/patch.h"

namespace orrery {

struct SamplePlace {
  int x;
  int y;

  int vertex() const { return y * kCoverSide + x; }
  // Among the elevations, which have a border.
  std::size_t sample() const { return elevation_index_at(x, y); }
};

class SampleGrid {
 public:
  SampleGrid(PatchId id, Vec3 radii_m)
      : corner_(cube_point(id, 0, 0)),
        rightward_(cube_point(id, 1.0 / kPatchCells, 0) - corner_),
        upward_(cube_point(id, 0, 1.0 / kPatchCells) - corner_),
        inverse_radii_{1 / radii_m.x, 1 / radii_m.y, 1 / radii_m.z} {}

  Vec3 direction(SamplePlace at) const { return normalized(on_cube(at)); }
  Vec3 point_m(SamplePlace at, double height_m) const {
    const Vec3 ray = on_cube(at);
    return ray * (1 / length(squeezed(ray)) + height_m / length(ray));
  }
  // Of still water.
  Vec3 level_normal(SamplePlace at) const { return normalized(squeezed(squeezed(on_cube(at)))); }
  // The cube's axis along which the columns count.
  Vec3 face_across() const { return normalized(rightward_); }

 private:
  // Every cube point of a patch is a short binary fraction, so these sums are exact, and neighbours agree to the bit.
  Vec3 on_cube(SamplePlace at) const { return corner_ + rightward_ * at.x + upward_ * at.y; }
  // Into the axes in which the reference ellipsoid is a unit ball.
  Vec3 squeezed(Vec3 v) const { return {v.x * inverse_radii_.x, v.y * inverse_radii_.y, v.z * inverse_radii_.z}; }

  Vec3 corner_;
  Vec3 rightward_;
  Vec3 upward_;
  Vec3 inverse_radii_;
};

}  // namespace orrery
