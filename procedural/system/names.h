// Names. They are given last, and nothing else depends on them.
#pragma once

#include <string>

#include "procedural/system/system.h"

namespace orrery {

// Two or three syllables, such as Kelara.
std::string draw_system_name(Seed system_seed);

// Names the stars and bodies that have no name after their system: Kelara B, Kelara II, its moon Kelara II a, and the
// small body Kelara Minor 3.
void name_members(System& system);

}  // namespace orrery
