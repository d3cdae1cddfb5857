// From what a catalog saw of a star to what the star is.
#pragma once

#include "procedural/galaxy/catalog.h"
#include "procedural/system/generator.h"

namespace orrery {

// Seen from Sol through the field's dust, it has the catalog's magnitude. It is put at its system's position.
Star star_of(const CatalogStar& star, Vec3 position_ly, const GalaxyField& field);

SystemOutline outline_of(std::span<const CatalogStar> stars, const Components& components, const GalaxyField& field,
                         Seed system_seed);

// Gives a system whose stars are known an age that they can have, a population to match, and metals.
void draw_history(System& system, const GalaxyField& field, Seed system_seed);

}  // namespace orrery
