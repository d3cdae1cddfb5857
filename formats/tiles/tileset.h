// A body as 3D Tiles 1.1: six quadtrees under one root, cut into small files. Its axes are the body's with Z for the
// pole, as in WGS 84, which is just the turn that clients give to glTF's Y-up content.
#pragma once

#include <string>
#include <string_view>

#include "procedural/terrain/terrain.h"

namespace orrery {

// Each level more saves round trips, and has four times the boxes to work out, of which a client uses ever fewer.
inline constexpr int kLevelsInTileset = 2;

// `folder` goes before each URI. It is empty, or a relative path that ends in a slash.
std::string root_tileset(const Terrain& terrain, const Address& body, std::string_view folder);

// The patch's tile and those just below it. A level past the body's finest is `not_found`.
Result<std::string> nested_tileset(const Terrain& terrain, PatchId id);

}  // namespace orrery
