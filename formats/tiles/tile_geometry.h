// What a tileset promises of each tile before it is made: its error, and a box around it. A tile is one patch.
#pragma once

#include <array>

#include "procedural/terrain/terrain.h"

namespace orrery {

// In the body's axes.
struct TileBox {
  Vec3 centre_m;
  std::array<Vec3, 3> half_axes_m;  // At right angles to each other.
};

// The level of a body's leaves.
int finest_tile_level(const Terrain& terrain);

// It falls with level. A tile's skirts end so far below the lowest point of their side.
double tile_error_m(const Terrain& terrain, int level);

// Holds the tile and all below it, with their sea and their skirts. `ground` bounds the elevations in its square.
TileBox tile_box(const Terrain& terrain, PatchId id, HeightBounds ground);
TileBox body_box(const Terrain& terrain);

}  // namespace orrery
