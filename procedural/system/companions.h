// The stars that go with a primary.
#pragma once

#include "procedural/system/system.h"

namespace orrery {

// Adds up to three stars of the primary's age. None is heavier or brighter than it.
void draw_companions(System& system, Seed system_seed);

}  // namespace orrery
