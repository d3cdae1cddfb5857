// Where everything in a system is at any time, in seconds from J2000. All of it is in the system's axes. Each body
// keeps to its ellipse, and does not pull on what it goes round.
#pragma once

#include "procedural/system/system.h"

namespace orrery {

// From the system's origin. For one star's motion, give the set that holds it alone.
Motion motion_of(const System& system, StarSet stars, double time_s);
// From the system's origin. `motion_on(body.orbit, time_s)` is from the parent, and keeps more digits.
Motion motion_of(const System& system, const Body& body, double time_s);

// Takes the body's turning axes to the system's.
Quat orientation_of(const Body& body, double time_s);
Vec3 angular_velocity_rad_s(const Body& body);

}  // namespace orrery
