#include "procedural/terrain/cube_sphere.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "procedural/base/random.h"

namespace orrery {
namespace {

int corners_shared(PatchId a, PatchId b) {
  int shared = 0;
  for (int i = 0; i < 4; ++i) {
    for (int j = 0; j < 4; ++j) shared += cube_point(a, i & 1, i >> 1) == cube_point(b, j & 1, j >> 1) ? 1 : 0;
  }
  return shared;
}

TEST(CubeSphere, FacesLieAsDocumented) {
  constexpr double kU = 0.25;
  constexpr double kV = 0.5;
  const std::array<Vec3, 6> points = {
      {{1, kV, -kU}, {-1, kV, kU}, {kU, 1, -kV}, {kU, -1, kV}, {kU, kV, 1}, {-kU, kV, -1}}};
  for (int face = 0; face < 6; ++face) {
    EXPECT_EQ(cube_point({face, kU, kV}), points[face]);
    const FacePoint back = face_point_of(points[face] * 8);
    EXPECT_EQ(std::tuple(back.face, back.u, back.v), std::tuple(face, kU, kV));
  }
}

TEST(CubeSphere, APatchHoldsItsOwnCentreAndItsChildren) {
  Stream stream(Seed::root("patches"));
  for (int i = 0; i < 5000; ++i) {
    const PatchId patch = patch_holding(stream.direction(), i % kMaxPatchLevel);
    ASSERT_EQ(patch_holding(patch_direction(patch, 0.5, 0.5), patch.level), patch);
    for (const PatchId child : children_of(patch)) {
      ASSERT_EQ(parent_of(child), patch);
      ASSERT_EQ(patch_holding(patch_direction(child, 0.5, 0.5), patch.level), patch);
    }
  }
}

TEST(CubeSphere, NeighboursShareTwoCornersAcrossEveryEdgeAtEveryLevel) {
  for (int level = 0; level <= kMaxPatchLevel; ++level) {
    const int last = (1 << level) - 1;
    const std::array<int, 4> places = {0, last / 3, last / 2, last};
    for (int n = 0; n < 6 * 16; ++n) {
      const PatchId patch = {n / 16, level, places[n % 4], places[n / 4 % 4]};
      std::set<PatchId> neighbors;
      for (const Side side : kSides) neighbors.insert(neighbor_of(patch, side));
      ASSERT_EQ(neighbors.size(), 4U);
      for (const PatchId neighbor : neighbors) ASSERT_EQ(corners_shared(patch, neighbor), 2) << to_string(patch);
    }
  }
}

TEST(CubeSphere, TheEllipsoidHasItsSemiAxes) {
  EXPECT_DOUBLE_EQ(ellipsoid_radius_m({3, 2, 5}, {0, -1, 0}), 2);
  EXPECT_DOUBLE_EQ(ellipsoid_radius_m({3, 2, 5}, {0, 0, 1}), 5);
}

TEST(Landing, HasItsThousandAndFortyFivePatches) {
  const std::vector<PatchId> patches = landing_patches();
  EXPECT_EQ(patches.size(), 1045U);
  EXPECT_EQ(std::set(patches.begin(), patches.end()).size(), 1045U);
  EXPECT_EQ(patches[1045 - 64], (PatchId{4, 18, 96993 - 4, 159907 - 4}));
}

}  // namespace
}  // namespace orrery
