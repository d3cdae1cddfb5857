// A vector in right-handed axes with +Y north. Its arithmetic is in vec3.h, which refuses to compile under fast math:
// this header is for code that only passes vectors on, such as a game that includes the network client.
#pragma once

namespace orrery {

struct Vec3 {
  double x = 0;
  double y = 0;
  double z = 0;

  friend constexpr bool operator==(const Vec3&, const Vec3&) = default;
};

}  // namespace orrery
